"""A small Paddle program held as Python source, so that it can be run, cut down and printed."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from paddle.static.nn import cond, while_loop
from table import Case, T, V, const, weight

import paddle
from generated import words

RUNS = 2
_DRAWS = 24
_NAMESPACE = {
    "paddle": paddle,
    "nn": paddle.nn,
    "F": paddle.nn.functional,
    **{word.__name__: word for word in (cond, while_loop, T, V, const, weight)},
    **{name: getattr(words, name) for name in words.__all__},
}

Tensors = dict[str, Any]


@functools.lru_cache(64)
def _compiled(source: str) -> Any:
    return compile(source, "<generated>", "eval")


def evaluate(source: str, tensors: Tensors) -> Any:
    return eval(_compiled(source), _NAMESPACE | tensors)


def operands(source: str) -> list[str]:
    return re.findall(r"\bv\d+\b", source)


@dataclass(frozen=True)
class Step:
    source: str
    rounds: bool = False
    """Whether two correct implementations may differ in the last place."""


@dataclass
class Program:
    name: str
    inputs: dict[str, str] = field(default_factory=dict)
    steps: dict[str, Step] = field(default_factory=dict)
    outputs: list[str] = field(default_factory=list)

    def pruned(self) -> Program:
        needed = set(self.outputs)
        for name, step in reversed(self.steps.items()):
            if name in needed:
                needed.update(operands(step.source))
        return replace(
            self,
            inputs={name: spec for name, spec in self.inputs.items() if name in needed},
            steps={name: step for name, step in self.steps.items() if name in needed},
        )

    def reads_stale_alias(self) -> bool:
        return any("reads_other_name=True" in step.source for step in self.steps.values())

    def case(self) -> Case:
        def build(**tensors: Any) -> list[Any]:
            for name, step in self.steps.items():
                tensors[name] = evaluate(step.source, tensors)
            return [tensors[name] for name in self.outputs]

        specs = {name: evaluate(spec, {}) for name, spec in self.inputs.items()}
        return Case(self.name, build, specs, targets=[])

    def input_tensor(self, name: str, run: int) -> Any:
        """What the recorder will feed, as an eager tensor."""
        spec = evaluate(self.inputs[name], {})
        return paddle.to_tensor(spec.array(f"{self.name}/{name}", run * (spec.role == "feed")))

    def run_eagerly(self, run: int, noise: np.random.RandomState | None = None) -> Tensors:
        """Every value of one run. `noise` moves each rounded result by a few last places."""
        paddle.disable_static()
        tensors = {name: self.input_tensor(name, run) for name in self.inputs}
        for name, step in self.steps.items():
            value = evaluate(step.source, tensors)
            if noise and step.rounds and value.is_floating_point() and value.size:
                exact = value.numpy()
                reach = 4e-7 * (np.abs(exact) + np.abs(exact).max() / 2 + 0.5)
                moved = exact + reach * noise.uniform(-1, 1, exact.shape)
                # Terms that nearly cancel may as well cancel exactly.
                moved = np.where((np.abs(exact) < reach) & (noise.rand() < 0.5), 0, moved)
                value = paddle.to_tensor(np.array(moved, exact.dtype))
            tensors[name] = value
        return tensors

    def nearby_outputs(self) -> list[list[list[np.ndarray]]] | None:
        """Each run's outputs when rounding falls otherwise. None if that never matters."""
        noise, nearby, matters = np.random.RandomState(0), [], False
        for run in range(RUNS):
            exact, *moved = (
                [tensors[name].numpy() for name in self.outputs]
                for tensors in (self.run_eagerly(run, each) for each in [None] + [noise] * _DRAWS)
            )
            nearby.append(moved)
            matters |= any(
                got.shape != wanted.shape or not np.allclose(got, wanted, 1e-4, 1e-5)
                for outputs in moved
                for got, wanted in zip(outputs, exact, strict=True)
            )
        return nearby if matters else None

    def __str__(self) -> str:
        """The program as a row of a case table."""
        specs = ", ".join(f"{name}={spec}" for name, spec in self.inputs.items())
        return "\n".join(
            [
                f"def build({', '.join(self.inputs)}):",
                *(f"    {name} = {step.source}" for name, step in self.steps.items()),
                f"    return {', '.join(self.outputs)}",
                f'case("{self.name}", build, {specs})',
            ]
        )
