"""Custom operators whose meaning is known, each as the legacy operator that computes the same."""

from __future__ import annotations

from pathlib import Path

from paddle.base.proto import framework_pb2
from recorder import saved_model
from recorder.raw_operator import append

import paddle

STAND_INS = {"gap": ("pool2d", {"pooling_type": "avg", "global_pooling": True, "ksize": [1, 1]})}


def export(custom: str, folder: Path) -> Path:
    """Save the program to give to --replace-op."""
    operator, attributes = STAND_INS[custom]
    program = paddle.static.Program()
    with paddle.static.program_guard(program):
        x = paddle.static.data("x", [-1] * 4)
        result = append(operator, X=x, **attributes)
    prefix = folder / custom
    paddle.static.save_inference_model(
        str(prefix), [x], [result], saved_model.executor(), program=program, clip_extra=False
    )
    saved_model.clean(prefix)
    return prefix.with_suffix(".pdmodel")


def substituted(data: bytes, custom: str, replacement: Path) -> bytes:
    """The program that Paddle can run, with the replacement's operator for each custom one."""
    known = framework_pb2.ProgramDesc.FromString(replacement.read_bytes()).blocks[0].ops
    stand_in = next(op for op in known if op.type == STAND_INS[custom][0])
    program = framework_pb2.ProgramDesc.FromString(data)
    for op in (op for block in program.blocks for op in block.ops if op.type == custom):
        op.type = stand_in.type
        del op.attrs[:]
        op.attrs.extend(stand_in.attrs)
    return program.SerializeToString()
