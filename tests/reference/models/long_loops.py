"""Shortens loops that would take many minutes, in legacy programs with made-up weights."""

from __future__ import annotations

import math
from typing import Any

from paddle.base.proto import framework_pb2

_HEAVY_BODY_WEIGHTS = 10_000_000
TRIPS = 8


def _names(slots: Any, parameter: str) -> list[str]:
    return [name for slot in slots if slot.parameter == parameter for name in slot.arguments]


def _constant_bound(block: Any, loop: Any) -> Any:
    """The integer list that a loop's counter is compared with, if there is one."""
    makers = {name: op for op in block.ops if op != loop for name in _names(op.outputs, "Out")}
    op = makers.get(_names(loop.inputs, "Condition")[0])
    while op is not None and op.type in ("less_than", "less_equal", "scale", "cast"):
        op = makers.get(_names(op.inputs, "Y" if op.type.startswith("less") else "X")[0])
    attributes = op.attrs if op is not None and op.type == "assign_value" else []
    lists = [item.longs or item.ints for item in attributes if item.name.endswith("_values")]
    return next((values for values in lists if len(values) == 1), None)


def _replace_constant(body: Any, bound: int) -> None:
    """A body may hold the bound too, to tell the last trip."""
    for op in (op for op in body.ops if op.type == "fill_constant"):
        attributes = {item.name: item for item in op.attrs}
        if "str_value" in attributes and attributes["value"].f == bound:
            attributes["value"].f, attributes["str_value"].s = TRIPS, str(TRIPS)


def shortened(data: bytes) -> bytes | None:
    """The program with fewer trips through each heavy loop, or None if it has no such loop."""
    program = framework_pb2.ProgramDesc.FromString(data)
    block = program.blocks[0]
    sizes = {
        variable.name: math.prod(variable.type.lod_tensor.tensor.dims)
        for variable in block.vars
        if variable.persistable
    }
    changed = False
    for loop in (op for op in block.ops if op.type == "while"):
        is_heavy = (
            sum(sizes.get(name, 0) for name in _names(loop.inputs, "X")) > _HEAVY_BODY_WEIGHTS
        )
        bound = _constant_bound(block, loop)
        if is_heavy and bound and bound[0] > TRIPS:
            body = next(item.block_idx for item in loop.attrs if item.name == "sub_block")
            _replace_constant(program.blocks[body], bound[0])
            bound[0], changed = TRIPS, True
    return program.SerializeToString() if changed else None
