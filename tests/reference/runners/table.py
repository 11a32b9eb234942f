"""Converts each model for each target, runs it in that target's runtime, and prints a row."""

from __future__ import annotations

import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import environments
import numpy as np
from models import converter, description, reference
from models.converter import MismatchError, RefusedError, Report, flags_of
from models.discovery import Model
from models.reference import Reference, Run
from models.verdict import Verdict, error_of

from runners import drivers
from runners.process import Runner

WEB = "web"  # the default target's file, in onnxruntime-web's WebAssembly back end
REFUSED, FAILED = "refused", "FAIL"


def command_for(target: str) -> list[str]:
    if target == WEB:
        return ["node", str(Path(__file__).with_name("web.js"))]
    python = environments.python(target, drivers.by_target()[target].TARGETS[target])
    return [python, "-m", "runners.native", target]


def _convert(arguments: list[object], first: Run) -> Report:
    """As a user would: with fixed sizes, and then fixed side inputs, only if they are asked for."""
    pictures = {name: array for name, array in first.feed.items() if array.ndim == 4}
    values = [
        f"--input-value={name}={','.join(map(str, array.flat))}"
        for name, array in first.feed.items()
        if pictures and name not in pictures
    ]
    for flags in ([], flags_of("static", first)):
        try:
            return converter.command(*arguments, *flags)
        except RefusedError as refusal:
            wants_values = values and "--input-value" in str(refusal.errors[0]["advice"])
            if not (wants_values or (not flags and refusal.is_only("needs-static-shape"))):
                raise
    return converter.command(*arguments, *flags_of("static", Run(pictures, [])), *values)


def _by_default_file(files: list[object], feed: dict[str, np.ndarray], path: Path) -> Run:
    """For what Paddle was not asked. The reference run compares this file with Paddle."""
    converter.command(*files, "--output", path)
    return Run(feed, converter.run_onnx(path, [feed])[0])


def _with_declared_ones(array: np.ndarray, shape: list[int | str]) -> np.ndarray:
    """ncnn and OpenCV 4 add or drop axes of size 1, and have no other notion of them."""
    is_same = [size for size in shape if size != 1] == list(array.squeeze().shape)
    return array.reshape(shape) if is_same else array


def _check_blank_picture(actual: list[np.ndarray], expected: list[np.ndarray]) -> None:
    """Every place in a blank picture scores alike, so only the counts of detections are defined."""
    counts = [[array.size for array in arrays] for arrays in (actual, expected)]
    if counts[0] != counts[1]:
        raise MismatchError(f"on a blank picture the sizes are {counts[0]}, not {counts[1]}")


def _error_in(target: str, runner: Runner, model: Model, found: Reference, folder: Path) -> float:
    run = reference.load_run(model.cache, 0)
    files = converter.files_of(model, found)
    files += [f"--replace-op={op}={model.cache / file}" for op, file in found.replacements.items()]
    path, other = folder / f"{target}.onnx", folder / "default.onnx"
    choice = [] if target == WEB else [f"--target={target}"]
    report = _convert([*files, "--output", path, *choice], run)
    codes = {each["code"] for each in report["diagnostics"]}
    dtypes = {value["name"]: value["dtype"] for value in report["outputs"]}

    def outputs_for(feed: dict[str, np.ndarray]) -> list[np.ndarray]:
        read = {value["name"]: feed[value["name"]] for value in report["inputs"]}
        results = zip(runner.run(path, [read], dtypes)[0], report["outputs"], strict=True)
        return [_with_declared_ones(array, value["shape"]) for array, value in results]

    if "dequantized" in codes and (unrounded := reference.load_unrounded(model.cache)):
        run = Run(run.feed, unrounded)
        plain = [name for name in found.operators if not description.is_quantized([name])]
        found = replace(found, operators=plain)
    if "ends-before-nms" in codes:
        run = _by_default_file([*files, "--no-nms"], run.feed, other)
        found = replace(found, operators=[])
    elif description.detects(found.operators):
        blank = {name: array * (array.ndim < 4) for name, array in run.feed.items()}
        _check_blank_picture(outputs_for(blank), _by_default_file(files, blank, other).outputs)
    return error_of("17", found, outputs_for(run.feed), run)


def _judge(model: Model, runners: dict[str, Runner], folder: Path) -> Verdict:
    verdict, found = Verdict(model.name), reference.load(model.cache)
    if found is None or found.error:
        verdict.failures.append(f"no reference from Paddle: {found and found.error}")
        return verdict
    for target, runner in runners.items() if found.run_count else []:
        try:
            verdict.cells[target] = f"{_error_in(target, runner, model, found, folder):.0e}"
        except MismatchError as mismatch:
            is_refusal = isinstance(mismatch, RefusedError) and mismatch.is_only("target-lacks")
            verdict.cells[target] = REFUSED if is_refusal else FAILED
            (verdict.notes if is_refusal else verdict.failures).append(
                f"{target}: {mismatch}"[:700]
            )
    return verdict


def compare_all(models: list[Model], targets: list[str]) -> bool:
    """Print each model's error in each runtime, and return whether all are within bounds."""
    runners = {name: Runner(command_for(name)) for name in targets}
    width = max((len(model.name) for model in models), default=0)
    print("model".ljust(width), *(name.rjust(11) for name in targets))
    verdicts = []
    try:
        for model in models:
            with tempfile.TemporaryDirectory() as folder:
                verdict = _judge(model, runners, Path(folder))
            cells = [verdict.cells.get(name, "-").rjust(11) for name in targets]
            row = " ".join([model.name.ljust(width), *cells])
            print(row, *verdict.failures, *verdict.notes, sep="\n    ")
            verdicts.append(verdict)
    finally:
        for runner in runners.values():
            runner.close()
    for name, runner in runners.items():
        cells = Counter(each.cells[name] for each in verdicts if name in each.cells)
        matches = cells.total() - cells[REFUSED] - cells[FAILED]
        counts = f"{matches} match, {cells[REFUSED]} refused, {cells[FAILED]} fail"
        print(f"{name} {runner.version}: {counts}")
    return not any(verdict.failures for verdict in verdicts)
