"""Takes each model through each target, and prints the results as a table in Markdown."""

from __future__ import annotations

import sys
import tempfile
from collections import Counter
from pathlib import Path

from models import reference
from models.converter import MismatchError, RefusedError
from models.discovery import Model
from models.verdict import Verdict

from runners import drivers
from runners.process import Runner
from runners.trial import error_in

REFUSED, FAILED = "refused", "FAIL"


def _judge(model: Model, runners: dict[str, Runner], folder: Path) -> Verdict:
    verdict, found = Verdict(model.name), reference.load(model.cache)
    if found is None or found.error:
        verdict.failures.append(f"no reference from Paddle: {found and found.error}")
        return verdict
    for target, runner in runners.items() if found.run_count else []:
        try:
            error = error_in(target, runner, model, found, folder)
            verdict.cells[target] = f"{error:.0e}".replace("e-0", "e-") if error else "0"
            verdict.cells[target] += f" ({runner.remark})" if runner.remark else ""
        except MismatchError as mismatch:
            is_refusal = isinstance(mismatch, RefusedError) and mismatch.is_only("target-lacks")
            verdict.cells[target] = REFUSED if is_refusal else FAILED
            (verdict.notes if is_refusal else verdict.failures).append(
                f"{target}: {mismatch}"[:700]
            )
    return verdict


def _takes_pictures(model: Model) -> bool:
    return any(array.ndim == 4 for array in reference.load_run(model.cache, 0).feed.values())


def _print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|")


def compare_all(models: list[Model], targets: list[str]) -> bool:
    """Print each model's error in each runtime, and return whether all are within bounds."""
    runners = {name: Runner(drivers.command_for(name)) for name in targets}
    _print_row("Model", *targets)
    _print_row(*["---"] * (1 + len(targets)))
    verdicts = {}
    try:
        for model in models:
            with tempfile.TemporaryDirectory() as folder:
                verdict = verdicts[model] = _judge(model, runners, Path(folder))
            _print_row(model.name, *(verdict.cells.get(name, "-") for name in targets))
            for line in verdict.failures + verdict.notes:
                print(f"    {line}", file=sys.stderr)
    finally:
        for runner in runners.values():
            runner.close()

    print()
    _print_row("Target", "Version", "Match", "Refused", "Fail", "Picture models that match")
    _print_row(*["---"] * 6)
    for name, runner in runners.items():
        cells = {model: each.cells[name] for model, each in verdicts.items() if name in each.cells}
        kinds = Counter(cell if cell in (REFUSED, FAILED) else "match" for cell in cells.values())
        pictures = [
            cell not in (REFUSED, FAILED) for m, cell in cells.items() if _takes_pictures(m)
        ]
        counts = [str(kinds[kind]) for kind in ("match", REFUSED, FAILED)]
        _print_row(name, runner.version, *counts, f"{sum(pictures)} of {len(pictures)}")
    return not any(verdict.failures for verdict in verdicts.values())
