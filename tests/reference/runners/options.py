"""Options that give a runtime other kinds of tensor, on the example model."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from environments import ROOT
from models import converter
from models.comparator import compare
from models.converter import MismatchError

from runners import drivers
from runners.process import Runner

_MODEL = ROOT / "examples" / "model" / "shapes.json"
_CONFIG = ROOT / "web" / "example" / "shapes.yml"
FLAGS = {
    "--preprocess": [f"--preprocess={_CONFIG}", "--input-shape=image=1,45,70,3"],
    "--int8-weights": ["--int8-weights", "--input-shape=1,1,32,32"],
}


def error_with(flags: list[str], target: str, runner: Runner, folder: Path) -> float:
    """Against ONNX Runtime on the default target's file, which other tests hold to Paddle."""
    path, default = folder / f"{target}.onnx", folder / "default.onnx"
    choice = drivers.flags_for(target)
    report = converter.command(_MODEL, *flags, *choice, "--output", path)
    converter.command(_MODEL, *flags, "--output", default)
    (given,) = report["inputs"]
    levels = np.random.default_rng(0).integers(0, 256, given["shape"], np.uint8)
    feed = {given["name"]: levels if given["dtype"] == "uint8" else np.float32(levels / 255)}
    expected = converter.run_onnx(default, [feed])[0]
    results = runner.run(path, [feed], {each["name"]: each["dtype"] for each in report["outputs"]})
    actual = [got.reshape(want.shape) for got, want in zip(results[0], expected, strict=True)]
    precision = "float16" if drivers.computes_in_half(target) else "float32"
    comparison = compare(actual, expected, precision)
    if comparison.complaint:
        raise MismatchError(comparison.complaint)
    return comparison.error
