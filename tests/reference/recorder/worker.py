"""Fills the cache for one target: `python -m recorder.worker TARGET PATTERN FAMILY...`."""

from __future__ import annotations

import importlib
import os
import re
import signal
import sys
from dataclasses import replace
from pathlib import Path

from table import CASES, Case

import paddle
from recorder import cache
from recorder.export import record
from recorder.fingerprint import fingerprint

_CPU_SECONDS_PER_CASE = 60


def _reason(error: Exception) -> str:
    """Paddle's message without its stack traces."""
    text = str(error).split("Error Message Summary:")[-1]
    text = re.sub(r'File ".*\n.*\n|\(at \S+\)|-{5,}', "", text)
    return f"{type(error).__name__}: {' '.join(text.split())[-600:]}"


def _record_in_turn(pending: list[tuple[Case, Path]]) -> None:
    for case, path in pending:
        signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS_PER_CASE)
        try:
            result = record(case)
        except Exception as error:  # whatever Paddle raises is the case's result
            result = {"error": _reason(error)}
        cache.store(path, result)


def _record_all(pending: list[tuple[Case, Path]]) -> None:
    """Work in a child process, and go on in a new one whenever a case brings Paddle down."""
    while pending := [(case, path) for case, path in pending if not path.exists()]:
        child = os.fork()
        if child == 0:
            _record_in_turn(pending)
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status in (-signal.SIGINT, -signal.SIGTERM, -signal.SIGKILL):
            sys.exit("Recording was stopped.")
        culprit = next((path for _, path in pending if not path.exists()), None)
        if culprit:
            cause = signal.Signals(-status).name if status < 0 else f"exit code {status}"
            cache.store(culprit, {"error": f"Paddle crashed or never finished ({cause})"})


def _list_family(family: str, target: str, pattern: str) -> list[tuple[Case, Path]]:
    """Store a table's listing, and return the cases to record with where each belongs."""
    path = cache.listing_path(family, target)
    CASES.clear()
    importlib.import_module(f"cases.{family}")
    listing, wanted = {}, []
    for name, case in CASES.items():
        affects_export = dict.fromkeys(case.expect.keys() & {"random", "refuses"})
        key = fingerprint(replace(case, targets=[], expect=affects_export))
        listing[name] = {"targets": case.targets, "expect": case.expect, "fingerprint": key}
        if target in case.targets and cache.is_selected(name, pattern):
            wanted.append((case, cache.result_path(key, target)))
    cache.store(path, listing)
    return wanted


def main(target: str, pattern: str, *families: str) -> None:
    paddle.disable_signal_handler()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    paddle.enable_static()
    _record_all([item for family in families for item in _list_family(family, target, pattern)])


if __name__ == "__main__":
    main(*sys.argv[1:])
