"""Descriptions of a case's input tensors, and the seeded values that they stand for."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from recorder.tensors import to_storage

Dimension = int | tuple[int, ...]

# The two sizes of a -1, by axis. They differ from axis to axis, so that swapped axes show.
_DYNAMIC_SIZES = [(2, 3), (3, 4), (6, 9), (5, 8), (4, 6), (2, 3)]


@dataclass(frozen=True)
class T:
    """A tensor of seeded random values. A dimension is a size, -1, or a tuple of a size per run."""

    shape: Sequence[Dimension]
    dtype: str = "float32"
    between: tuple[float, float] | None = None
    distinct: bool = False
    lod: bool | Sequence[Sequence[int]] = False
    values: Sequence[Any] | None = None
    role: str = "feed"

    def _sizes(self) -> list[Dimension]:
        return [
            _DYNAMIC_SIZES[axis % len(_DYNAMIC_SIZES)] if size == -1 else size
            for axis, size in enumerate(self.shape)
        ]

    @property
    def declared_shape(self) -> list[int]:
        return [-1 if isinstance(size, tuple) else int(size) for size in self.shape]

    @property
    def run_count(self) -> int:
        if self.values is not None:
            return len(self.values)
        return max((len(size) for size in self._sizes() if isinstance(size, tuple)), default=1)

    @property
    def lod_level(self) -> int:
        return int(self.lod) if isinstance(self.lod, bool) else len(self.lod)

    def array(self, seed: str, run: int = 0) -> np.ndarray:
        """The tensor's contents in one run."""
        if self.values is not None:
            return to_storage(self.values[run % len(self.values)], self.dtype)
        shape = [s[run % len(s)] if isinstance(s, tuple) else s for s in self._sizes()]
        return to_storage(self._draw(generator(f"{seed}/{run}"), shape), self.dtype)

    def _draw(self, random: np.random.RandomState, shape: list[int]) -> np.ndarray:
        if self.dtype == "bool":
            return random.uniform(size=shape) < 0.5
        count = int(np.prod(shape))
        if "int" in self.dtype:
            low, high = self.between or ((0, 20) if self.dtype.startswith("u") else (-9, 9))
            if self.distinct:
                return (low + random.permutation(high - low + 1)[:count]).reshape(shape)
            return random.randint(low, high + 1, size=shape, dtype=np.int64)
        low, high = self.between or (-2, 2)
        if self.distinct:
            return random.permutation(np.linspace(low, high, count)).reshape(shape)
        return random.uniform(low, high, size=shape)


def generator(seed: str) -> np.random.RandomState:
    """NumPy's one generator whose stream is the same in every release."""
    return np.random.RandomState(zlib.crc32(seed.encode()))


def V(*runs: Any, dtype: str | None = None, **more: Any) -> T:
    """A tensor of given values, an argument per run. Sizes that differ between runs are dynamic."""
    if isinstance(runs[-1], str):
        *runs, dtype = runs
    if dtype is None:
        first = np.asarray(runs[0])
        is_python_float = first.dtype == np.float64 and not isinstance(runs[0], np.ndarray)
        dtype = "float32" if is_python_float else first.dtype.name
    sizes = zip(*(np.shape(run) for run in runs), strict=True)
    shape = more.pop("shape", [size[0] if len(set(size)) == 1 else -1 for size in sizes])
    return T(shape, dtype, values=list(runs), **more)


def weight(spec: T) -> T:
    """The tensor as a parameter in the weights file."""
    return replace(spec, role="weight")


def const(spec: T) -> T:
    """The tensor as a constant inside the program."""
    return replace(spec, role="constant")
