"""What the simplifier folds into a layer's weights and attributes, and what it must not."""

import paddle.nn.functional as F
from cases._simplify import IMAGE, LOOPED, both, filters, looped, norm
from table import T, V, case, weight

import paddle


def twice(value, then):
    return then(value) + F.relu(value)


# Batch norms, scales and biases

LAYERS = {
    "conv": (lambda x, w: F.conv2d(x, w, padding=1), filters(), "Conv"),
    "depthwise": (lambda x, w: F.conv2d(x, w, groups=4), filters(8, 1, 3, 3), "Conv"),
    "transposed": (
        lambda x, w: F.conv2d_transpose(x, w, padding=2),
        filters(4, 6, 3, 3),
        "ConvTranspose",
    ),
    "transposed_groups": (
        lambda x, w: F.conv2d_transpose(x, w, groups=2),
        filters(4, 3, 2, 2),
        "ConvTranspose",
    ),
}
for name, (layer, w, node) in LAYERS.items():
    case(
        f"norm_into/{name}",
        lambda x, w, layer=layer: norm(layer(x, w)),
        x=IMAGE,
        w=w,
        nodes={node: 1, "*": 1},
    )
case(
    "norm_into/linear",
    lambda x, w, bias: norm(F.linear(x, w, bias)),
    x=T([-1, 4]),
    w=filters(4, 5),
    bias=filters(5),
    nodes={"Gemm": 1, "*": 1},
)
case(
    "norm_into/transposed_linear",
    lambda x, w, bias: (paddle.matmul(x, w, transpose_y=True) + bias) * bias,
    x=T([-1, 4]),
    w=filters(4, 4),
    bias=filters(4),
    nodes={"Gemm": 1, "*": 1},
)
case(
    "norm_into/large_weight",
    lambda x, w: norm(F.conv2d(x, w)),
    x=T([1, 23, 3, 3]),
    w=weight(T([21, 23, 3, 3], "float32", (-0.2, 0.2))),
    nodes={"*": 1},
    only="pir",
)
case(
    "norm_into/channels_last",
    lambda x, w: F.conv2d(
        F.relu(norm(F.conv2d(x, w, data_format="NHWC"), data_layout="NHWC")) * 2,
        w,
        data_format="NHWC",
    ),
    x=T([-1, 5, 6, 4]),
    w=filters(4, 4, 1, 1),
    nodes={"Transpose": 2, "BatchNormalization": 0},
)
case(
    "norm_stays/output",
    lambda x, w: both(F.conv2d(x, w), norm),
    x=IMAGE,
    w=filters(),
    nodes={"Conv": 1, "BatchNormalization": 1},
)
case(
    "norm_stays/second_reader",
    lambda x, w: twice(F.conv2d(x, w), norm),
    x=IMAGE,
    w=filters(),
    nodes={"Conv": 1, "BatchNormalization": 1},
)
case(
    "norm_stays/shared_weight",
    lambda x, w: [norm(F.conv2d(x, w)), F.conv2d(x, w, stride=2)],
    x=IMAGE,
    w=filters(),
    nodes={"Conv": 2, "BatchNormalization": 1},
)
case(
    "norm_stays/weight_is_input",
    lambda x, w: norm(F.conv2d(x, w)),
    x=IMAGE,
    w=T([6, 4, 3, 3]),
    nodes={"BatchNormalization": 1},
)
case(
    "norm_stays/other_axis",
    lambda x, w: norm(paddle.matmul(x, w)),
    x=T([-1, 4, 4]),
    w=filters(4, 4),
    nodes={"BatchNormalization": 1},
)
case(
    "affine_into/conv",
    lambda x, w, c, k: ((F.conv2d(x, w) + c) * k - c) / (c * c + 1) * 3 + 1,
    x=IMAGE,
    w=filters(),
    c=filters(1, 6, 1, 1),
    k=filters(1),
    nodes={"*": 1},
)
case(
    "affine_into/norm",
    lambda x, c: paddle.add(paddle.multiply(norm(x), c), c),
    x=IMAGE,
    c=filters(4, 1, 1),
    nodes={"*": 1},
)
case(
    "affine_into/matmul",
    lambda x, w: paddle.matmul(x, w) * 0.3,
    x=T([-1, 3, 4]),
    w=filters(4, 5),
    nodes={"*": 1},
)
case(
    "affine_stays/along_width",
    lambda x, w, c: F.conv2d(x, w, padding=1) + c,
    x=IMAGE,
    w=filters(),
    c=filters(6),
    nodes={"Add": 1},
)
case(
    "affine_stays/more_axes",
    lambda x, w, c: F.conv2d(x, w) * c,
    x=IMAGE,
    w=filters(),
    c=filters(1, 1, 6, 1, 1),
    nodes={"Mul": 1},
)
case(
    "affine_stays/broadens",
    lambda x, w, c: F.conv2d(x, w) + c,
    x=IMAGE,
    w=filters(1, 4, 3, 3),
    c=filters(3, 1, 1),
    nodes={"Add": 1},
)
case(
    "affine_stays/subtracted",
    lambda x, w, c: c - F.conv2d(x, w),
    x=IMAGE,
    w=filters(),
    c=filters(6, 1, 1),
    nodes={"Sub": 1},
)
case(
    "affine_stays/infinite",
    lambda x, w, c: F.conv2d(x, w) / c,
    x=IMAGE,
    w=filters(),
    c=weight(V([0.0])),
    nodes={"Div": 1},
)
case(
    "affine_stays/output",
    lambda x, w: both(F.conv2d(x, w), lambda y: y * 2),
    x=IMAGE,
    w=filters(),
    nodes={"Conv": 1, "Mul": 1},
)
case("in_a_loop/folded", looped, **LOOPED, nodes={"Conv": 1, "Mul": 0})

# Padding


def padded(x, w, pads=(1, 0, 2, 1), **how):
    return F.conv2d(F.pad(x, list(pads), **how), w, padding=[0, 1])


case("pad_into/conv", padded, x=IMAGE, w=filters(), nodes={"*": 1})
case(
    "pad_stays/value", lambda x, w: padded(x, w, value=1.0), x=IMAGE, w=filters(), nodes={"Pad": 1}
)
case(
    "pad_stays/reflect",
    lambda x, w: padded(x, w, mode="reflect"),
    x=IMAGE,
    w=filters(),
    nodes={"Pad": 1},
)
case(
    "pad_stays/channels",
    lambda x, w: padded(x, w, [0, 0, 1, 0, 1, 1, 1, 1]),
    x=IMAGE,
    w=filters(6, 5, 3, 3),
    nodes={"Pad": 1},
)
case(
    "pad_stays/output",
    lambda x, w: both(F.pad(x, [1, 1, 1, 1]), lambda y: F.conv2d(y, w)),
    x=IMAGE,
    w=filters(),
    nodes={"Pad": 1},
)
