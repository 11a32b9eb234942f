"""Converts each model, runs it in each runtime that it is meant for, and prints a row."""

from __future__ import annotations

import tempfile
from pathlib import Path

import environments
from models import converter, description, reference
from models.converter import MismatchError
from models.discovery import Model
from models.reference import Reference, Run
from models.verdict import Verdict, error_of, flags_of

from runners.process import Runner

_PACKAGES = {
    "openvino": ["openvino==2026.5.1", "numpy==2.4.6"],
    "opencv-4": ["opencv-python-headless==4.14.0.94", "numpy==2.4.6"],
    "opencv-5": ["opencv-python-headless==5.1.0.95", "numpy==2.4.6"],
}
# Faults of the runtime, which docs/deploying.md explains.
_KNOWN = {
    "opencv-4": ["uvdoc", "pir-uvdoc"],
    "opencv-5": ["ppocr-v2.0-cls-quant", "ppocrv2-rec-quant", "fluid-resnet50-int8"],
}


def _command(runtime: str) -> list[str]:
    if runtime == "web":
        return ["node", str(Path(__file__).with_name("web.js"))]
    python = environments.python(runtime, _PACKAGES[runtime])
    return [python, "-m", "runners.native", runtime.split("-")[0]]


def _is_plain_vision(found: Reference, first: Run) -> bool:
    """Pictures go in, and there is no control flow and no size that depends on the data."""
    return (
        all(array.ndim == 4 for array in first.feed.values())
        and not description.is_sized_by_data(found.operators)
        and not description.uses_lod(found.operators)
    )


def _judge(model: Model, runners: dict[str, Runner], flags: list[str], folder: Path) -> Verdict:
    verdict, found = Verdict(model.name), reference.load(model.cache)
    if found is None or found.error:
        verdict.failures.append(f"no reference from Paddle: {found and found.error}")
        return verdict
    every_run = [reference.load_run(model.cache, index) for index in range(found.run_count)]
    files = converter.files_of(model, found)
    files += [f"--replace-op={op}={model.cache / file}" for op, file in found.replacements.items()]
    reports = {}
    for name, runner in runners.items() if every_run else []:
        variant, runs = ("dynamic", every_run) if name == "web" else ("static", every_run[:1])
        if variant == "static" and not _is_plain_vision(found, runs[0]):
            continue
        path = folder / f"{variant}.onnx"
        shapes = flags_of(variant, runs[0]) if variant == "static" else []
        try:
            if variant not in reports:
                reports[variant] = converter.command(*files, "--output", path, *flags, *shapes)
            outputs = {value["name"]: value["dtype"] for value in reports[variant]["outputs"]}
            results = runner.run(path, [run.feed for run in runs], outputs)
            pairs = zip(results, runs, strict=True)
            verdict.cells[name] = f"{max(error_of(variant, found, *pair) for pair in pairs):.0e}"
        except MismatchError as mismatch:
            verdict.cells[name] = "known" if model.name in _KNOWN.get(name, []) else "FAIL"
            if verdict.cells[name] == "FAIL":
                verdict.failures.append(f"{name}: {str(mismatch)[:700]}")
    return verdict


def compare(models: list[Model], runtimes: list[str], flags: list[str]) -> bool:
    """Print each model's error in each runtime, and return whether all are within bounds."""
    runners = {name: Runner(_command(name)) for name in runtimes}
    width = max((len(model.name) for model in models), default=0)
    print("model".ljust(width), *(name.rjust(9) for name in runtimes))
    verdicts = []
    try:
        for model in models:
            with tempfile.TemporaryDirectory() as folder:
                verdict = _judge(model, runners, flags, Path(folder))
            cells = [verdict.cells.get(name, "-").rjust(9) for name in runtimes]
            print(" ".join([model.name.ljust(width), *cells]), *verdict.failures, sep="\n    ")
            verdicts.append(verdict)
    finally:
        for runner in runners.values():
            runner.close()
    for name, runner in runners.items():
        passes = [
            each.cells[name] not in ("FAIL", "known") for each in verdicts if name in each.cells
        ]
        print(f"{name} {runner.version}: {sum(passes)} of {len(passes)} models match")
    return not any(verdict.failures for verdict in verdicts)
