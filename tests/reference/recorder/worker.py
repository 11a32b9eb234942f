"""Fills the cache for one target: `python -m recorder.worker TARGET PATTERN FAMILY...`."""

from __future__ import annotations

import functools
import importlib
import signal
import sys
from dataclasses import replace
from pathlib import Path

from table import CASES, Case, UnrunnableCase

import paddle
from recorder import cache, isolation
from recorder.export import record
from recorder.fingerprint import fingerprint
from recorder.tensors import Json

_CPU_SECONDS_PER_CASE = 60


def _record(case: Case) -> Json:
    if not isinstance(case, UnrunnableCase):
        return record(case)
    # A case that expects a refusal is exported without being run.
    exported = record(replace(case, expect={"refuses": True}))
    return exported | {"runs": record(case.equal)["runs"]}


def _record_in_turn(pending: list[tuple[Case, Path]]) -> None:
    for case, path in pending:
        signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS_PER_CASE)
        try:
            result = _record(case)
        except Exception as error:  # whatever Paddle raises is the case's result
            result = {"error": isolation.reason(error)}
        cache.store(path, result)


def _record_all(pending: list[tuple[Case, Path]]) -> None:
    """Work in a child process, and go on in a new one whenever a case brings Paddle down."""
    while pending := [(case, path) for case, path in pending if not path.exists()]:
        crash = isolation.in_child(functools.partial(_record_in_turn, pending))
        if culprit := next((path for _, path in pending if not path.exists()), None):
            cache.store(culprit, {"error": crash})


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
    isolation.set_up()
    paddle.enable_static()
    _record_all([item for family in families for item in _list_family(family, target, pattern)])


if __name__ == "__main__":
    main(*sys.argv[1:])
