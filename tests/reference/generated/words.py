"""Calls that a step cannot spell in one expression, the same in eager mode and in both dialects."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from paddle.static.nn import cond, while_loop
from table import append, made

import paddle

__all__ = [
    "aliased_by_branch",
    "aliased_by_loop",
    "buffered",
    "fake_quantized",
    "hard_nms",
    "recurrent",
    "set_row",
    "written_in_branch",
    "written_in_loop",
]

Write = Callable[[Any], Any]


class _Seeded(paddle.nn.initializer.Initializer):
    """Gives a layer the same weights each time that it is made."""

    def __init__(self) -> None:
        super().__init__()
        self.random = np.random.RandomState(0)

    def forward(self, weight: Any, block: Any = None) -> Any:
        values = self.random.uniform(-0.5, 0.5, weight.shape).astype("float32")
        return paddle.nn.initializer.Assign(values)(weight, block)


def recurrent(kind: Any, x: Any, sizes: list[int], lengths: Any, **settings: Any) -> list[Any]:
    """The sequence of outputs, and then the last states."""
    seeded = _Seeded()
    slots = [f"{part}_{source}_attr" for part in ("weight", "bias") for source in ("ih", "hh")]
    weights = {slot: paddle.ParamAttr(initializer=seeded) for slot in slots}
    layer = made(kind, *sizes, **settings, **weights)
    return paddle.utils.flatten(layer(x, sequence_length=lengths))


class _WithBuffers(paddle.nn.Layer):
    """Reorders and scales the last axis by tensors that are members, but not parameters."""

    def __init__(self, size: int, dtype: str, is_saved: bool) -> None:
        super().__init__()
        random = np.random.RandomState(size)
        arrays = {
            "order": random.permutation(size),
            "scale": random.randint(-3, 4, size).astype(dtype),
        }
        for name, array in arrays.items():
            if paddle.in_dynamic_mode():
                self.register_buffer(name, paddle.to_tensor(array), persistable=is_saved)
            else:
                setattr(self, name, paddle.to_tensor(array))

    def forward(self, x: Any) -> Any:
        return paddle.index_select(x, self.order, -1) * self.scale


def buffered(x: Any, size: int, dtype: str, is_saved: bool) -> Any:
    return made(_WithBuffers, size, dtype, is_saved)(x)


def set_row(x: Any, row: int, values: Any) -> Any:
    """`x[row] = values`, which a static graph spells as a call."""
    if not paddle.in_dynamic_mode():
        return paddle.static.setitem(x, row, values)
    x[row] = values
    return x


def written_in_branch(x: Any, condition: Any, write: Write) -> Any:
    """One side of a branch overwrites a tensor from outside it."""
    outer = x.clone()
    side = cond(condition, lambda: write(outer) + x, x.clone)
    return outer - side * 2


def written_in_loop(x: Any, trips: Any, write: Write) -> Any:
    """A loop overwrites a tensor from outside it, which it does not carry."""
    outer = x.clone()

    def body(trip: Any, total: Any) -> list[Any]:
        return [trip + 1, total + write(outer)]

    start = [paddle.full([], 0, "int64"), x.clone()]
    return while_loop(lambda trip, _: trip < trips, body, start)[1] - outer * 2


def aliased_by_branch(x: Any, condition: Any, write: Write, reads_other_name: bool) -> Any:
    """One side of a branch passes a tensor on, which is then overwritten under its new name."""
    first = x.clone()
    second = write(cond(condition, lambda: first, lambda: x * 3))
    return second - (first if reads_other_name else x) * 2


def aliased_by_loop(x: Any, trips: Any, write: Write, reads_other_name: bool) -> Any:
    """A loop overwrites the tensor that it carries."""
    first = x.clone()
    start = [paddle.full([], 0, "int64"), first]
    second = while_loop(lambda i, _: i < trips, lambda i, s: [i + 1, write(s)], start)[1]
    return second - (first if reads_other_name else x) * 2


def hard_nms(boxes: Any, scores: Any, **settings: Any) -> Any:
    """`settings` are in the order of the operator's arguments."""
    if paddle.framework.in_dynamic_or_pir_mode():
        return paddle._C_ops.multiclass_nms3(boxes, scores, None, *settings.values())[0]
    out = {"Out": None, "Index": "int32", "NmsRoisNum": "int32"}
    rows = append("multiclass_nms3", BBoxes=boxes, Scores=scores, out=out, **settings)[0]
    rows.desc.set_shape([-1, 6])
    return rows


def fake_quantized(x: Any, scale: Any, bits: int, round_type: int) -> Any:
    name = "fake_quantize_dequantize_moving_average_abs_max"
    if paddle.in_dynamic_mode():  # Paddle 2 has no such call, and here only sizes and noise matter.
        step = scale.reshape([]) / (2 ** (bits - 1) - 1)
        return (
            paddle.round(
                x.clip(-scale.item() - step.item() * (1 - round_type), scale.item()) / step
            )
            * step
        )
    if paddle.framework.in_pir_mode():
        return getattr(paddle._C_ops, name)(x, scale, None, None, 0.9, bits, True, round_type)[0]
    result = append(name, X=x, InScale=scale, is_test=True, bit_length=bits, round_type=round_type)
    result.desc.set_shape(x.shape)
    return result
