"""Grows a program step by step. Paddle's eager mode tells if a step is valid, and its sizes."""

from __future__ import annotations

import contextlib
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import paddle
from generated.program import RUNS, Program, Step, Tensors, evaluate, operands

Size = tuple[int, ...]
"""An axis's size in each run."""

FLOATS = ("float32", "float64")
INTEGERS = ("int32", "int64")
NUMBERS = FLOATS + INTEGERS
ANY = (*NUMBERS, "bool")

# Beyond these, programs are slow, or test overflow instead of the converter.
_MOST_ELEMENTS = 1500
_LARGEST_MAGNITUDE = 500
_HIGHEST_RANK = 5
_DEEPEST_NESTING = 2


def fixed(size: int) -> Size:
    return (size,) * RUNS


def is_fixed(size: Size) -> bool:
    return len(set(size)) == 1


def product(sizes: Sequence[Size]) -> Size:
    return tuple(math.prod(size[run] for size in sizes) for run in range(RUNS))


class Unfit(Exception):
    """The form does not suit the operand."""


@dataclass(frozen=True)
class Value:
    name: str
    dtype: str
    sizes: tuple[Size, ...]

    @property
    def rank(self) -> int:
        return len(self.sizes)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Form:
    """A way to write a step. `write` may add steps of its own before the one that it gives."""

    write: Callable[[Draft, Value], str]
    dtypes: Sequence[str]
    ranks: Sequence[int]
    rounds: bool
    takes_empty: bool

    def suits(self, x: Value) -> bool:
        is_filled = self.takes_empty or min(product(x.sizes)) > 0
        return x.dtype in self.dtypes and x.rank in self.ranks and is_filled


class Draft:
    def __init__(self, name: str, forms: Sequence[Form]) -> None:
        self.random = random.Random(name)
        self.program = Program(name)
        self.forms = forms
        self.nesting = 0
        self.values: list[Value] = []
        self.runs: list[Tensors] = [{} for _ in range(RUNS)]
        self.dynamic = [tuple(self.random.sample(range(1, 7), RUNS)) for _ in range(3)]

    # Choices

    def one(self, *options: Any) -> Any:
        if not options:
            raise Unfit
        return self.random.choice(options)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def flag(self) -> bool:
        return self.chance(0.5)

    def int(self, low: int, high: int) -> int:
        return self.one(*range(low, high + 1))

    def ints(self, count: int, low: int, high: int) -> list[int]:
        return [self.int(low, high) for _ in range(count)]

    def number(self, x: Value) -> float:
        if x.dtype in FLOATS:
            return self.one(0.0, 1.0, -1.0, 0.5, 2.0, 3.0, 6.0, -0.25, 0.3, 1.7)
        return self.int(-3, 4)

    def spelled(self, axis: int, rank: int) -> int:
        return axis - rank if self.chance(0.3) else axis

    def axis(self, x: Value, added: int = 0) -> int:
        return self.spelled(self.int(0, x.rank + added - 1), x.rank + added)

    def axes(self, x: Value) -> list[int]:
        chosen = self.random.sample(range(x.rank), self.int(1, x.rank))
        return [self.spelled(axis, x.rank) for axis in chosen]

    def fixed_size(self, x: Value, axis: int) -> int:
        if not is_fixed(x.sizes[axis]):
            raise Unfit
        return x.sizes[axis][0]

    def any_size(self) -> Size:
        if self.chance(0.3):
            return self.one(*self.dynamic)
        return fixed(0 if self.chance(0.015) else self.one(1, 1, 2, 2, 3, 3, 4, 4, 5, 6))

    def size_source(self, size: Size) -> str:
        """A number, or else an expression that reads the size from some value's shape."""
        reads = [
            f"paddle.shape({value})[{self.spelled(axis, value.rank)}]"
            for value in self.values
            for axis, own in enumerate(value.sizes)
            if own == size
        ]
        return (
            str(size[0]) if is_fixed(size) and (not reads or self.chance(0.8)) else self.one(*reads)
        )

    def shape_source(self, sizes: Sequence[Size]) -> str:
        return f"[{', '.join(map(self.size_source, sizes))}]"

    # Operands

    def _name(self) -> str:
        return f"v{len(self.program.inputs) + len(self.program.steps)}"

    def _describe(self, name: str, results: list[Any]) -> Value:
        arrays = [result.numpy() for result in results]
        for array in arrays:
            is_small = array.size <= _MOST_ELEMENTS and array.ndim <= _HIGHEST_RANK
            if not (is_small and np.all(np.abs(array) <= _LARGEST_MAGNITUDE)):
                raise Unfit
        sizes = zip(*(array.shape for array in arrays), strict=True)
        return Value(name, arrays[0].dtype.name, tuple(sizes))

    def _keep(self, name: str, results: list[Any]) -> Value:
        value = self._describe(name, results)
        for tensors, result in zip(self.runs, results, strict=True):
            tensors[name] = result
        return value

    def input(
        self, sizes: Sequence[Size], dtype: str, between: Any = None, stored: float = 0.6
    ) -> Value:
        """A new feed or, with the chance `stored` if its sizes are fixed, a weight or constant."""
        shape = [size[0] if is_fixed(size) else size for size in sizes]
        spec = f'T({shape}, "{dtype}"{f", {between}" if between else ""})'
        if all(is_fixed(size) and size[0] for size in sizes) and self.chance(stored):
            is_weight = dtype == "float64" or (dtype != "bool" and self.chance(0.7))
            spec = f"{'weight' if is_weight else 'const'}({spec})"
        name = self._name()
        self.program.inputs[name] = spec
        return self._keep(name, [self.program.input_tensor(name, run) for run in range(RUNS)])

    def parameter(self, x: Value, *shape: int, between: Any = (-1, 1)) -> Value:
        return self.input([fixed(size) for size in shape], x.dtype, between, stored=0.9)

    def indices(self, sizes: Sequence[Size], into: Size) -> Value:
        if not min(into):
            raise Unfit
        return self.input(sizes, self.one(*INTEGERS), (0, min(into) - 1))

    def shaped(self, sizes: Sequence[Size], dtype: str) -> Value:
        """An earlier value of this type, or a new input."""
        found = [v for v in self.values if (v.sizes, v.dtype) == (tuple(sizes), dtype)]
        return self.one(*found) if found and self.chance(0.7) else self.input(sizes, dtype)

    def broadcastable(self, x: Value, dtype: str | None = None) -> Value:
        sizes = list(x.sizes)
        if self.chance(0.6):
            kept = self.int(0, x.rank)
            is_per_channel = self.flag()
            ones = [axis != kept if is_per_channel else self.flag() for axis in range(x.rank)]
            sizes = [fixed(1) if one else size for one, size in zip(ones, sizes, strict=True)]
            sizes = sizes[self.one(0, self.int(0, x.rank)) :]
        elif self.chance(0.2):
            sizes = [self.any_size() if size == fixed(1) else size for size in [fixed(1), *sizes]]
        return self.shaped(sizes, dtype or x.dtype)

    # Steps

    def add(self, source: str, rounds: bool = False) -> Value:
        name = self._name()
        value = self._keep(name, [evaluate(source, tensors) for tensors in self.runs])
        self.program.steps[name] = Step(source, rounds)
        self.values.append(value)
        return value

    def _form_for(self, x: Value) -> Form:
        return self.one(*(form for form in self.forms if form.suits(x)))

    def keeping_type(self, x: Value, name: str) -> str:
        """The body of a branch or loop: an expression of `name`, which has the type of `x`."""
        if self.nesting == _DEEPEST_NESTING:
            raise Unfit
        self.nesting += 1
        try:
            for _ in range(8):
                with contextlib.suppress(Exception):
                    source = self._form_for(x).write(self, replace(x, name=name))
                    results = [evaluate(source, run | {name: run[x.name]}) for run in self.runs]
                    if self._describe(x.name, results) == x:
                        return source
            raise Unfit
        finally:
            self.nesting -= 1

    def _operand(self) -> Value:
        if self.values and self.chance(0.95):
            return self.values[-1] if self.chance(0.7) else self.one(*self.values)
        rank = self.one(0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5)
        dtype = "float32" if self.chance(0.65) else self.one(*ANY)
        self.values.append(self.input([self.any_size() for _ in range(rank)], dtype, stored=0))
        return self.values[-1]

    def finish(self) -> Program:
        paddle.disable_static()
        count = self.int(3, 15)

        while len(self.program.steps) < count:
            with contextlib.suppress(Exception):  # whatever Paddle rejects is tried anew
                x = self._operand()
                form = self._form_for(x)
                self.add(form.write(self, x), form.rounds)
        steps = self.program.steps
        read = {name for step in steps.values() for name in operands(step.source)}
        self.program.outputs = [name for name in steps if name not in read or self.chance(0.05)]
        return self.program.pruned()
