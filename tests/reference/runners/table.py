"""Takes each model through each target, and prints the results as tables in Markdown."""

from __future__ import annotations

import functools
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from models import reference
from models.converter import MismatchError, RefusedError
from models.discovery import Model

from runners import drivers, options
from runners.process import Runner
from runners.trial import error_in

REFUSED, FAILED = "refused", "FAIL"
_Row = dict[str, str]
_Trial = Callable[[str, Runner, Path], float]


def _cell(trial: _Trial, target: str, runner: Runner) -> str:
    try:
        with tempfile.TemporaryDirectory() as folder:
            error = trial(target, runner, Path(folder))
    except MismatchError as mismatch:
        print(f"    {target}: {mismatch}"[:700], file=sys.stderr)
        is_refusal = isinstance(mismatch, RefusedError) and all(
            error["code"] == "target-lacks" or error["option"] == "int8Weights"
            for error in mismatch.errors
        )
        return REFUSED if is_refusal else FAILED
    figure = f"{error:.0e}".replace("e-0", "e-") if error else "0"
    return f"{figure} ({runner.remark})" if runner.remark else figure


def _print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|")


def _row(name: str, trial: _Trial, runners: dict[str, Runner]) -> _Row:
    row = {target: _cell(trial, target, runner) for target, runner in runners.items()}
    _print_row(f"`{name}`", *row.values())
    return row


def _takes_pictures(model: Model) -> bool:
    return any(array.ndim == 4 for array in reference.load_run(model.cache, 0).feed.values())


def _print_totals(rows: dict[Model, _Row], runners: dict[str, Runner]) -> None:
    pictures = [row for model, row in rows.items() if _takes_pictures(model)]
    print()
    _print_row("Target", "Version", "Match", "Refused", "Fail", "Picture models that match")
    _print_row(*["---"] * 6)
    for name, runner in runners.items():
        cells = Counter(row[name] for row in rows.values())
        counts = [len(rows) - cells[REFUSED] - cells[FAILED], cells[REFUSED], cells[FAILED]]
        matches = sum(row[name] not in (REFUSED, FAILED) for row in pictures)
        _print_row(f"`{name}`", runner.version, *map(str, counts), f"{matches} of {len(pictures)}")


def compare_all(models: list[Model], targets: list[str], kept: Path | None) -> bool:
    """Print each model's error in each runtime, and return whether all are within bounds."""
    found = {model: reference.load(model.cache) for model in models}
    if unasked := [model.name for model, each in found.items() if each is None or each.error]:
        sys.exit(f"There is no reference from Paddle for {', '.join(unasked)}")
    runners = {name: Runner(drivers.command_for(name), kept and kept / name) for name in targets}
    _print_row("Model", *(f"`{name}`" for name in targets))
    _print_row(*["---"] * (1 + len(targets)))
    try:
        rows = {
            model: _row(model.name, functools.partial(error_in, model, each), runners)
            for model, each in found.items()
            if each.run_count
        }
        option_rows = [
            _row(name, functools.partial(options.error_with, flags), runners)
            for name, flags in options.FLAGS.items()
        ]
    finally:
        for runner in runners.values():
            runner.close()
    _print_totals(rows, runners)
    return not any(FAILED in row.values() for row in [*rows.values(), *option_rows])
