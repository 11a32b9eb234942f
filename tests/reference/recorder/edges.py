"""Paddle's outputs where a dynamic axis has size 0 or 1: `python -m recorder.edges TARGET FAMILY`.

The inputs are those of a case's first run, cut short. Paddle rejects many empty tensors, crashes on
some and leaves others' results unset. Such a run has no answer, and is left out.
"""

from __future__ import annotations

import base64
import ctypes
import functools
import signal
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import paddle
from recorder import cache, isolation, recordings, saved_model
from recorder.tensors import Json, decode, encode, to_storage

_CPU_SECONDS_PER_RUN = 2
_M_PERTURB = -6
_FILLS = (0x5A, 0x3C)

Axes = list[tuple[str, int]]


def _dynamic_axes(program: Any, runs: list[Json]) -> list[Axes]:
    """Those that have the same size in every run are taken to be one."""
    block = program.global_block()
    groups: dict[tuple[int, ...], Axes] = defaultdict(list)
    for name in runs[0]["inputs"]:
        if saved_model.IS_PIR:
            feed = next(
                op
                for op in block.ops
                if op.name() in ("pd_op.data", "pd_op.feed") and op.attrs()["name"] == name
            )
            declared = feed.result(0).shape
        else:
            declared = block.var(name).shape
        for axis in np.flatnonzero(np.array(declared) < 0).tolist():
            groups[tuple(run["inputs"][name]["shape"][axis] for run in runs)].append((name, axis))
    return list(groups.values())


def _outputs(prefix: Path, inputs: Json, axes: Axes, size: int, fill: int) -> list[Json] | None:
    arrays = {name: to_storage(decode(tensor), tensor["dtype"]) for name, tensor in inputs.items()}
    for name, axis in axes:
        arrays[name] = np.ascontiguousarray(np.take(arrays[name], range(size), axis))
    signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS_PER_RUN)  # some loops never end
    ctypes.CDLL(None).mallopt(_M_PERTURB, fill)
    try:
        return [encode(output) for output in saved_model.run(prefix, [arrays])[0]]
    except Exception:  # whatever Paddle raises, it has no answer
        return None


def _unless_fatal(mark: Path, work: Callable[[], Any]) -> Any:
    """None for work that has brought an earlier process down, and so left its mark behind."""
    if mark.exists():
        return None
    cache.store(mark, None)
    answer = work()
    mark.unlink()
    return answer


def _answer(prefix: Path, inputs: Json, axes: Axes, size: int) -> list[Json] | None:
    first = _outputs(prefix, inputs, axes, size, _FILLS[0])
    return first if size or first == _outputs(prefix, inputs, axes, size, _FILLS[1]) else None


def _edges_of(recorded: Json, folder: Path, path: Path) -> list[Json]:
    prefix = folder / "model"
    program = recorded["program"]
    prefix.with_suffix(saved_model.PROGRAM_SUFFIX).write_bytes(
        program.encode() if saved_model.IS_PIR else base64.b64decode(program)
    )
    if recorded["weights"]:
        prefix.with_suffix(".pdiparams").write_bytes(base64.b64decode(recorded["weights"]))
    runs = recorded["runs"]
    inputs = runs[0]["inputs"]
    # A case whose outputs come from a formula, or that needs a LoD, does not run as it is.
    whole = _unless_fatal(path.with_suffix(".whole"), lambda: _outputs(prefix, inputs, [], 0, 0))
    if not recordings.agrees(runs[0]["outputs"], whole):
        return []
    with paddle.static.scope_guard(paddle.static.Scope()):
        loaded = paddle.static.load_inference_model(str(prefix), saved_model.executor())[0]
    edges = []
    for index, axes in enumerate(_dynamic_axes(loaded, runs)):
        name, axis = axes[0]
        for size in sorted({0, 1} - {run["inputs"][name]["shape"][axis] for run in runs}):
            work = functools.partial(_answer, prefix, inputs, axes, size)
            if outputs := _unless_fatal(path.with_suffix(f".{index}-{size}"), work):
                edges.append({"axes": axes, "size": size, "outputs": outputs})
    return edges


def _record(pending: list[tuple[Json, Path]]) -> None:
    for recorded, path in pending:
        with tempfile.TemporaryDirectory() as folder:
            cache.store(path, _edges_of(recorded, Path(folder), path))


def main(target: str, *families: str) -> None:
    isolation.set_up()
    paddle.enable_static()
    pending = [
        (recorded, cache.edges_path(recorded, target))
        for family in families
        for recorded in recordings.with_dynamic_axes(family, target).values()
    ]
    while pending := [item for item in pending if not item[1].exists()]:
        marks = set(pending[0][1].parent.glob("*"))
        isolation.in_child(functools.partial(_record, pending))
        culprit = next((path for _, path in pending if not path.exists()), None)
        if culprit and not set(culprit.parent.glob(f"{culprit.stem}.*")) - marks:
            sys.exit(f"A process ended outside Paddle's runs, at {culprit}")


if __name__ == "__main__":
    main(*sys.argv[1:])
