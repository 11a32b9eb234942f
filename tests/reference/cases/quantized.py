"""Quantised models: the old fake operators and the linear ones."""

import numpy as np
import paddle.nn.functional as F
from table import T, V, append, case, legacy, pir, weight

import paddle

BOTH = ["Out", "OutScale"]
RANGE = weight(V([1.5]))
CHANNEL_RANGES = weight(V([0.5, 2.5, 1.0]))
ACTIVATION = T([-1, 3, 2])
FILTER = weight(T([3, 2, 2, 2]))
LEVELS = np.array([[-128, 5, 127], [0, -77, 31]])
MOVING = "fake_quantize_dequantize_moving_average_abs_max"
STANDARD = {"QuantizeLinear": 1, "DequantizeLinear": 1}
PLAIN = {"QuantizeLinear": 0, "DequantizeLinear": 0, "Round": 0, "Floor": 0}

for name in ["fake_quantize_abs_max", "fake_quantize_dequantize_abs_max"]:
    legacy(f"{name}/activation", name, X=ACTIVATION, out=BOTH, lowest=7)
    legacy(f"{name}/weight", name, X=FILTER, bit_length=4, round_type=0, out=BOTH)
    legacy(f"{name}/zeros", name, X=V([0.0, 0.0]))
    pir(f"{name}/pir", name, ACTIVATION, 8, 1)
legacy("halves/away", "fake_quantize_abs_max", X=weight(V([127.0, 0.5, 2.5, -1.5])))
legacy("halves/even", "fake_quantize_abs_max", X=weight(V([127.0, 0.5, 2.5, -1.5])), round_type=0)

for name in ["fake_channel_wise_quantize_abs_max", "fake_channel_wise_quantize_dequantize_abs_max"]:
    legacy(f"{name}/defaults", name, X=FILTER, out=BOTH, lowest=7)
    legacy(f"{name}/columns", name, X=weight(T([4, 3])), quant_axis=1, bit_length=16, out=BOTH)
    legacy(f"{name}/activation", name, X=ACTIVATION, quant_axis=1, round_type=0)
    legacy(f"{name}/dead_channel", name, X=weight(V([[0.0, 0.0], [1.0, -0.3]])))
pir("channel_wise/round_trip/pir", "fake_channel_wise_quantize_dequantize_abs_max", FILTER, 8, 1, 1)

for name in [MOVING, "fake_quantize_moving_average_abs_max", "fake_quantize_range_abs_max"]:
    for bits, round_type in [(8, None), (8, 0), (4, 1), (4, 0), (12, 1)]:
        legacy(
            f"{name}/{bits}/{round_type}",
            name,
            X=ACTIVATION,
            InScale=RANGE,
            is_test=True,
            bit_length=bits,
            round_type=round_type,
            lowest=7,
        )
legacy("moving/run_time_range", MOVING, X=ACTIVATION, InScale=V([1.5], [0.7]), is_test=True)
legacy("moving/zero_range", MOVING, X=ACTIVATION, InScale=weight(V([0.0])), is_test=True)
legacy(
    "moving/state",
    MOVING,
    X=ACTIVATION,
    InScale=RANGE,
    InAccum=RANGE,
    InState=RANGE,
    moving_rate=0.5,
    is_test=True,
    nodes=STANDARD,
)
pir("moving/pir", MOVING, ACTIVATION, RANGE, None, None, 0.9, 8, True, 1, out=[0], nodes=STANDARD)
legacy("observer", "moving_average_abs_max_scale", X=ACTIVATION, is_test=True)

legacy(
    "fake_dequantize/activation",
    "fake_dequantize_max_abs",
    X=ACTIVATION,
    Scale=RANGE,
    max_range=127.0,
)
legacy(
    "fake_dequantize/weight",
    "fake_dequantize_max_abs",
    X=weight(V(LEVELS.astype("float32"))),
    Scale=RANGE,
    max_range=127.0,
    nodes={"DequantizeLinear": 1},
)
legacy("fake_dequantize/fractions", "fake_dequantize_max_abs", X=FILTER, Scale=RANGE, max_range=7.0)
pir("fake_dequantize/pir", "fake_dequantize_max_abs", ACTIVATION, RANGE, 127.0)
CHANNEL_WISE = "fake_channel_wise_dequantize_max_abs"
legacy("channel_dequantize/defaults", CHANNEL_WISE, X=T([3, 2]), Scales=[CHANNEL_RANGES])
legacy(
    "channel_dequantize/columns",
    CHANNEL_WISE,
    X=T([2, 3]),
    Scales=[CHANNEL_RANGES],
    quant_axis=1,
    quant_bits=[4],
)
legacy(
    "channel_dequantize/two",
    CHANNEL_WISE,
    X=T([-1, 2, 3], "float32", (-9000, 9000)),
    Scales=[CHANNEL_RANGES, RANGE],
    quant_bits=[8, 6],
    x_num_col_dims=2,
)
pir("channel_dequantize/pir", CHANNEL_WISE, T([2, 3]), [CHANNEL_RANGES], [8], 1, 1)


def linear(name, x, scale, **attributes):
    zero_point = paddle.zeros(scale.shape)
    if not paddle.framework.in_pir_mode():
        return append(
            name, X=x, Scale=scale, ZeroPoint=zero_point, out={"Y": "float32"}, **attributes
        )
    given = {"quant_axis": 0, "bit_length": 8, "round_type": 0, "only_observer": False} | attributes
    axis, bits, round_type, observes = given.values()
    top = 2 ** (bits - 1) - 1
    settings = (axis, bits, -top - 1, top, round_type, True, observes)
    return getattr(paddle._C_ops, name)(x, scale, zero_point, scale, scale, *settings)[0]


def dequantized(x, scale, **attributes):
    return linear("dequantize_linear", x, scale, **attributes)


def scaled(x, scale, quant_axis=0, bit_length=8, only_observer=False, round_type=0):
    """What dequantize_linear means. In a PIR program, Paddle 3.2 runs quantize_linear's kernel."""
    trailing = [1] * (x.ndim - 1 - quant_axis) if quant_axis >= 0 else []
    return x if only_observer else x * scale.reshape([-1, *trailing]) / (2 ** (bit_length - 1) - 1)


def linear_case(name, build, **row):
    """`build` takes the function that dequantises, and then the inputs."""

    def real(**inputs):
        return build(dequantized, **inputs)

    def meant(**inputs):
        return build(scaled, **inputs)

    case(name, real, only=["legacy", "legacy-3.2"], **row)
    case(f"{name}/pir", real, only="pir", computed_by=meant, **row)


def round_trip(dequantize, x, scale, **attributes):
    return dequantize(linear("quantize_linear", x, scale, **attributes), scale, **attributes)


LINEAR = {
    "tensor": ({"quant_axis": -1}, ACTIVATION, RANGE),
    "symmetric": ({"quant_axis": -1, "round_type": 1}, ACTIVATION, RANGE),
    "4_bits": ({"quant_axis": -1, "bit_length": 4}, ACTIVATION, RANGE),
    "observer": ({"quant_axis": -1, "only_observer": True}, ACTIVATION, RANGE),
    "channels": ({"quant_axis": 1}, ACTIVATION, CHANNEL_RANGES),
    "weight": ({}, FILTER, CHANNEL_RANGES),
}
for name, (attributes, x, scale) in LINEAR.items():
    case(
        f"quantize_linear/{name}",
        lambda x, scale, a=attributes: linear("quantize_linear", x, scale, **a),
        x=x,
        scale=scale,
    )
    linear_case(
        f"linear/{name}",
        lambda dequantize, x, scale, a=attributes: round_trip(dequantize, x, scale, **a),
        x=x,
        scale=scale,
        lowest=7,
    )
linear_case(
    "linear/nodes",
    lambda dequantize, x, s: round_trip(dequantize, x, s, quant_axis=-1),
    x=ACTIVATION,
    s=RANGE,
    nodes=STANDARD | {"*": 2},
)
for dtype in ["int8", "float32"]:
    case(
        f"linear/saved_levels/{dtype}",
        lambda x, w, s: x @ dequantized(w, s, quant_axis=1),
        x=T([-1, 2]),
        w=weight(V(LEVELS.astype(dtype))),
        s=CHANNEL_RANGES,
        nodes={opset: {"DequantizeLinear": 0, "Cast": 1} for opset in (7, 13)},
        only="legacy",
    )
linear_case(
    "linear/weight_only",
    lambda dequantize, x, y, w, s, bias: [
        F.linear(a, dequantize(w, s, quant_axis=-1), bias) for a in (x, y)
    ],
    x=T([-1, 2]),
    y=T([-1, 2, 2]),
    w=weight(V(LEVELS.astype("float32"))),
    s=RANGE,
    bias=weight(T([3])),
)


def quantized_weight(w, per_channel):
    kind = "fake_channel_wise_quantize" if per_channel else "fake_quantize"
    return append(f"{kind}_dequantize_abs_max", X=w)


def slim_conv(x, w, scale, per_channel):
    x = append(MOVING, X=x, InScale=scale, is_test=True)
    return F.conv2d(x, quantized_weight(w, per_channel))


def frozen_conv(x, w, scale, ranges, per_channel):
    """As Paddle 1 saves it: the convolution works on levels."""
    x = append("fake_quantize_moving_average_abs_max", X=x, InScale=scale, is_test=True)
    sums = F.conv2d(x, w)
    if per_channel:
        return append(CHANNEL_WISE, X=sums, Scales=[ranges, scale], quant_bits=[8, 8])
    return append(
        "fake_dequantize_max_abs", X=sums, Scale=ranges[:1] * scale, max_range=127.0 * 127
    )


IMAGE = T([-1, 2, 3, 3])
# Its result is not rounded, so it computes in floats, and a Cast and a Mul unpack its weight.
AROUND_CONV = {"QuantizeLinear": 1, "DequantizeLinear": 1, "Conv": 1, "Cast": 1, "Mul": 1}
for per_channel in (False, True):
    case(
        f"conv/slim/{per_channel}",
        lambda x, w, s, per_channel=per_channel: slim_conv(x, w, s, per_channel),
        x=IMAGE,
        w=FILTER,
        s=RANGE,
        only="legacy",
        nodes=AROUND_CONV,
        lowest=7,
    )
    case(
        f"conv/frozen/{per_channel}",
        lambda x, w, s, r, per_channel=per_channel: frozen_conv(x, w, s, r, per_channel),
        x=IMAGE,
        w=weight(V(LEVELS.astype("float32").reshape(3, 2, 1, 1))),
        s=RANGE,
        r=CHANNEL_RANGES,
        only="legacy",
        nodes=AROUND_CONV,
        lowest=7,
    )

# Levels near the ends of both grids, whose products overflow 16 bits in pairs.
STRONG = {"x": V(np.full((2, 64, 2, 2), 1.42, "float32")), "s": RANGE, "only": "legacy"}


def strong_weight(*shape):
    return weight(T(list(shape), "float32", (0.9, 1)))


def quantized(x, scale):
    return append(MOVING, X=x, InScale=scale, is_test=True, round_type=0)


def strong_product(x, w, s, flatten_first):
    flat = lambda y: y.reshape([2, 256])  # noqa: E731
    x = quantized(flat(x), s) if flatten_first else flat(quantized(x, s))
    return x @ quantized_weight(w, False)


for first in (True, False):
    case(
        f"saturation/matmul/{first}",
        lambda x, w, s, first=first: strong_product(x, w, s, first),
        w=strong_weight(256, 3),
        **STRONG,
    )
case(
    "saturation/linear",
    lambda x, w, s, bias: strong_product(x, w, s, True) + bias,
    w=strong_weight(256, 3),
    bias=weight(T([3])),
    **STRONG,
)
case(
    "saturation/large_weight",
    lambda x, w, s: strong_product(x, w, s, True),
    w=weight(V(np.ones((256, 17), "float32"))),
    **STRONG,
)
case(
    "saturation/conv",
    lambda x, w, s: quantized(F.conv2d(quantized(x, s), quantized_weight(w, True)), 320 * s),
    w=strong_weight(3, 64, 2, 2),
    **STRONG,
)


def strong_square(x, s):
    """The second operand's quantiser has another reader, so the runtime leaves it signed."""
    x = x.reshape([2, 256])
    y = quantized(x.T, s)
    return quantized(x, s) @ y, y + 1


case("saturation/activations", strong_square, **STRONG)

case(
    "twice",
    lambda x, s, t: quantized(quantized(x, s), t),
    x=ACTIVATION,
    s=RANGE,
    t=weight(V([2.3])),
    only="legacy",
)
case(
    "reshaped/opset_21",
    lambda x, s: quantized(x, s).reshape([-1]) + 1,
    x=ACTIVATION,
    s=RANGE,
    only="legacy",
    options={"opset": 21},
)

# A float model keeps the rounded weights and the saturation, but does not round activations.
case(
    "dequantize/slim",
    lambda x, w, s: slim_conv(x, w, s, True),
    x=IMAGE,
    w=FILTER,
    s=RANGE,
    only="legacy",
    computed_by=lambda x, w, s: F.conv2d(paddle.clip(x, -s, s), quantized_weight(w, True)),
    options={"dequantize": True},
    nodes=PLAIN | {"*": 2},
)
case(
    "dequantize/linear",
    lambda x, s: round_trip(dequantized, x, s, quant_axis=-1),
    x=ACTIVATION,
    s=RANGE,
    computed_by=lambda x, s: paddle.clip(x, -s * 128 / 127, s),
    options={"dequantize": True},
    nodes=PLAIN | {"*": 1},
)
case(
    "conv/fp16",
    lambda x, w, s: slim_conv(x, w, s, True),
    x=IMAGE,
    w=FILTER,
    s=RANGE,
    only="legacy",
    options={"fp16": True},
)
case(
    "dequantize/fp16",
    lambda x, w, s: 0.5 * slim_conv(x, w, s, True),
    x=T([1, 65, 1, 1], "float32", (-1, 1)),
    w=weight(V(np.ones((64, 65, 1, 1), "float32"))),
    s=RANGE,
    only="legacy",
    computed_by=lambda x, w, s: 0.5 * F.conv2d(paddle.clip(x, -s, s), w),
    options={"dequantize": True, "fp16": True},
    nodes={"Cast": 2, "Mul": 0},
)
case(
    "large_weight",
    lambda x, w: x @ append("fake_channel_wise_quantize_dequantize_abs_max", X=w, quant_axis=1),
    x=T([1, 1500]),
    w=weight(T([1500, 3], "float32", (-0.1, 0.1))),
    only="legacy",
    nodes={"Cast": 1, "ReduceMax": 0, "Mul": 1},
)
