"""Takes the rounding of activations out of a quantised legacy program, as --dequantize does.

What is left has no steps to fall off, so it can be held to the bound of a float model.
"""

from __future__ import annotations

from typing import Any

from recorder import saved_model

from models import description
from models.legacy_program import LegacyProgram

_GIVES_FLOATS = "fake_quantize_dequantize_moving_average_abs_max"
_GIVES_LEVELS = "fake_quantize_moving_average_abs_max"


def _rounds_activations(program: LegacyProgram, op: Any) -> bool:
    return description.rounds(op.type) and op.input("X")[0] not in program.saved


def remove_rounding(program: LegacyProgram) -> bool:
    """False, with the program unchanged, if it has a quantiser of another kind."""
    block = program.block
    found = [(index, op) for index, op in enumerate(block.ops) if _rounds_activations(program, op)]
    if any(op.type not in (_GIVES_FLOATS, _GIVES_LEVELS) for _, op in found):
        return False
    for index, op in reversed(found):
        scale = program.get(op.input("InScale")[0]).item()
        levels = 2 ** (op.attr("bit_length") - 1) - 1
        factor = levels / scale if op.type == _GIVES_LEVELS else 1.0
        source, result = {"X": op.input("X")}, {"Out": op.output("Out")}
        block._remove_op(index, sync=False)
        for offset, (kind, inputs, attributes) in enumerate(
            [
                ("clip", source, {"min": -scale, "max": scale}),
                ("scale", {"X": result["Out"]}, {"scale": factor}),
            ]
        ):
            block._insert_op_without_sync(
                index + offset, type=kind, inputs=inputs, outputs=result, attrs=attributes
            )
    program.executor = saved_model.executor()  # the old one has compiled the old program
    return True
