"""Quantising to the levels of float8."""

import numpy as np
from table import T, V, case, weight

import paddle


def linear(operator, x, scale, top, axis=-1, round_type=0):
    call = getattr(paddle._C_ops, operator)
    return call(x, scale, scale, scale, scale, axis, 8, -top, top, round_type, True, False)[0]


for name, top in {"e4m3": 448, "e5m2": 57344}.items():
    # Levels, the ties between them, numbers below the normal ones, and some past the largest.
    edges = np.outer([1, 1.0625, 1.125, 1.1875, 1.375, 1.97], 2.0 ** np.arange(-19, 18, 3))
    case(
        f"{name}/levels",
        lambda x, s, top=top: linear("quantize_linear", x, s, top) * 1024,
        x=V(np.stack([edges, -edges]).astype("float32")),
        s=weight(V([float(top)])),
        only="pir",
    )
    case(
        f"{name}/per_channel",
        lambda x, s, top=top: linear("quantize_linear", x, s, top, axis=1),
        x=T([-1, 3, 4]),
        s=weight(V([0.5, 2.0, 3.0])),
        only="pir",
    )
    case(
        f"{name}/round_trip",
        lambda x, s, top=top: linear(
            "dequantize_linear", linear("quantize_linear", x, s, top), s, top
        ),
        computed_by=lambda x, s, top=top: linear("quantize_linear", x, s, top) / top * s,
        x=T([-1, 8]),
        s=weight(V([1.5])),
        only="pir",
        warns="follows-layer",
    )
case(
    "e4m3/whole_numbers_by_round_type",
    lambda x, s: linear("quantize_linear", x, s, 448, round_type=1),
    x=T([2, 8]),
    s=weight(V([1.5])),
    only="pir",
)
