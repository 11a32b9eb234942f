"""Writes Paddle programs of any size, without Paddle."""

from __future__ import annotations

import json
import struct
from typing import Any

Json = dict[str, Any]

_FLOAT32 = 5
_LOD_TENSOR = 7
_PIR_KINDS = {bool: "0.a_bool", int: "0.a_i32", float: "0.a_f32", str: "0.a_str"}


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _varint(number >> 7)


def _field(number: int, value: float | str | bytes) -> bytes:
    """One field of a protobuf message."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _tensor_description(shape: list[int]) -> bytes:
    return _field(1, _FLOAT32) + b"".join(_field(2, size) for size in shape)


def weight_header(shape: list[int]) -> bytes:
    """What precedes a float32 tensor in a weights file."""
    description = _tensor_description(shape)
    return bytes(16) + struct.pack("<i", len(description)) + description


def _pir_attribute(value: Any) -> Json:
    if isinstance(value, list):
        return {"#": "0.a_array", "D": list(map(_pir_attribute, value))}
    return {"#": _PIR_KINDS[type(value)], "D": value}


class PirProgram:
    """From the input x to the output y. Every value but a weight has the shape of x."""

    def __init__(self, shape: list[int]) -> None:
        self._ops: list[Json] = []
        self._count = 0
        self._type = self._tensor_type(shape)
        self.x = self.op("data", [], name="x")
        self._ops[0]["A"] += [
            {"N": "shape", "AT": {"#": "1.a_intarray", "D": shape}},
            {"N": "dtype", "AT": {"#": "1.a_dtype", "D": "float32"}},
        ]

    @staticmethod
    def _tensor_type(shape: list[int]) -> Json:
        return {"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, shape, "NCHW", [], 0]}

    def _result(self, value_type: Json) -> Json:
        self._count += 1
        return {"%": self._count, "TT": value_type}

    def _append(self, name: str, operands: list[int], value_type: Json, attributes: Json) -> int:
        listed = [{"N": key, "AT": _pir_attribute(value)} for key, value in attributes.items()]
        inputs = [{"%": operand} for operand in operands]
        self._ops.append({"#": name, "A": listed, "I": inputs, "O": [self._result(value_type)]})
        return self._count

    def op(self, kind: str, operands: list[int], **attributes: Any) -> int:
        return self._append(f"1.{kind}", operands, self._type, attributes)

    def weight(self, name: str, shape: list[int]) -> int:
        result = self._result(self._tensor_type(shape))
        self._ops.append({"#": "p", "A": [0, 1, 1, name], "O": result, "OA": [1, 0, 1]})
        return self._count

    def leaky_relu(self, x: int, slope: float) -> int:
        return self.op("leaky_relu", [x], negative_slope=slope)

    def sum(self, terms: list[int]) -> int:
        vector_type = {"#": "0.t_vec", "D": [self._type] * len(terms)}
        return self.op("add_n", [self._append("0.combine", terms, vector_type, {})])

    def finish(self, y: int) -> bytes:
        self.op("fetch", [y], name="y", col=0)
        blocks = [{"#": "block_0", "args": [], "ops": self._ops}]
        header = {"magic": "pir", "trainable": True, "version": 1}
        program = {"regions": [{"#": "region_0", "blocks": blocks}]}
        return json.dumps({"base_code": header, "program": program}, separators=(",", ":")).encode()


class LegacyProgram:
    """The same as a legacy program, where a value is a variable's name."""

    def __init__(self, shape: list[int]) -> None:
        self._variables: list[bytes] = []
        self._ops: list[bytes] = []
        self._type = _field(1, _LOD_TENSOR) + _field(3, _field(1, _tensor_description(shape)))
        self.x = self._op("feed", ["feed"], "x", col=0)

    def _op(self, kind: str, inputs: list[str], output: str = "", **attributes: float) -> str:
        output = output or f"{kind}_{len(self._ops)}.tmp_0"
        if kind != "fetch":
            self._variables.append(_field(3, _field(1, output) + _field(2, self._type)))
        op = _field(1, _field(1, "X") + b"".join(_field(2, name) for name in inputs))
        op += _field(2, _field(1, "Out") + _field(2, output)) + _field(3, kind)
        for name, value in attributes.items():
            is_float = isinstance(value, float)
            op += _field(
                4, _field(1, name) + _field(2, int(is_float)) + _field(3 + is_float, value)
            )
        self._ops.append(_field(4, op))
        return output

    def leaky_relu(self, x: str, slope: float) -> str:
        return self._op("leaky_relu", [x], alpha=slope)

    def sum(self, terms: list[str]) -> str:
        return self._op("sum", terms)

    def finish(self, y: str) -> bytes:
        self._op("fetch", [y], "fetch", col=0)
        return _field(1, b"".join([_field(1, 0), _field(2, 0), *self._variables, *self._ops]))
