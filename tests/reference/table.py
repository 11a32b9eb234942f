"""The words that a case table is written in. docs/internals/operator-cases.md explains them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from environments import TARGETS
from recorder.layers import made
from recorder.raw_operator import append
from recorder.saved_model import Edit
from recorder.specs import T, V, const, weight

import paddle

__all__ = ["T", "V", "append", "case", "const", "legacy", "made", "pir", "weight"]

# What the replay checks or does, as opposed to how the program is made.
_EXPECTATIONS = {
    "options",
    "refuses",
    "warns",
    "random",
    "unordered",
    "nodes",
    "lowest",
    "any_rank",
}
_SETTINGS = _EXPECTATIONS | {"only", "to_static", "eager", "edit", "edit_after", "computed_by"}

Inputs = dict[str, T | list[T]]


@dataclass
class Case:
    name: str
    build: Callable[..., Any]
    inputs: Inputs
    targets: list[str]
    to_static: bool = False
    edit: Edit = None
    expect: dict[str, Any] = field(default_factory=dict)
    eager: bool = False


@dataclass
class UnrunnableCase(Case):
    """A program that this Paddle cannot run. Its outputs are those of an equal one that it can."""

    equal: Case | None = None


CASES: dict[str, Case] = {}


def _is_input(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return bool(items) and all(isinstance(item, T) for item in items)


def _with_equal(plain: Case, computed_by: Callable[..., Any] | None, edit_after: Edit) -> Case:
    if not (computed_by or edit_after):
        return plain

    def edit(program: Any) -> None:
        for step in filter(None, [plain.edit, edit_after]):
            step(program)

    equal = replace(plain, build=computed_by, edit=None) if computed_by else plain
    return UnrunnableCase(**vars(plain) | {"edit": edit}, equal=equal)


def case(name: str, build: Callable[..., Any], /, **row: Any) -> None:
    """Add a function of Paddle's API. Each input of the row is passed to it under its name."""
    inputs = {key: value for key, value in row.items() if _is_input(value)}
    settings = {key: value for key, value in row.items() if key not in inputs}
    only = settings.get("only") or ["legacy", "pir"]
    targets = [only] if isinstance(only, str) else list(only)
    if name in CASES:
        raise ValueError(f"two cases are named {name}")
    if unknown := (settings.keys() - _SETTINGS) | (set(targets) - TARGETS.keys()):
        raise ValueError(f"{name}: {sorted(unknown)} is not an input, a setting or a target")
    expect = {key: value for key, value in settings.items() if key in _EXPECTATIONS and value}
    to_static = settings.get("to_static", False)
    added = Case(
        name,
        build,
        inputs,
        targets,
        to_static,
        settings.get("edit"),
        expect,
        settings.get("eager", False),
    )
    CASES[name] = _with_equal(added, settings.get("computed_by"), settings.get("edit_after"))


def legacy(name: str, operator: str, /, **row: Any) -> None:
    """Add one raw legacy operator. Tensors of the row are its slots, the rest its attributes."""
    own = {key: value for key, value in row.items() if key in _SETTINGS or _is_input(value)}
    attributes = {key: value for key, value in row.items() if key not in own}
    case(name, lambda **slots: append(operator, **slots, **attributes), **{"only": "legacy"} | own)


def pir(name: str, operator: str, /, *arguments: Any, out: Any = None, **settings: Any) -> None:
    """Add one call of `paddle._C_ops`. `out` lists the results to keep, by position."""
    inputs = {f"x{i}": value for i, value in enumerate(arguments) if _is_input(value)}
    fixed = [None if _is_input(value) else value for value in arguments]

    def build(**tensors: Any) -> Any:
        call = getattr(paddle._C_ops, operator)
        results = call(*(tensors.get(f"x{i}", value) for i, value in enumerate(fixed)))
        return results if out is None else [results[i] for i in out]

    case(name, build, **inputs, **{"only": "pir"} | settings)
