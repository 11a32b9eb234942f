"""Finds the first intermediate value in which a converted model leaves Paddle."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path

import numpy as np
from environments import run_in_paddle

from models import converter, reference
from models.discovery import Model
from models.distance import BOUND, distance
from models.verdict import flags_of

_LINES_BEFORE = 3
_DIFFERENCES_SHOWN = 5


def _values_in_paddle(model: Model, target: str, folder: Path) -> list[tuple[str, str, np.ndarray]]:
    worker = run_in_paddle(target, "models.trace_paddle", model.to_argument(), folder)
    if worker.returncode:
        raise converter.MismatchError(worker.stdout[-1000:])
    listed = json.loads((folder / "values.json").read_bytes())
    return [(name, op, np.load(folder / f"{i}.npy", "r")) for i, (name, op) in enumerate(listed)]


def _trace(model: Model, variant: str, folder: Path) -> int:
    found, run = reference.load(model.cache), reference.load_run(model.cache, 0)
    files = converter.files_of(model, found)
    known = {value["name"] for value in converter.command(files[0], "--inspect")["graph"]["values"]}
    values = [v for v in _values_in_paddle(model, found.target, folder) if v[0] in known]
    flags = [*flags_of(variant, run), "--outputs", ",".join(name for name, _, _ in values)]
    converter.command(*files, "--output", folder / "model.onnx", *flags)
    [results] = converter.run_onnx(folder / "model.onnx", [run.feed])

    errors = [distance([a], [v[2]], selects=False) for a, v in zip(results, values, strict=True)]
    wrong = [index for index, error in enumerate(errors) if error > BOUND]
    print(f"{model.name}: {len(wrong)} of {len(values)} values differ")
    before = range(max(0, wrong[0] - _LINES_BEFORE), wrong[0]) if wrong else []
    for index in [*before, *wrong[:_DIFFERENCES_SHOWN]]:
        name, operator, expected = values[index]
        print(f"  {errors[index]:8.1e}  {operator} -> {name}")
        if index in wrong:
            for label, array in (("Paddle", expected), ("ONNX", results[index])):
                print(f"{label:>18} {array.dtype}{list(array.shape)} {array.ravel()[:6]}")
    return int(bool(wrong))


def first_difference(model: Model, variant: str) -> int:
    """Print where the model first differs at the first input size. Returns 1 if it does."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            return _trace(model, variant, Path(folder))
        except converter.MismatchError as error:
            print(f"{model.name}: {error}")
            return 1
