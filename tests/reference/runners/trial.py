"""Converts a model for a target as a user would, and compares what its runtime gives."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np
from models import converter, description, reference
from models.converter import MismatchError, RefusedError, Report, flags_of
from models.discovery import Model
from models.reference import Reference, Run
from models.verdict import error_of

from runners import drivers
from runners.process import Runner


def _convert(arguments: list[object], first: Run) -> Report:
    """With fixed sizes, and then fixed side inputs, only if a refusal asks for them."""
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
            advice = " ".join(str(error["advice"]) for error in refusal.errors)
            wants_values = values and "--input-value" in advice
            if not (wants_values or (not flags and "Add --input-shape" in advice)):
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


def _as_paddle_gives(array: np.ndarray, expected: np.ndarray, is_float_stated: bool) -> np.ndarray:
    """Without the batch axis that a file for ncnn adds, and in the dtype that a runtime lacks."""
    array = array[0] if array.shape == (1, *expected.shape) else array
    same = np.asarray(array).astype(expected.dtype)
    return same if is_float_stated and np.array_equal(same, array) else array


def _check_blank_picture(actual: list[np.ndarray], expected: list[np.ndarray]) -> None:
    """Every place in a blank picture scores alike, so only the counts of detections are defined."""
    counts = [[array.size for array in arrays] for arrays in (actual, expected)]
    if counts[0] != counts[1]:
        raise MismatchError(f"on a blank picture the sizes are {counts[0]}, not {counts[1]}")


def error_in(model: Model, found: Reference, target: str, runner: Runner, folder: Path) -> float:
    run = reference.load_run(model.cache, 0)
    files = converter.files_of(model, found)
    files += [f"--replace-op={op}={model.cache / file}" for op, file in found.replacements.items()]
    path, other = folder / f"{target}.onnx", folder / "default.onnx"
    choice = drivers.flags_for(target)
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
    if any(code.startswith("ends-before-") for code in codes):
        ends = converter.command(*files, *choice, "--inspect")["graph"]["results"]
        run = _by_default_file([*files, "--outputs", ",".join(ends)], run.feed, other)
        found = replace(found, operators=[])
    elif description.detects(found.operators):
        blank = {name: array * (array.ndim < 4) for name, array in run.feed.items()}
        _check_blank_picture(outputs_for(blank), _by_default_file(files, blank, other).outputs)
    variant = "fp16" if drivers.computes_in_half(target) else "17"
    pairs = zip(outputs_for(run.feed), run.outputs, strict=True)
    actual = [_as_paddle_gives(*pair, "runtime-arithmetic" in codes) for pair in pairs]
    return error_of(variant, found, actual, run)
