"""Tells whether a case has changed, without the cost of exporting it."""

from __future__ import annotations

import dataclasses
import functools
import types
from typing import Any

import numpy as np
from environments import HERE, digest


def _names_used(code: types.CodeType) -> list[str]:
    inner = [item for item in code.co_consts if isinstance(item, types.CodeType)]
    return [*code.co_names, *(name for item in inner for name in _names_used(item))]


def _function_parts(function: types.FunctionType) -> list[Any]:
    code, known = function.__code__, function.__globals__
    captured = [cell.cell_contents for cell in function.__closure__ or ()]
    if not code.co_filename.startswith(str(HERE)):
        return [function.__module__, function.__qualname__, captured]
    in_table = code.co_filename.startswith(str(HERE / "cases"))
    used = [known[name] for name in _names_used(code) if in_table and name in known]
    return [code, function.__defaults__, function.__kwdefaults__, captured, used]


def _parts(value: Any) -> list[Any] | None:
    """What a value is made of, or None if its repr says it all."""
    match value:
        case types.FunctionType():
            return _function_parts(value)
        case types.CodeType():
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        case functools.partial():
            return [value.func, value.args, value.keywords]
        case type() if value.__module__.startswith("cases"):
            return [value.__bases__, {k: v for k, v in vars(value).items() if k != "__dict__"}]
        case np.ndarray():
            return [value.dtype, value.shape, value.tobytes()]
        case dict() | list() | tuple():
            return list(value.items() if isinstance(value, dict) else value)
    is_record = dataclasses.is_dataclass(value) and not isinstance(value, type)
    return [vars(value)] if is_record else None


def fingerprint(value: Any, enclosing: tuple[int, ...] = ()) -> str:
    """A hash of a value, and of all the table's code and data that it can reach.

    An object whose repr holds its address gets a new hash every time, which is safe.
    """
    if id(value) in enclosing:
        return "cycle"
    parts = _parts(value)
    if parts is None:
        return repr(value)
    inside = (*enclosing, id(value))
    return digest(type(value).__name__, *(fingerprint(part, inside) for part in parts))
