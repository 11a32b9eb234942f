"""Runs a model in the user's Paddle, for --verify.

It is copied into a folder with the model, whose files model.json names. Each line of standard input
asks for some values, and gets a line of JSON in answer. Tensors travel as raw files in the folder.
"""

from __future__ import annotations

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# Paddle prints as it likes, so the answers get a descriptor of their own.
ANSWERS = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(2, 1)
FOLDER = Path(__file__).parent
MODEL = json.loads((FOLDER / "model.json").read_bytes())
os.environ["FLAGS_enable_pir_api"] = str(int(MODEL["isPir"]))  # noqa: SIM112

import numpy as np  # noqa: E402
from paddle.base.proto import framework_pb2  # noqa: E402

import paddle  # noqa: E402

_DENSE_TENSOR = 7
# These are in place only in their statistics.
_KEEPING_OPERAND = re.compile(r"(sync_)?batch_norm_|fake_.*|(de)?quantize_linear_|rnn_")


class Legacy:
    """A ProgramDesc, cut down to what the wanted values need. None stands for its outputs."""

    def __init__(self, names: list[str] | None) -> None:
        self.whole, self.program = self._parse(), self._parse()
        block = self.program.global_block()
        fetches = sorted(
            (op.attr("col"), op.input("X")[0]) for op in block.ops if op.type == "fetch"
        )
        self.fetches = [name for _, name in fetches]
        if names is not None:
            # Of a variable that is written twice, Paddle keeps only the last value.
            self.fetches = [name if self._is_tensor(name) else None for name in names]
        needed = set(self.fetches)
        for index, op in reversed(list(enumerate(block.ops))):
            is_needed = names is None or needed.intersection(op.output_arg_names)
            if is_needed and op.type not in ("feed", "fetch"):
                needed.update(op.input_arg_names)
            else:
                block._remove_op(index, sync=False)

    @staticmethod
    def _parse() -> Any:
        program = framework_pb2.ProgramDesc.FromString((FOLDER / MODEL["program"]).read_bytes())
        for op in (op for block in program.blocks for op in block.ops):
            for item in op.attrs:
                # Before Paddle 0.13 this was one number. Today's kernels want a list.
                is_axis = op.type.startswith("reduce_") and item.name == "dim"
                if is_axis and item.type == framework_pb2.INT:
                    item.type = framework_pb2.INTS
                    item.ints.append(item.i)
                # Of the orders that an unstable sort may give to equal keys, ask for ONNX's.
                if op.type == "argsort" and item.name == "stable":
                    item.b = True
        return paddle.static.Program.parse_from_string(program.SerializeToString())

    def _is_tensor(self, name: str) -> bool:
        block = self.program.global_block()
        return block.has_var(name) and int(block.var(name).type) == _DENSE_TENSOR

    def load_weights(self, executor: Any) -> None:
        saved = {
            variable.name: variable
            for variable in self.whole.list_vars()
            if variable.persistable and int(variable.type) == _DENSE_TENSOR
        }
        if MODEL["weights"]:
            variables = list(saved.values())
            paddle.static.io.load_vars(
                executor, str(FOLDER), self.whole, variables, None, MODEL["weights"]
            )
            return
        loader = paddle.static.Program()
        block = loader.global_block()
        for name, file in MODEL["weightFiles"]:
            like = saved[name]
            weight = block.create_var(
                name=name, shape=like.shape, dtype=like.dtype, persistable=True
            )
            path = {"file_path": str(FOLDER / file)}
            block.append_op(type="load", inputs={}, outputs={"Out": [weight]}, attrs=path)
        executor.run(loader)

    def fed(self, name: str, array: np.ndarray) -> Any:
        """An input of sequences gets one sequence, as the ONNX file does."""
        levels = self.program.global_block().var(name).lod_level
        if not levels:
            return array
        lengths = [[1]] * (levels - 1) + [[len(array)]]
        return paddle.base.create_lod_tensor(array, lengths, paddle.CPUPlace())


def _walk(block: Any) -> Iterator[Any]:
    for op in block.ops:
        yield op
        for inner in op.blocks():
            yield from _walk(inner)


def _kind(op: Any) -> str:
    return op.name().split(".")[-1]


class Pir:
    """The same for a PIR program."""

    def __init__(self, names: list[str] | None) -> None:
        if not hasattr(paddle.framework.core, "deserialize_pir_program"):
            raise RuntimeError(f"a .json program needs Paddle 3, not {paddle.__version__}")
        self.program = paddle.static.Program()
        paddle.framework.core.deserialize_pir_program(str(FOLDER / MODEL["program"]), self.program)
        block = self.program.global_block()
        fetches = sorted(
            (op for op in block.ops if _kind(op) == "fetch"), key=lambda op: op.attrs()["col"]
        )
        self.fetches = [op.operand_source(0) for op in fetches]
        if names is not None:
            named = self._named_values() | {
                op.attrs()["name"]: op.operand_source(0) for op in fetches
            }
            self.fetches = [named.get(name) for name in names]
        for op in fetches:
            block.remove_op(op)
        for op in (op for op in _walk(block) if _kind(op) == "argsort"):
            op.set_bool_attr("stable", True)  # noqa: FBT003

    def _named_values(self) -> dict[str, Any]:
        """PIR values have no names. The converter numbers them by their operator's type."""
        block, seen, named = self.program.global_block(), Counter(), {}
        for op in _walk(block):
            kind = _kind(op)
            if op.name().startswith("pd_op."):
                ordinal, seen[kind] = seen[kind], seen[kind] + 1
                if op.get_parent_block() == block and not list(op.blocks()):
                    for index, value in enumerate(self._results(op)):
                        named[f"{kind}_{ordinal}.tmp_{index}"] = value
        return named

    @staticmethod
    def _results(op: Any) -> Iterator[Any]:
        """Up to the first list. A value that is later overwritten in place is None."""
        for value in op.results():
            if not value.initialized():
                continue
            if not value.is_dense_tensor_type():
                return
            writers = [_kind(user) for user in value.all_used_ops() if _kind(user).endswith("_")]
            yield value if all(map(_KEEPING_OPERAND.fullmatch, writers)) else None

    def load_weights(self, executor: Any) -> None:
        if MODEL["weights"]:
            paddle.static.pir_io.load_vars_pir(
                executor, str(FOLDER), self.program, filename=MODEL["weights"]
            )

    def fed(self, _: str, array: np.ndarray) -> Any:
        return array


def _read(tensor: dict[str, Any]) -> np.ndarray:
    return np.fromfile(FOLDER / tensor["file"], tensor["dtype"]).reshape(tensor["shape"])


def _write(index: int, result: Any) -> dict[str, Any]:
    array = np.array(result)
    array.tofile(FOLDER / f"result-{index}")
    dtype = "bfloat16" if array.dtype == np.uint16 else array.dtype.name
    return {"dtype": dtype, "shape": array.shape, "file": f"result-{index}"}


def answer(question: dict[str, Any]) -> list[dict[str, Any] | None]:
    """Each run starts afresh, since some models write to their weights."""
    model = (Pir if MODEL["isPir"] else Legacy)(question["names"])
    wanted = [fetch for fetch in model.fetches if fetch is not None]
    feed = {name: model.fed(name, _read(tensor)) for name, tensor in question["feed"]}
    with paddle.static.scope_guard(paddle.static.Scope()):
        executor = paddle.static.Executor(paddle.CPUPlace())
        model.load_weights(executor)
        results = iter(
            executor.run(model.program, feed, wanted, return_numpy=False) if wanted else []
        )
        return [
            None if fetch is None else _write(index, next(results))
            for index, fetch in enumerate(model.fetches)
        ]


def _reason(error: Exception) -> str:
    """Paddle's message without its stack traces."""
    text = str(error).split("Error Message Summary:")[-1]
    return " ".join(re.sub(r'File ".*\n.*\n|\(at \S+\)|-{5,}', "", text).split())[-500:]


def main() -> None:
    paddle.enable_static()
    print(json.dumps({"version": paddle.__version__}), file=ANSWERS, flush=True)
    for line in sys.stdin.buffer:
        try:
            reply = {"results": answer(json.loads(line))}
        except Exception as error:  # whatever Paddle raises
            reply = {"error": _reason(error) or type(error).__name__}
        print(json.dumps(reply), file=ANSWERS, flush=True)


if __name__ == "__main__":
    main()
