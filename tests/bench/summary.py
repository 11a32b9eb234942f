"""The figures of docs/performance.md, each as what it measures and its value."""

from __future__ import annotations

import gzip
import statistics
from collections.abc import Iterator
from typing import Any

from converters import OURS, P2O, PADDLE2ONNX_1, PADDLE2ONNX_2
from environments import ROOT
from generated_models import COPY, OPERATOR_COUNTS
from latency import DEQUANTIZED, NAMED
from real_models import EMPTY_NODE

Rows = dict[str, Any]
Figures = Iterator[tuple[str, str]]

RUNTIMES = {"latency": "ONNX Runtime", "web": "onnxruntime-web", "openvino": "OpenVINO"}


def usages(rows: Rows, name: str) -> dict[str, Any]:
    """By model, the figures of the rows in which `name` ran."""
    return {model: row["usage"] for model, row in rows.items() if name in row["usage"]}


def _ratio(usage: dict[str, Any], name: str, other: str) -> float:
    return usage[name]["seconds"] / usage[other]["seconds"]


def _commands(rows: Rows) -> Figures:
    if all_ := usages(rows, OURS).values():
        ratio = statistics.median(_ratio(row, OURS, EMPTY_NODE) for row in all_)
        seconds, size = (
            statistics.median(row[OURS][key] for row in all_) for key in ("seconds", "bytes")
        )
        figure = f"{ratio:.1f}× ({seconds * 1e3:.0f} ms, {size / 2**20:.0f} MiB)"
        yield f"The command against an empty Node, median of {len(all_)} models", figure
    for peer in (PADDLE2ONNX_1.name, PADDLE2ONNX_2.name, P2O.name):
        if both := usages(rows, peer).values():
            ratio = statistics.median(_ratio(row, peer, OURS) for row in both)
            yield f"{peer} against the command, median of {len(both)} models", f"{ratio:.1f}×"


def _weights(rows: Rows) -> Figures:
    gigabyte = [row["usage"] for name, row in rows.items() if name.startswith("1 GB")]
    for form in [form for form in gigabyte[0] if form != COPY] if gigabyte else []:
        # A virtual machine can take seconds to find fresh pages for the file, even for dd.
        ratio = max(usage[form]["fastest"] / usage[COPY]["fastest"] for usage in gigabyte)
        yield f"1 GB against `{COPY}`, {form}, fastest runs, the slower layout", f"{ratio:.2f}×"
    for name, row in rows.items():
        peak = max(usage["bytes"] for usage in row["usage"].values()) / 2**20
        yield f"Peak memory at {name}", f"{peak:.0f} MiB"
    errors = [error for row in rows.values() for error in row["errors"].values()]
    yield "Their outputs in ONNX Runtime against NumPy's", f"{max(errors):.0e}"


def _operators(rows: Rows) -> Figures:
    few, many = map(str, OPERATOR_COUNTS)
    for name, usage in usages(rows, many).items():
        ratios = f"{_ratio(usage, many, EMPTY_NODE):.0f}×, {_ratio(usage, many, few):.1f}×"
        figure = (
            f"{ratios} ({usage[many]['seconds']:.1f} s, {usage[many]['bytes'] / 2**20:.0f} MiB)"
        )
        yield f"100,000 operators against an empty Node and against 10,000: {name}", figure


def _against_peers(rows: Rows, variant: str) -> dict[str, float]:
    """Our latency over the best peer's. A variant whose file is the default one has no timing."""
    ratios = {}
    for model, usage in usages(rows, OURS).items():
        peers = [usage[name]["run"] for name in usage if name not in (OURS, NAMED, DEQUANTIZED)]
        if peers:
            ratios[model] = usage.get(variant, usage[OURS])["run"] / min(peers)
    return ratios


def _latency(runtime: str, rows: Rows) -> Figures:
    for variant in [OURS, NAMED] if usages(rows, NAMED) else [OURS]:
        if ratios := _against_peers(rows, variant):
            mean = statistics.geometric_mean(ratios.values())
            best, worst = (pick(ratios, key=ratios.__getitem__) for pick in (min, max))
            yield (
                f"{runtime}: {variant} against the best peer, geometric mean of {len(ratios)}",
                f"{mean:.3f}, from {ratios[best]:.2f} ({best}) to {ratios[worst]:.2f} ({worst})",
            )
    for model, usage in usages(rows, DEQUANTIZED).items():
        if OURS in usage:
            ratio = usage[OURS]["run"] / usage[DEQUANTIZED]["run"]
            yield f"{runtime}: {model} against its {DEQUANTIZED} file", f"{ratio:.2f}"


def figures(results: dict[str, Rows]) -> Figures:
    yield from _commands(results.get("commands", {}))
    if large := results.get("weights", {}) | results.get("huge", {}):
        yield from _weights(large)
    yield from _operators(results.get("operators", {}))
    for part, runtime in RUNTIMES.items():
        yield from _latency(runtime, results.get(part, {}))
    size = len(gzip.compress((ROOT / "dist" / "p2o.wasm").read_bytes())) / 1e3
    yield "The module, gzipped", f"{size:.0f} kB"
