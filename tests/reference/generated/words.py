"""Calls that a step cannot spell in one expression, the same in eager mode and in both dialects."""

from __future__ import annotations

from typing import Any

import numpy as np
from table import append

import paddle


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
    layer = kind(
        *sizes, **settings, **{slot: paddle.ParamAttr(initializer=seeded) for slot in slots}
    )
    layer.eval()
    return paddle.utils.flatten(layer(x, sequence_length=lengths))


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
