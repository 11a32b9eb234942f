"""Seeded weights for a program that comes without any.

Each starts at a value that suits its reader. The program then rescales every convolution and
matrix product so that its result has a root mean square of 1, which keeps signals alive and finite
at any depth. Results are not centred, as that makes a deep untrained network chaotic.
"""

from __future__ import annotations

import math
import re
import zlib

import numpy as np

from models.description import EMBEDDINGS, Variable

_FACTOR_SLOTS = re.compile(r"(in|out)?_?scales?|variance|in_?state|in_?accum")
_FACTOR_OPERATORS = ("elementwise_mul", "elementwise_div", "multiply", "divide")
_TABLE_OPERATORS = ("index_select", "gather")
_LONG_TABLE = 512
_ROWS_PER_KNOT = 64


def _smoothed(noise: np.ndarray) -> np.ndarray:
    """Neighbouring rows alike, as in a trained table of coordinates.

    Otherwise a box edge that rounds to the next pixel would change the result entirely.
    """
    knot, step = np.divmod(np.arange(len(noise)), _ROWS_PER_KNOT)
    share = (step / _ROWS_PER_KNOT)[:, None]
    return (1 - share) * noise[knot] + share * noise[knot + 1]


def _detector_geometry(noise: np.ndarray, operators: set[str]) -> np.ndarray | None:
    """Detectors store these as weights. As noise, they give boxes that are flipped or in a heap."""
    columns = noise.shape[1] if noise.ndim == 2 else 0
    if noise.ndim == 1 and operators & {"matmul", "matmul_v2"}:  # the bins of a distance
        return np.arange(len(noise))
    if columns == 2 and operators & {"add", "elementwise_add"}:  # the centres of the cells
        return noise * math.sqrt(len(noise)) / 4
    if columns == 4 and operators & {"reshape", "reshape2"}:  # one cell's anchors
        half = np.exp(3 + 0.5 * noise[:, :2])
        return np.concatenate([-half, half], 1)
    return None


def initial_values(weight: Variable) -> np.ndarray:
    random = np.random.default_rng(zlib.crc32(weight.name.encode()))
    shape, operators = weight.shape, {operator for operator, _ in weight.uses}
    if weight.dtype == "bool":
        return random.random(shape) < 0.95
    if "int" in weight.dtype:
        return np.ones(shape, weight.dtype)

    noise = random.standard_normal(shape, np.float32)
    is_factor = any(_FACTOR_SLOTS.fullmatch(slot) for _, slot in weight.uses)
    if is_factor or operators & {*_FACTOR_OPERATORS, *_TABLE_OPERATORS}:
        values = np.exp(0.15 * noise)
    elif "prelu" in operators:
        values = 0.25 + 0.05 * noise
    elif operators & set(EMBEDDINGS):
        values = _smoothed(noise) if shape[0] >= _LONG_TABLE else noise
    elif (geometry := _detector_geometry(noise, operators)) is not None:
        values = geometry
    elif sum(size > 1 for size in shape) < 2:
        values = 0.1 * noise
    else:
        if len(shape) >= 4:
            # Kernels that mostly smooth keep a picture's signal above the noise of rounding.
            noise = 0.5 * noise + random.standard_normal(
                shape[:2] + [1] * len(shape[2:]), np.float32
            )
        fan_in = math.prod(shape[1:]) if len(shape) > 2 or "rnn" in operators else shape[0]
        values = noise / np.float32(math.sqrt(fan_in))
    return np.asarray(values, weight.dtype)


def normalizing_factor(result: np.ndarray) -> float:
    """What to multiply a weight by, for its result to have a root mean square of 1."""
    size = float(np.linalg.norm(result.ravel())) / math.sqrt(max(result.size, 1))
    return 1 / size if 0 < size < math.inf else 1
