"""Imports one toolkit, then exports each model that it is asked for and runs it in Paddle.

`python -m worker TOOLKIT TARGET SECONDS` reads a model's name on each line. It answers with a line
that says why there is no reference, or null.
"""

from __future__ import annotations

import functools
import importlib
import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import sandbox
import seeding
import tracing
from models import discovery, inputs, prepare, reference
from toolkit import Toolkit, toolkits

import paddle

_RANDOM = {"gaussian", "gaussian_random", "uniform", "uniform_random", "randint", "multinomial"}


def _export(toolkit: Toolkit, name: str, folder: Path) -> None:
    learned: set[str] = set()
    save = paddle.jit.save

    def save_and_note(layer: Any, *arguments: Any, **options: Any) -> None:
        learned.update(each.name for each in layer.parameters() if not each.stop_gradient)
        save(layer, *arguments, **options)

    paddle.jit.save = save_and_note
    paddle.seed(1)
    toolkit.export(name, toolkit.models[name], folder / "export")
    (folder / "learned.json").write_text(json.dumps(sorted(learned)))


def _seed(toolkit: Toolkit, folder: Path) -> None:
    if toolkit.keeps_weights:
        return
    paddle.enable_static()
    [model] = discovery.find(folder / "export")
    seeding.seed(model, set(json.loads((folder / "learned.json").read_bytes())))


def _run(folder: Path, target: str) -> None:
    paddle.enable_static()
    [model] = discovery.find(folder / "export")
    model.cache.mkdir(parents=True, exist_ok=True)
    prepare.prepare(model, target)
    found = reference.load(model.cache)
    if drawn := _RANDOM.intersection(found.operators):
        raise RuntimeError(f"it draws random numbers, with {min(drawn)}")
    if found.error:
        raise RuntimeError(found.error)


def _build(toolkit: Toolkit, name: str, target: str, seconds: int) -> str | None:
    folder = toolkit.folder(name, target)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "export").mkdir(parents=True)
    steps: list[tuple[str, Callable[[], None]]] = [
        ("The toolkit does not export it", functools.partial(_export, toolkit, name, folder)),
        ("Paddle does not run the export", functools.partial(_seed, toolkit, folder)),
        ("Paddle gives nothing to compare", functools.partial(_run, folder, target)),
    ]
    for meaning, step in steps:
        if failure := sandbox.attempt(step, folder / "log.txt", seconds):
            return f"{meaning}: {failure}"
    return None


def main(toolkit_name: str, target: str, seconds: str) -> None:
    questions = sandbox.questions()
    toolkit = toolkits()[toolkit_name]
    sandbox.mock_packages(toolkit.unused.split())
    for module in toolkit.imports.split():
        importlib.import_module(module)
    tracing.speed_up()
    inputs.SIZES[:0] = [inputs.Size(*size) for size in toolkit.sizes]
    for name, answer in questions:
        answer(_build(toolkit, name, target, int(seconds)))


if __name__ == "__main__":
    main(*sys.argv[1:])
