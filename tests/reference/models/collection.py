"""Takes a list of models through Paddle and the converter, on every core."""

from __future__ import annotations

import argparse
import functools
import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from environments import CACHE, HERE, PACKAGES, digest, run_in_paddle
from recorder.cache import is_selected

from models import converter, discovery, reference
from models.discovery import Model
from models.verdict import Verdict, judge

# A worker can need a few gigabytes.
_JOBS = min(os.cpu_count() or 1, 4)
_HEAVY_BYTES = 40_000_000


def _in_paddle(target: str, module: str, *arguments: object) -> None:
    worker = run_in_paddle(target, module, *arguments)
    if worker.returncode:
        sys.exit(f"{module} failed for {target}:\n{worker.stdout[-2000:]}")


def _exported_folder(*, every_depth: bool) -> Path:
    """Models that real collections lack, as Paddle exports them in both dialects."""
    sources = [HERE / "models" / "exports.py", HERE / "cases" / "_networks.py"]
    key = digest(str(PACKAGES), str(every_depth), *(path.read_bytes() for path in sources))
    folder = CACHE / "exports" / key
    if not (folder / "ready").exists():
        print("Exporting models from Paddle")
        with ThreadPoolExecutor(_JOBS) as pool:
            export = lambda target: _in_paddle(target, "models.exports", folder, every_depth)  # noqa: E731
            list(pool.map(export, ["legacy", "pir"]))
        (folder / "ready").touch()
    return folder


def gather(options: argparse.Namespace) -> list[Model]:
    def selected(folder: Path) -> list[Model]:
        return [model for model in discovery.find(folder) if is_selected(model.name, options.only)]

    models = selected(options.folder) if options.folder else []
    if options.folder and not (models or options.only):
        sys.exit(f"There is no Paddle program in {options.folder}")
    if not options.no_exports and not (models and options.only):
        models += selected(_exported_folder(every_depth=options.every_depth))
    if options.only and not models:
        sys.exit(f"No model's name contains {options.only}")
    return [replace(model, whole_loops=options.whole_loops) for model in models]


def without_heavy_repeats(models: list[Model]) -> list[Model]:
    """Leaves out each large model whose operators are all in smaller ones of its dialect."""

    def survey(model: Model) -> tuple[int, set[tuple[bool, str]]]:
        try:
            report = converter.command(model.program, "--inspect")
        except converter.MismatchError:
            return 0, set()
        operators = {(model.is_pir, operator["name"]) for operator in report["operators"]}
        # One that does not convert must show that, and cannot stand for others.
        return (report["weights"]["bytes"], operators) if report["convertible"] else (0, set())

    with ThreadPoolExecutor(_JOBS) as pool:
        surveys = dict(zip(models, pool.map(survey, models), strict=True))
    covered, repeats = set(), []
    for model, (size, operators) in sorted(surveys.items(), key=lambda item: item[1][0]):
        if size > _HEAVY_BYTES and operators <= covered:
            repeats.append(model)
        covered |= operators
    print(f"Leaving out {len(repeats)} heavy repeats:", *(model.name for model in repeats))
    return [model for model in models if model not in repeats]


def ask_paddle(models: list[Model], *, fresh: bool) -> None:
    for model in models:
        found = reference.load(model.cache)
        is_given_up = found and found.error and found.target not in reference.FALLBACKS
        if fresh or is_given_up:
            shutil.rmtree(model.cache, ignore_errors=True)
    for target in [*reference.FALLBACKS, *reference.FALLBACKS.values()]:
        wanted = [
            model.to_argument()
            for model in models
            if model.is_pir == target.startswith("pir")
            and reference.is_wanted_from(model.cache, target)
        ]
        if wanted:
            print(f"Running {len(wanted)} models in Paddle ({target})")
            work = functools.partial(_in_paddle, target, "models.prepare", target, *wanted)
            with ThreadPoolExecutor(_JOBS) as pool:
                for worker in [pool.submit(work) for _ in range(min(_JOBS, len(wanted)))]:
                    worker.result()


def _row(name: str, width: int, cells: list[str], result: str, notes: str) -> str:
    return f"{name:{width}}  {result:6}{''.join(f'{cell:>7}' for cell in cells)}  {notes}".rstrip()


def _print_verdict(verdict: Verdict, width: int, variants: list[str]) -> None:
    cells = [verdict.cells.get(variant, "-") for variant in variants]
    result = "FAIL" if verdict.failures else "ok"
    print(_row(verdict.name, width, cells, result, "; ".join(verdict.notes)))
    for failure in verdict.failures:
        print(f"    {failure}")


def compare(models: list[Model], variants: list[str]) -> list[str]:
    """Print a row of errors per model, and return the names of those that fail."""
    width = max((len(model.name) for model in models), default=0)
    print(_row("model", width, variants, "result", "input sizes and notes"))
    failed = []
    with ProcessPoolExecutor(_JOBS) as pool:
        for verdict in pool.map(functools.partial(judge, variants=variants), models):
            _print_verdict(verdict, width, variants)
            if verdict.failures:
                failed.append(verdict.name)
    return failed
