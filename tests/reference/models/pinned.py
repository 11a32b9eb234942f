"""Checks what rounding alone can change by much, by going on from Paddle's own values.

Among hundreds of keys, two are always close enough to change places, and among a million
activations some are on the edge of a level. So the values that enter each sort, selection or
quantiser are compared with Paddle's, and their readers then get Paddle's. Nothing can then fall the
other way and carry on.
"""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from environments import digest

from models import converter, description
from models.comparator import compare, rank_columns
from models.converter import MismatchError
from models.discovery import Model
from models.reference import Run
from models.trace import run_in_paddle_once

# The values to pin, and the outputs.
_Pins = tuple[list[str], list[str]]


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


def _pinned_values(
    model: Model, files: list[Path], flags: list[str], runs: list[Run], pins: _Pins
) -> Iterator[tuple[str, np.ndarray, np.ndarray, dict[str, np.ndarray]]]:
    """Each pinned value and output of each run: its name, ours, Paddle's, and all Paddle's keys."""
    names, outputs = pins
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
            yield name, got, wanted, known


def check_ranks(
    model: Model, files: list[Path], flags: list[str], runs: list[Run], outputs: list[str]
) -> None:
    """A top-k leaves the order of equal keys open, so it need only pick the same keys."""
    names, keys_of = _pinned_names(files[0])
    for name, got, wanted, known in _pinned_values(model, files, flags, runs, (names, outputs)):
        if name in keys_of:
            if not _picks_same_keys(known[keys_of[name]], got, wanted):
                raise MismatchError(f"from Paddle's keys, {name} picks others than Paddle")
        elif complaint := compare([got], [wanted]).complaint:
            raise MismatchError(f"with Paddle's keys, {name} differs: {complaint}")
        ranks = rank_columns(wanted)
        if ranks.any() and not np.array_equal(got[:, ranks], wanted[:, ranks]):
            raise MismatchError(f"with Paddle's keys, the ranks in {name} differ")


def check_quantized(
    model: Model, files: list[Path], flags: list[str], runs: list[Run], outputs: list[str]
) -> None:
    """Each layer is held to the bound of a float model. By its RMS, as a few levels still flip."""
    graph = converter.command(files[0], "--inspect")["graph"]
    computed = set()
    for node in graph["nodes"]:
        if computed.union(graph["arguments"]).intersection(node["inputs"]):
            computed.update(node["outputs"])
    quantizers = [node for node in graph["nodes"] if description.rounds(node["operator"])]
    read = dict.fromkeys(name for node in quantizers for name in node["inputs"])
    names = [name for name in read if name in computed]
    for name, got, wanted, _ in _pinned_values(model, files, flags, runs[:1], (names, outputs)):
        if complaint := compare([got], [wanted], rms=True).complaint:
            raise MismatchError(f"from Paddle's activations, {name} differs: {complaint}")
