"""Each target, the figure reached, and whether it holds."""

from __future__ import annotations

import gzip
import statistics
from collections.abc import Iterator
from typing import Any, NamedTuple

from converters import OURS, P2O, PADDLE2ONNX_1, PADDLE2ONNX_2
from environments import ROOT
from generated_models import COPY, OPERATOR_COUNTS
from real_models import EMPTY_NODE

Rows = dict[str, Any]

_MOST_ERROR = 1e-3


class Outcome(NamedTuple):
    measure: str
    target: str
    figure: str
    holds: bool


def usages(rows: Rows, name: str) -> dict[str, Any]:
    """By model, the figures of the rows in which `name` ran."""
    return {model: row["usage"] for model, row in rows.items() if name in row["usage"]}


def _commands(rows: Rows) -> Iterator[Outcome]:
    for peer in (PADDLE2ONNX_1.name, PADDLE2ONNX_2.name):
        if both := usages(rows, peer).values():
            ratio = statistics.median(row[peer]["seconds"] / row[OURS]["seconds"] for row in both)
            measure = f"The command against {peer}, median of {len(both)} models"
            yield Outcome(measure, "10× faster", f"{ratio:.1f}× faster", ratio >= 10)
    if both := usages(rows, P2O.name).values():
        ours = statistics.median(row[OURS]["seconds"] - row[EMPTY_NODE]["seconds"] for row in both)
        theirs = statistics.median(row[P2O.name]["seconds"] for row in both)
        measure = f"Less an empty Node, against {P2O.name}, median of {len(both)} models"
        figure = f"{ours * 1e3:.0f} ms against {theirs * 1e3:.0f} ms"
        yield Outcome(measure, "no slower", figure, ours <= theirs)


def _weights(rows: Rows) -> Iterator[Outcome]:
    gigabyte = [row["usage"] for name, row in rows.items() if name.startswith("1 GB")]
    for form, limit in {"plain": 1.5, "--fp16": 2.5, "batch norms": 2.5}.items():
        # A virtual machine can take seconds to find fresh pages for the file, even for dd.
        if ratios := [usage[form]["fastest"] / usage[COPY]["fastest"] for usage in gigabyte]:
            measure = f"1 GB against `{COPY}`, {form}, fastest runs, the slower layout"
            yield Outcome(measure, f"at most {limit}×", f"{max(ratios):.2f}×", max(ratios) <= limit)
    sizes = ", ".join(dict.fromkeys(name.partition(",")[0] for name in rows))
    peak = max(usage["bytes"] for row in rows.values() for usage in row["usage"].values()) / 2**20
    yield Outcome(f"Peak memory at {sizes}", "at most 128 MiB", f"{peak:.0f} MiB", peak <= 128)
    errors = [error for row in rows.values() for error in row["errors"].values()]
    is_right = all(error <= _MOST_ERROR for error in errors)
    measure = "Their outputs in ONNX Runtime against NumPy's"
    yield Outcome(measure, f"within {_MOST_ERROR:.0e}", f"{max(errors):.0e}", is_right)


def _operators(rows: Rows) -> Iterator[Outcome]:
    few, many = map(str, OPERATOR_COUNTS)
    time, memory = (
        max(row["usage"][many][key] / row["usage"][few][key] for row in rows.values())
        for key in ("seconds", "bytes")
    )
    figure = f"{time:.1f}× the time, {memory:.1f}× the memory"
    measure = "100,000 operators against 10,000, the worst graph"
    yield Outcome(measure, "at most 12×", figure, max(time, memory) <= 12)


def latency_ratios(rows: Rows) -> dict[str, float]:
    """Our latency over the best peer's."""
    return {
        model: usage[OURS]["run"] / min(usage[name]["run"] for name in usage if name != OURS)
        for model, usage in usages(rows, OURS).items()
        if len(usage) > 1
    }


def _latency(rows: Rows) -> Iterator[Outcome]:
    if ratios := latency_ratios(rows):
        mean = statistics.geometric_mean(ratios.values())
        measure = f"Latency against the best peer's, geometric mean of {len(ratios)} models"
        yield Outcome(measure, "at most 1.0", f"{mean:.3f}", mean <= 1)
        worst = max(ratios, key=ratios.__getitem__)
        figure = f"{ratios[worst]:.2f} ({worst})"
        yield Outcome("The same, the worst model", "at most 1.1", figure, ratios[worst] <= 1.1)


def outcomes(results: dict[str, Rows]) -> Iterator[Outcome]:
    yield from _commands(results.get("commands", {}))
    if large := results.get("weights", {}) | results.get("huge", {}):
        yield from _weights(large)
    if "operators" in results:
        yield from _operators(results["operators"])
    yield from _latency(results.get("latency", {}))
    size = len(gzip.compress((ROOT / "dist" / "p2o.wasm").read_bytes())) / 1e3
    yield Outcome("The module, gzipped", "at most 200 kB", f"{size:.0f} kB", size <= 200)
