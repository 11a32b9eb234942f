"""Runs Paddle2ONNX's command, in a fork for each line of words: `python -m peer_worker SECONDS`.

A line ends with a file for its log. The answer is how it failed, or null.
"""

from __future__ import annotations

import functools
import sys
from pathlib import Path

import onnx_graphsurgeon  # noqa: F401 - its first conversion would import these
import onnxruntime  # noqa: F401
import polygraphy.backend.onnx  # noqa: F401
import sandbox
from paddle2onnx import command


def _convert(words: list[str]) -> None:
    sys.argv = words
    command.main()


def main(seconds: str) -> None:
    for (*words, log), answer in sandbox.questions():
        answer(sandbox.attempt(functools.partial(_convert, words), Path(log), int(seconds)))


if __name__ == "__main__":
    main(*sys.argv[1:])
