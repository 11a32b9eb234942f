"""Checks outputs that hold ranks, which rounding alone can reorder.

Among hundreds of keys, two are always close enough to change places. So the keys of every sort and
selection are compared with Paddle's at the usual bound, and the graph then goes on from Paddle's
keys. A top-k leaves the order of equal keys open: it must pick the same keys, and Paddle's indices
go on. No tie can then fall the other way, and the ranks must be exact.
"""

from __future__ import annotations

import tempfile
from pathlib import Path

import numpy as np
from environments import digest

import onnx
from models import converter, description
from models.converter import MismatchError
from models.discovery import Model
from models.distance import BOUND, distance, rank_columns
from models.reference import Run
from models.trace import run_in_paddle_once


def _pinned_names(program: Path) -> tuple[list[str], dict[str, str]]:
    """The values to pin, and for those that are a top-k's indices, the name of its keys."""
    graph = converter.command(program, "--inspect")["graph"]
    floats = {value["name"] for value in graph["values"] if value["dtype"] == "float32"}
    read = {name for node in graph["nodes"] for name in node["inputs"]}
    nodes = [node for node in graph["nodes"] if description.selects([node["operator"]])]
    nodes = [node for node in nodes if node["inputs"][0] in floats]
    keys_of = {
        name: node["inputs"][0]
        for node in nodes
        for name in node["outputs"]
        if node["operator"].startswith("top") and name in read and name not in floats
    }
    return list(dict.fromkeys([*(node["inputs"][0] for node in nodes), *keys_of])), keys_of


def _picks_same_keys(keys: np.ndarray, indices: np.ndarray, paddles: np.ndarray) -> bool:
    if indices.shape != paddles.shape:
        return False
    axis = next((i for i, size in enumerate(keys.shape) if size != indices.shape[i]), -1)
    return np.array_equal(*(np.take_along_axis(keys, each, axis) for each in (indices, paddles)))


def _keys_in_paddle(model: Model, names: list[str], run: Run) -> dict[str, np.ndarray]:
    path = model.cache / f"keys-{digest(*names, *(x.tobytes() for x in run.feed.values()))}.npz"
    if not path.exists():
        with tempfile.TemporaryDirectory() as folder:
            labels, arrays = run_in_paddle_once(model, run.feed, ",".join(names), Path(folder))
        np.savez(path, **{name: array for (name, _), array in zip(labels, arrays, strict=True)})
    return dict(np.load(path))


def _read_keys_from_inputs(path: Path, names: list[str]) -> None:
    """Each key is still computed and output, but its readers get a new input instead."""
    model = onnx.load(path)
    for node in model.graph.node:
        node.input[:] = [f"pinned {name}" if name in names else name for name in node.input]
    for output in model.graph.output:
        if output.name in names:
            model.graph.input.add(name=f"pinned {output.name}", type=output.type)
    onnx.save(model, path)


def check(
    model: Model, files: list[Path], flags: list[str], runs: list[Run], outputs: list[str]
) -> None:
    names, keys_of = _pinned_names(files[0])
    keys = [_keys_in_paddle(model, names, run) for run in runs]
    feeds = [
        run.feed | {f"pinned {name}": key for name, key in known.items()}
        for run, known in zip(runs, keys, strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.onnx"
        converter.convert(files, path, [*flags, "--outputs", ",".join(names + outputs)])
        _read_keys_from_inputs(path, names)
        results = converter.run_onnx(path, feeds)

    for run, known, arrays in zip(runs, keys, results, strict=True):
        expected = [known[name] for name in names] + run.outputs
        for name, got, wanted in zip(names + outputs, arrays, expected, strict=True):
            if name in keys_of:
                if not _picks_same_keys(known[keys_of[name]], got, wanted):
                    raise MismatchError(f"from Paddle's keys, {name} picks others than Paddle")
            elif (error := distance([got], [wanted], selects=False)) > BOUND:
                raise MismatchError(f"with Paddle's keys, the error of {name} is {error:.1e}")
            ranks = rank_columns(wanted)
            if ranks.any() and not np.array_equal(got[:, ranks], wanted[:, ranks]):
                raise MismatchError(f"with Paddle's keys, the ranks in {name} differ")
