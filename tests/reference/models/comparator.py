"""Compares outputs with Paddle's, through the comparator of --verify in wasm/verify."""

from __future__ import annotations

import functools
import math
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from line_server import LineServer
from recorder.tensors import encode

Outputs = list[np.ndarray]

_BOX_END = 6


@dataclass
class Comparison:
    bound: float
    error: float
    """The largest over the outputs. Infinite for another shape or dtype, NaN or a wrong integer."""
    stray_share: float
    complaint: str | None
    is_empty: bool


@functools.cache
def _server(_process: int) -> LineServer:
    """A fork must not share its parent's."""
    return LineServer("node", Path(__file__).with_suffix(".js"))


def compare(
    actual: Outputs,
    expected: Outputs,
    precision: str = "float32",
    *,
    selects: bool = False,
    sensitivity: float = 0,
    rms: bool = False,
) -> Comparison:
    """The words are those of wasm/verify/bounds.js. `rms` measures float32 by its RMS too."""
    tensors = {"actual": list(map(encode, actual)), "expected": list(map(encode, expected))}
    rules = {"precision": precision, "selects": selects, "sensitivity": sensitivity, "rms": rms}
    answer = _server(os.getpid()).ask(tensors | rules)
    findings = answer["findings"]
    errors = [math.inf if each.get("error") is None else each["error"] for each in findings]
    details = [
        f"output {i} {each['detail']}" for i, each in enumerate(findings) if "detail" in each
    ]
    return Comparison(
        answer["bound"],
        max(errors, default=0),
        max((each.get("strayShare", 0) for each in findings), default=0),
        "; ".join(details) or None,
        all(each["verdict"] == "empty" for each in findings),
    )


def is_detections(array: np.ndarray) -> bool:
    """Rows of a label, a score, a box and perhaps a few more numbers."""
    return array.dtype.kind == "f" and array.ndim == 2 and _BOX_END <= array.shape[1] <= 16


def rank_columns(array: np.ndarray) -> np.ndarray:
    """Whole numbers after a detection's box, such as a reading order. pinned.py checks these."""
    if not (array.size and is_detections(array)):
        return np.zeros(array.shape[-1:], bool)
    return (array % 1 == 0).all(axis=0) & (np.arange(array.shape[1]) >= _BOX_END)


def compare_selections(
    actual: Outputs, expected: Outputs, precision: str = "float32", sensitivity: float = 0
) -> Comparison:
    """For a model that selects. Ranks are left out; in float32, scores must also agree in order."""

    def without_ranks(array: np.ndarray, like: np.ndarray) -> np.ndarray:
        ranks = rank_columns(like)
        return array * ~ranks if ranks.any() and array.shape[1:] == like.shape[1:] else array

    if len(actual) == len(expected):
        pairs = list(zip(actual, expected, strict=True))
        actual, expected = ([without_ranks(pair[k], pair[1]) for pair in pairs] for k in (0, 1))
    as_sets = compare(actual, expected, precision, selects=True, sensitivity=sensitivity)
    if as_sets.complaint or precision != "float32":
        return as_sets
    scores = ([a[:, 1] for a in side if is_detections(a)] for side in (actual, expected))
    in_order = compare(*scores)
    if in_order.complaint:
        in_order.complaint = f"the scores are in another order: {in_order.complaint}"
    return in_order if in_order.complaint else as_sets
