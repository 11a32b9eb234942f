"""How far one list of outputs is from Paddle's, as a share of Paddle's largest magnitude."""

from __future__ import annotations

import math

import numpy as np

BOUND = 1e-3
_TINY = 1e-30
_BOX_END = 6


def _is_detections(array: np.ndarray) -> bool:
    """Rows of a label, a score, a box and perhaps a few more numbers."""
    return array.dtype.kind == "f" and array.ndim == 2 and _BOX_END <= array.shape[1] <= 16


def has_tied_scores(array: np.ndarray) -> bool:
    """Ties that noise on the input does not break: equal scores, or sigmoids that round to 1."""
    if not _is_detections(array):
        return False
    scores = np.where(np.abs(array[:, 1] - 1) < 1e-3, 1, array[:, 1])
    return np.unique(scores, return_counts=True)[1].max(initial=0) > 2


def rank_columns(array: np.ndarray) -> np.ndarray:
    """Whole numbers after a detection's box, such as a reading order. pinned.py checks these."""
    if not (array.size and _is_detections(array)):
        return np.zeros(array.shape[-1:], bool)
    return (array % 1 == 0).all(axis=0) & (np.arange(array.shape[1]) >= _BOX_END)


def _row_errors(actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Each expected row's distance to the closest actual row, by each column's own magnitude."""
    if len(actual) == 0:
        return np.full(len(expected), math.inf)
    measures = ~rank_columns(expected)
    actual, expected = actual[:, measures], expected[:, measures]
    scale = np.maximum(np.abs(expected).max(axis=0), _TINY)
    return np.array([(np.abs(actual - row) / scale).max(axis=1).min() for row in expected])


def _errors(actual: np.ndarray, expected: np.ndarray, *, as_rows: bool) -> np.ndarray:
    if as_rows and expected.size and _is_detections(expected) and _is_detections(actual):
        return _row_errors(actual, expected)
    # Paddle's releases disagree on the rank of a single number.
    if actual.shape != expected.shape and not actual.size == expected.size == 1:
        return np.array([math.inf])
    wanted = expected.astype(np.float64).ravel()
    errors = np.abs(actual.astype(np.float64).ravel() - wanted)
    return errors / max(np.abs(wanted).max(initial=0), _TINY)


def _largest(errors: np.ndarray) -> float:
    return float(np.nan_to_num(errors, nan=math.inf, posinf=math.inf).max(initial=0))


def _detections_distance(actual: np.ndarray, expected: np.ndarray) -> float:
    """Rows of nearly equal score may change places, so they are matched both ways as sets.

    Only the scores, in the second column, must agree in order.
    """
    scores = _errors(actual[:, 1], expected[:, 1], as_rows=False)
    parts = [_row_errors(actual, expected), _row_errors(expected, actual), scores]
    return max(map(_largest, parts))


def distance(actual: list[np.ndarray], expected: list[np.ndarray], *, selects: bool) -> float:
    """The largest error. An integer that differs is infinitely wrong."""
    worst = 0.0 if len(actual) == len(expected) else math.inf
    for got, wanted in zip(actual, expected, strict=False):
        if selects and wanted.size and _is_detections(wanted) and got.shape == wanted.shape:
            error = _detections_distance(got, wanted)
        else:
            error = _largest(_errors(got, wanted, as_rows=False))
        worst = max(worst, math.inf if error and wanted.dtype.kind != "f" else error)
    return worst


def rms_distance(actual: list[np.ndarray], expected: list[np.ndarray]) -> float:
    """The largest, over the outputs, of the error's root mean square relative to the output's."""
    ratios = [
        np.linalg.norm(got.astype(np.float64).ravel() - wanted.ravel())
        / max(np.linalg.norm(wanted.ravel()), _TINY)
        if got.size == wanted.size
        else math.inf
        for got, wanted in zip(actual, expected, strict=True)
    ]
    return _largest(np.array(ratios))


def quantization_bound(sensitivity: float) -> float:
    """One rounding that falls the other way changes many after it, in any implementation.

    So the bound is a multiple of how far Paddle moves from itself when such flips are provoked.
    """
    return max(BOUND, 3 * sensitivity)


def share_within(actual: list[np.ndarray], expected: list[np.ndarray], bound: float) -> float:
    """The least share, over the outputs, of elements or detections that are within a bound.

    Ranks are left out: at half precision most near ties fall the other way.
    """
    shares = [
        np.mean(_errors(got, wanted, as_rows=True) <= bound)
        for got, wanted in zip(actual, expected, strict=True)
        if wanted.size > 4 or wanted.dtype.kind == "f" and wanted.size
    ]
    return float(min(shares, default=distance(actual, expected, selects=False) <= bound))
