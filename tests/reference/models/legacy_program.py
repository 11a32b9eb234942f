"""A ProgramDesc in Paddle."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from paddle.base import core
from paddle.base.data_feeder import convert_dtype
from paddle.base.proto import framework_pb2

import paddle
from models.description import EMBEDDINGS, LINEAR_OPERATORS, Variable
from models.inputs import Feed
from models.paddle_program import LARGEST_TRACED, PaddleProgram
from models.weights import normalizing_factor

_TENSOR_KIND = 7
_LARGEST_INT8 = 127
# Were a range the largest of values that are already rounded, half of it would be an exact tie.
_OFF_THE_GRID = 1.00731


def _is_tensor(variable: Any) -> bool:
    return int(variable.type) == _TENSOR_KIND


def _as_reference(data: bytes) -> tuple[bytes, list[str]]:
    """The program as Paddle is asked to run it, and a note for each change that a row must show."""
    program, notes = framework_pb2.ProgramDesc.FromString(data), set()
    for op in (op for block in program.blocks for op in block.ops):
        for item in op.attrs:
            # Before Paddle 0.13 this was one number. Today's kernels want a list.
            if (
                op.type.startswith("reduce_")
                and item.name == "dim"
                and item.type == framework_pb2.INT
            ):
                item.type = framework_pb2.INTS
                item.ints.append(item.i)
            # Otherwise the order of equal keys is whatever the C++ library's sort leaves.
            if op.type == "argsort" and item.name == "stable" and not item.b:
                item.b = True
                notes.add("Paddle's argsort made stable")
    return program.SerializeToString(), sorted(notes)


class LegacyProgram(PaddleProgram):
    def __init__(self, path: Path) -> None:
        super().__init__()
        data, self.notes = _as_reference(path.read_bytes())
        self.program = paddle.static.Program.parse_from_string(data)
        self.block = self.program.global_block()
        every_op = [op for block in self.program.blocks for op in block.ops]
        self.operators = sorted({op.type for op in every_op})
        self.readers = defaultdict(list)
        for op in every_op:
            for slot in op.input_names:
                for name in op.input(slot):
                    self.readers[name].append((op, slot.lower()))

        def in_column_order(kind: str) -> list[Any]:
            ops = [op for op in self.block.ops if op.type == kind]
            return sorted(ops, key=lambda op: op.attr("col"))

        self.saved = {
            v.name: v for v in self.program.list_vars() if v.persistable and _is_tensor(v)
        }
        self.weights = [self._describe(variable) for variable in self.saved.values()]
        fed = [op.output("Out")[0] for op in in_column_order("feed")]
        self.inputs = [self._describe(self.block.var(name)) for name in fed]
        self.fetches = [op.input("X")[0] for op in in_column_order("fetch")]
        # Without its own feed and fetch operators, a program can be asked for any value.
        for index, op in reversed(list(enumerate(self.block.ops))):
            if op.type in ("feed", "fetch"):
                self.block._remove_op(index, sync=False)

    def _describe(self, variable: Any) -> Variable:
        readers = self.readers[variable.name]
        tables = [op.input("W")[0] for op, _ in readers if op.type in EMBEDDINGS]
        return Variable(
            variable.name,
            convert_dtype(variable.dtype),
            list(variable.shape),
            [(op.type, slot) for op, slot in readers],
            variable.lod_level,
            min((self.saved[name].shape[0] for name in tables if name in self.saved), default=None),
        )

    def load_weights(self, folder: Path, combined: str | None) -> None:
        variables = list(self.saved.values())
        paddle.static.io.load_vars(
            self.executor, str(folder), self.program, variables, None, combined
        )

    def save_weights(self, path: Path) -> None:
        variables = list(self.saved.values())
        paddle.static.io.save_vars(
            self.executor, str(path.parent), self.program, variables, None, path.name
        )

    def _run_alone(self, op: Any) -> None:
        scope = paddle.static.global_scope()
        for name in op.output_arg_names:
            scope.var(name).get_tensor()
        core.Operator.create(op.desc.serialize_to_string()).run(scope, paddle.CPUPlace())

    def _rescale(self, weight: str, ops: list[Any], *, integers: bool) -> None:
        """`ops` leads from the weight to the result that should be normalized."""
        slot = next(name for name in ("Output", "Out") if name in ops[-1].output_names)
        values = self.get(weight) * normalizing_factor(self.get(ops[-1].output(slot)[0]))
        self.set(weight, values.round().clip(-_LARGEST_INT8, _LARGEST_INT8) if integers else values)
        for op in ops:
            self._run_alone(op)

    def calibrate(self, feed: Feed, kept: set[str]) -> None:
        """Runs one operator at a time, up to the first with a block of its own."""
        for name, value in self.with_lod(feed).items():
            self.set(name, np.array(value))
            if not isinstance(value, np.ndarray):
                self.tensor(name).set_lod(value.lod())
        # For a value, the weight that it is proportional to, and the operators between the two.
        trails = {name: (name, []) for name in self.saved}
        done = set(kept)
        for op in self.block.ops:
            if op.has_attr("sub_block") or "array" in op.type:
                break
            if "InScale" in op.input_names:
                largest = np.abs(self.get(op.input("X")[0])).max().reshape(1)
                self.set(op.input("InScale")[0], largest * np.float32(_OFF_THE_GRID))
            self._run_alone(op)

            is_linear, is_dequantize = LINEAR_OPERATORS.fullmatch(op.type), "_dequantize" in op.type
            slots = ["Filter", "Y", "W"] if is_linear else ["X"] if is_dequantize else []
            sources = [name for slot in slots if slot in op.input_names for name in op.input(slot)]
            if not sources or sources[0] not in trails or trails[sources[0]][0] in done:
                continue
            weight, ops = trails[sources[0]][0], [*trails[sources[0]][1], op]
            result = op.output("Output" if "Output" in op.output_names else "Out")[0]
            is_raw = any("dequantize_max_abs" in other.type for other, _ in self.readers[result])
            if is_raw or not any(LINEAR_OPERATORS.fullmatch(other.type) for other in ops):
                trails[result] = (weight, ops)
            else:
                self._rescale(weight, ops, integers=not is_linear)
                done.add(weight)

    def intermediates(self) -> list[tuple[str, str, Any]]:
        writes = Counter(name for op in self.block.ops for name in op.output_arg_names)
        results = [(name, op.type) for op in self.block.ops for name in op.output_arg_names]
        return [
            (name, operator, name)
            for name, operator in results
            if writes[name] == 1
            and (self.readers[name] and name not in self.saved)
            and _is_tensor(self.block.var(name))
            and abs(math.prod(self.block.var(name).shape)) <= LARGEST_TRACED
        ]
