"""Finds the first intermediate value in which a converted model leaves Paddle."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path

import numpy as np
from environments import run_in_paddle

from models import converter, reference
from models.comparator import compare
from models.discovery import Model

_LINES_BEFORE = 3
_DIFFERENCES_SHOWN = 5


def run_in_paddle_once(
    model: Model, feed: dict[str, np.ndarray], wanted: str, folder: Path
) -> tuple[list[list[str]], list[np.ndarray]]:
    """The labels and the results that models/run_once.py describes."""
    np.savez(folder / "feed.npz", **feed)
    target = reference.load(model.cache).target
    worker = run_in_paddle(target, "models.run_once", model.to_argument(), folder, wanted)
    if worker.returncode:
        raise converter.MismatchError(worker.stdout[-1000:])
    labels = json.loads((folder / "labels.json").read_bytes())
    return labels, list(np.load(folder / "results.npz").values())


def _trace(model: Model, variant: str, folder: Path) -> int:
    found, run = reference.load(model.cache), reference.load_run(model.cache, 0)
    files = converter.files_of(model, found)
    known = {value["name"] for value in converter.command(files[0], "--inspect")["graph"]["values"]}
    labelled = zip(*run_in_paddle_once(model, run.feed, "intermediates", folder), strict=True)
    values = [(name, operator, array) for (name, operator), array in labelled if name in known]
    flags = [
        *converter.flags_of(variant, run),
        "--outputs",
        ",".join(name for name, _, _ in values),
    ]
    converter.command(*files, "--output", folder / "model.onnx", *flags)
    [results] = converter.run_onnx(folder / "model.onnx", [run.feed])

    comparisons = [compare([a], [v[2]]) for a, v in zip(results, values, strict=True)]
    wrong = [index for index, each in enumerate(comparisons) if each.complaint]
    print(f"{model.name}: {len(wrong)} of {len(values)} values differ")
    before = range(max(0, wrong[0] - _LINES_BEFORE), wrong[0]) if wrong else []
    for index in [*before, *wrong[:_DIFFERENCES_SHOWN]]:
        name, operator, expected = values[index]
        print(f"  {comparisons[index].error:8.1e}  {operator} -> {name}")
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
