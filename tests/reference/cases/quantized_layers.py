"""Quantised layers in the forms that ONNX Runtime runs as integers, or as floats."""

import numpy as np
import paddle.nn.functional as F
from table import T, V, append, case, weight

import paddle

IMAGE = T([-1, 4, 4, 4])


def rounded(x, limit, bits=8):
    return append(
        "fake_quantize_dequantize_moving_average_abs_max",
        X=x,
        InScale=paddle.assign(np.array([limit], "float32")),
        is_test=True,
        bit_length=bits,
    )


def levels(w, axis=0):
    return append("fake_channel_wise_quantize_dequantize_abs_max", X=w, quant_axis=axis)


def conv(x, w, norm=None):
    y = F.conv2d(x, levels(w), padding=w.shape[-1] // 2)
    return y if norm is None else F.batch_norm(y, *norm)


def filters(outputs=4, inputs=4, size=3):
    return weight(T([outputs, inputs, size, size], "float32", (-0.3, 0.3)))


def statistics(gains):
    """The mean, the variance, the scale and the bias."""
    variance = weight(T([len(gains)], "float32", (0.5, 2)))
    return [weight(T([len(gains)])), variance, weight(V(gains)), weight(T([len(gains)]))]


def row(name, build, nodes, **inputs):
    case(name, build, x=IMAGE, only="legacy", nodes=nodes, lowest=7, **inputs)


NORM = statistics([1.0, -0.7, 0.4, 1.3])
INTEGER = {"BatchNormalization": 0, "Cast": 0, "Relu": 0}

# The ranges are narrow, so that both ends of each grid are reached.
row(
    "integer/relu",
    lambda x, v, w, n: rounded(conv(rounded(F.relu(conv(rounded(x, 1.5), v, n)), 1.1), w), 0.9),
    INTEGER,
    v=filters(),
    w=filters(),
    n=NORM,
)
row(
    "integer/relu6/4_bits",
    lambda x, w, n: rounded(F.relu6(conv(rounded(x, 1.5, 4), w, n)), 7.3, 7),
    INTEGER,
    w=filters(),
    n=NORM,
)
row(
    "integer/strong",
    lambda x, w: rounded(conv(rounded(F.relu(x + 3), 1.5), w), 60),
    {"Cast": 0},
    w=weight(T([4, 4, 3, 3], "float32", (0.97, 1))),
)


def residual(x, v, w):
    """As Paddle 1 rounds it: before and after each activation and pool."""
    x = rounded(F.relu(rounded(conv(rounded(x, 1.5), v), 1.7)), 1.3)
    x = rounded(F.max_pool2d(x, 2), 1.21)
    return rounded(F.relu(rounded(rounded(conv(x, w), 0.83) + x, 1.57)), 1.57)


row("integer/residual", residual, INTEGER, v=filters(), w=filters())


def joined(x, u, v, w):
    x = rounded(x, 1.5)
    small = F.max_pool2d(F.relu(conv(x, u)), 2)
    both = paddle.concat([F.interpolate(small, scale_factor=2), conv(x, v), x], 1)
    return rounded(conv(rounded(both, 1.27), w), 2.1)


row("integer/carried", joined, INTEGER, u=filters(), v=filters(), w=filters(4, 12, 1))

FLOAT = {"BatchNormalization": 0, "Cast": 1, "Mul": 1}
row(
    "float/dead_channel",
    lambda x, w, n: rounded(conv(rounded(x, 1.5), w, n), 3),
    FLOAT,
    w=filters(),
    n=statistics([1.0, 0.0, 1e-9, 1.3]),
)
row(
    "float/hard_swish",
    lambda x, w, n: rounded(F.hardswish(conv(rounded(x, 1.5), w, n)), 2),
    FLOAT | {"Clip": 1},
    w=filters(),
    n=NORM,
)
row(
    "float/narrower_than_hard_swish",
    lambda x: rounded(F.hardswish(x), 0.3),
    {"Clip": 1},
)
row(
    "float/light_among_floats",
    lambda x, v, w: conv(rounded(F.relu(conv(rounded(x, 1.5), v)), 1.1), w),
    {"Cast": 2},
    v=filters(),
    w=filters(),
)
row(
    "float/two_readers",
    lambda x, w: [rounded(y := conv(rounded(x, 1.5), w), 1.1), y],
    FLOAT,
    w=filters(),
)
row(
    "float/skipped_layer",
    lambda x, w: [rounded(F.relu(F.conv2d(y := rounded(x, 1.5), w)), 1.1), y + 1],
    {"Cast": 0},
    w=filters(),
)
row(
    "float/transposed",
    lambda x, w, n: F.batch_norm(F.conv2d_transpose(rounded(x, 1.5), levels(w, 1)), *n),
    FLOAT,
    w=filters(),
    n=NORM,
)
row(
    "float/steps_by_input",
    lambda x, w, n: F.batch_norm(F.conv2d(rounded(x, 1.5), levels(w, 1)), *n),
    {"BatchNormalization": 1},
    w=filters(),
    n=NORM,
)


def wide_row(name, before, pattern, nodes, norm=True):
    """A pointwise layer with 256 channels, whose filters all repeat `pattern`."""
    w = np.resize(np.array(pattern, "float32"), [256, 256, 1, 1])
    case(
        name,
        lambda x, w, n: F.hardswish(conv(rounded(before(x * 3), 4.1), w, n if norm else None)),
        x=T([-1, 256, 1, 2]),
        w=weight(V(w)),
        n=statistics([1.0, -0.7, 0.4, 1.3] * 64),
        only="legacy",
        nodes=nodes,
    )


MILD = [0.1, 0.02, 0.05, 0.03, -0.1, 0.01, -0.06]
PRODUCT = {"Conv": 0, "MatMul": 1, "Cast": 0}
wide_row("pointwise/hard_swish", F.hardswish, MILD, PRODUCT)
wide_row("pointwise/relu/no_bias", F.relu, [0.1, 0.1, -0.1, -0.09, -0.02], PRODUCT, norm=False)
wide_row("pointwise/signed", lambda x: x, [0.1, -0.03, 0.02, -0.1, 0.0], PRODUCT)
wide_row("pointwise/rotated", F.hardswish, [0.1, 0.1, -0.03, 0.02], PRODUCT | {"Gather": 2})
wide_row("pointwise/saturating", F.hardswish, [0.1, 0.1, 0.099], {"MatMul": 0})
wide_row("pointwise/signed/saturating", lambda x: x, MILD, {"MatMul": 0})


def read_in_branch(x):
    y = rounded(x, 1.5).transpose([0, 2, 3, 1])
    return paddle.static.nn.cond(x.sum() > 0, lambda: y + 1, lambda: y * 2)


row("moved_into_branch", read_in_branch, {"If": 1})
