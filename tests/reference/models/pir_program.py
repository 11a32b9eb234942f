"""A PIR program in Paddle."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paddle.base import core
from paddle.base.data_feeder import convert_dtype
from paddle.static import pir_io

import paddle
from models.description import EMBEDDINGS, LINEAR_OPERATORS, Variable
from models.inputs import Feed
from models.paddle_program import PaddleProgram

_PARAMETER = "builtin.parameter"


def _load(path: Path) -> tuple[Any, list[Any]]:
    """The program and its outputs. Without fetch operators, it can be asked for any value."""
    program = paddle.static.Program()
    core.deserialize_pir_program(str(path), program)
    block = program.global_block()
    fetches = sorted(
        (op for op in block.ops if _kind(op) == "fetch"), key=lambda op: op.attrs()["col"]
    )
    outputs = [op.operand_source(0) for op in fetches]
    for op in fetches:
        block.remove_op(op)
    return program, outputs


def _kind(op: Any) -> str:
    return op.name().split(".")[-1].rstrip("_")


def _walk(block: Any) -> Iterator[Any]:
    for op in block.ops:
        yield op
        for inner in op.blocks():
            yield from _walk(inner)


def _uses(value: Any) -> Iterator[tuple[str, str]]:
    for op in value.all_used_ops():
        if op.name() == "builtin.combine":
            yield from _uses(op.result(0))
        elif op.name().startswith("pd_op.") and not list(op.blocks()):
            for slot, source in zip(op.get_input_names(), op.operands_source(), strict=False):
                if source.is_same(value):
                    yield _kind(op), slot


def _describe(value: Any) -> Variable:
    tables = [op.operand_source(1) for op in value.all_used_ops() if _kind(op) in EMBEDDINGS]
    vocabulary = min((table.shape[0] for table in tables), default=None)
    dtype = convert_dtype(value.dtype)
    return Variable(value.name, dtype, list(value.shape), list(_uses(value)), 0, vocabulary)


class PirProgram(PaddleProgram):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.program, self.fetches = _load(path)
        block = self.program.global_block()
        self.operators = sorted({_kind(op) for op in _walk(block)})
        parameters = [op.result(0) for op in block.ops if op.name() == _PARAMETER]
        self.saved = list({v.name: v for v in parameters if v.persistable}.values())
        self.weights = [_describe(value) for value in self.saved]
        self.inputs = [_describe(op.result(0)) for op in block.ops if _kind(op) in ("data", "feed")]

    def load_weights(self, folder: Path, combined: str | None) -> None:
        pir_io.load_vars_pir(self.executor, str(folder), self.program, filename=combined)

    def save_weights(self, path: Path) -> None:
        pir_io.save_vars_pir(str(path.parent), self.program, self.saved, path.name)

    def calibrate(self, feed: Feed, kept: set[str]) -> None:
        """Runs a copy that normalizes each result as it goes, and reports by how much."""
        program, _ = _load(self.path)
        factors = {}
        with paddle.static.program_guard(program):
            for op in list(program.global_block().ops):
                weight = op.operand_source(1) if LINEAR_OPERATORS.fullmatch(_kind(op)) else None
                if weight is None or weight.get_defining_op().name() != _PARAMETER:
                    continue
                if weight.name in kept:
                    continue
                result = op.result(0)
                operands = [
                    operand for user in result.all_used_ops() for operand in user.operands()
                ]
                operands = [operand for operand in operands if operand.source().is_same(result)]
                paddle.pir.set_insertion_point_after(op)
                if weight.name not in factors:
                    factors[weight.name] = paddle.rsqrt(paddle.mean(result * result) + 1e-30)
                normalized = result * factors[weight.name]
                for operand in operands:
                    operand.set_source(normalized)
        if factors:
            results = self.executor.run(program, feed, list(factors.values()))
            for name, factor in zip(factors, results, strict=False):
                self.set(name, self.get(name) * factor)

    def intermediates(self) -> list[tuple[str, str, Any]]:
        """PIR values have no names. The converter numbers them by their operator's type."""
        seen, values = Counter(), []
        for op in _walk(self.program.global_block()):
            kind = op.name().split(".")[-1]
            is_outer = op.get_parent_block() == self.program.global_block()
            if (
                is_outer
                and op.name().startswith("pd_op.")
                and op.num_operands()
                and op.num_results()
            ):
                result = op.result(0)
                if result.is_dense_tensor_type() and not result.use_empty():
                    values.append((f"{kind}_{seen[kind]}.tmp_0", kind, result))
            seen[kind] += 1
        return values
