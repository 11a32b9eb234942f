"""Each rewrite of the simplifier, where it fires and where it must not."""

import math

import paddle.nn.functional as F
from table import T, V, case, const, weight

import paddle

IMAGE = T([-1, 4, 5, 6])


def filters(*shape):
    return weight(T(list(shape or (6, 4, 3, 3))))


def norm(x, **layout):
    layer = paddle.nn.BatchNorm(x.shape[-1 if layout else 1], is_test=True, **layout)
    layer.eval()
    return layer(x)


def both(value, then):
    """Keeps the value as an output too, so that nothing may be folded into its layer."""
    return [value, then(value)]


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
case("affine_into/norm", lambda x, c: norm(x) * c + c, x=IMAGE, c=filters(4, 1, 1), nodes={"*": 1})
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

# Nodes that change nothing

case(
    "needless/identities",
    lambda x, ones: F.relu(paddle.assign(x) * ones + 0).cast("float32"),
    x=IMAGE,
    ones=weight(V([1.0] * 6)),
    nodes={"*": 1},
)
case(
    "needless/ones_that_broaden",
    lambda x, ones: x * ones,
    x=T([2, 1]),
    ones=weight(V([1.0] * 3)),
    nodes={"Mul": 1},
)
case("needless/dead", lambda x: [F.sigmoid(x), F.relu(x)][1], x=IMAGE, nodes={"*": 1})
case("needless/double_negation", lambda x: (~~x).cast("int32"), x=T([5], "bool"), nodes={"Not": 0})
case(
    "constants/folded",
    lambda x, c: x + paddle.sqrt(c.abs()).t() / 2,
    x=T([-1, 3, 2]),
    c=const(T([2, 3])),
    nodes={"*": 1},
)
case(
    "casts/widened_and_back",
    lambda x: F.relu(x.cast("float64").cast("float32")),
    x=T([5]),
    nodes={"Cast": 0},
)
case("casts/truncated", lambda x: x.cast("int32").cast("float32"), x=T([5]), nodes={"Cast": 2})
case(
    "casts/rounded",
    lambda x: x.cast("float32").cast("int32"),
    x=V([2**24 + 1], "int32"),
    nodes={"Cast": 2},
)
case(
    "casts/unsigned",
    lambda x: x.cast("uint8").cast("int32"),
    x=V([-3, 4], "int16"),
    nodes={"Cast": 2},
)
case("scalings/exact", lambda x: x * 0.5 * 3, x=T([5]), nodes={"Mul": 1})
case(
    "scalings/rounded_twice",
    lambda x: paddle.floor(x * 0.1 * 30),
    x=V([1.0, 3.0, 7.0, 9.0, 13.0]),
    nodes={"Mul": 2},
)

# Chains that move elements

case(
    "reshapes/chain",
    lambda x: x.flatten(2).unsqueeze(1).reshape([0, 12, 10]),
    x=IMAGE,
    nodes={"*": 1},
)
case(
    "reshapes/there_and_back",
    lambda x: F.relu(x.unsqueeze([0, 2]).squeeze([0, 2])),
    x=T([-1, -1]),
    nodes={"*": 1},
)
case(
    "reshapes/zero_means_the_middle",
    lambda x: x.reshape([-1, 20, 6]).reshape([0, 0, 2, 3]),
    x=IMAGE,
    nodes={"*": 1},
)
case(
    "reshapes/two_open_sizes",
    lambda x: x.unsqueeze(0).reshape([0, 0, 0, 2, 3]),
    x=T([-1, -1, 6]),
    nodes={"Reshape": 1, "Unsqueeze": 1},
)
case(
    "reshapes/output",
    lambda x: both(x.reshape([0, 20, 6]), lambda y: y.reshape([0, 120])),
    x=IMAGE,
    nodes={"*": 2},
)
case(
    "reshapes/open_axis_is_checked",
    lambda x: F.relu(x.squeeze(0).unsqueeze(1)),
    x=T([(1, 1), -1]),
    only="pir",
    nodes={"Squeeze": 1, "Unsqueeze": 1},
)
case(
    "transposes/chain",
    lambda x: x.transpose([0, 2, 3, 1]).transpose([1, 0, 2, 3]),
    x=IMAGE,
    nodes={"*": 1},
)
case(
    "transposes/across_arithmetic",
    lambda x, c: F.relu(x.transpose([0, 2, 3, 1]) + c).transpose([0, 3, 1, 2]),
    x=IMAGE,
    c=filters(6, 4),
    nodes={"Transpose": 0},
)
case(
    "transposes/output",
    lambda x: both(x.t(), lambda y: F.relu(y).t()),
    x=T([2, 3]),
    nodes={"Transpose": 2},
)
case(
    "transposes/other_orders",
    lambda x, y: x.transpose([1, 2, 0]) + y.transpose([2, 0, 1]),
    x=T([3, 3, 3]),
    y=T([3, 3, 3]),
    nodes={"Transpose": 2},
)
case("slices/other_axes", lambda x: x[:, 1:3][:, :, :, ::2], x=IMAGE, nodes={"Slice": 1})
case("slices/same_axis", lambda x: x[:, 1:][:, 1:], x=IMAGE, nodes={"Slice": 2})
case(
    "concats/nested",
    lambda x, y: paddle.concat([paddle.concat([x, y], 1), x], 1),
    x=T([2, 3]),
    y=T([2, 3]),
    nodes={"*": 1},
)
case(
    "concats/other_axis",
    lambda x, y: paddle.concat([paddle.concat([x, x], 0), y], 1),
    x=T([2, 3]),
    y=T([4, 3]),
    nodes={"Concat": 2},
)

# Arithmetic on sizes


def reshaped_by(x, like, sizes):
    return x.reshape(sizes(paddle.shape(like)))


case(
    "sizes/batch",
    lambda x: reshaped_by(x, x, lambda s: [s[0], s[1] * s[2], s[3]]),
    x=IMAGE,
    nodes={"*": 1},
)
case(
    "sizes/one_open",
    lambda x: reshaped_by(x, x, lambda s: [s[0], s[1], s[2] * s[3]]),
    x=T([-1, 4, -1, -1]),
    nodes={"*": 1},
)
case(
    "sizes/of_another_tensor",
    lambda x: reshaped_by(F.relu(x.flatten(2)), x, lambda s: [s[0], 2, 2, s[2], s[3]]),
    x=T([-1, 4, -1, -1]),
    nodes={"Shape": 1, "Gather": 1, "Concat": 1, "Cast": 0, "Unsqueeze": 0},
)
case(
    "sizes/static",
    lambda x: reshaped_by(x, x, lambda s: [s[3], s[2], s[1] * s[0]]),
    x=T([2, 4, 5, 6]),
    nodes={"*": 1},
)
case("sizes/output", lambda x: paddle.shape(x)[1:] * 2, x=T([-1, -1, 3]), nodes={"Shape": 1})
case(
    "sizes/may_be_empty",
    lambda x: (lambda rows: rows.reshape([paddle.shape(rows)[0], 1, 1]).cast("float32"))(
        paddle.nonzero(x > 0)
    ),
    x=V([1.0, -1.0, 2.0], [-1.0, -2.0]),
)

# Common subexpressions

case(
    "shared/same",
    lambda x: F.sigmoid(x * 3) + F.sigmoid(x * 3),
    x=IMAGE,
    nodes={"Mul": 1, "Sigmoid": 1},
)
case(
    "shared/both_outputs",
    lambda x: [F.relu(x), F.relu(x)],
    x=IMAGE,
    nodes={"Relu": 1, "Identity": 1},
)
case(
    "shared/other_attribute",
    lambda x: F.softmax(x, 1) + F.softmax(x, 2),
    x=IMAGE,
    nodes={"Softmax": 2},
)
case(
    "shared/never_random",
    lambda x: x + paddle.rand([4000]) - paddle.rand([4000]),
    x=V([0.0]),
    random=True,
)
case(
    "shared/not_across_branches",
    lambda x, c: paddle.static.nn.cond(c, lambda: F.sigmoid(x) + 1, lambda: F.sigmoid(x) * 2),
    x=T([-1, 3]),
    c=V([True], [False]),
    nodes={"Sigmoid": 2},
)

# Operators that a model spells out


def layer_norm(x, axis=-1):
    centred = x - x.mean(axis, keepdim=True)
    return centred / paddle.sqrt((centred**2).mean(axis, keepdim=True) + 1e-3)


def gelu(x, root=2**0.5):
    return 0.5 * x * (1 + paddle.erf(x / root))


def tanh_gelu(x):
    return 0.5 * x * (1 + paddle.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


case(
    "fused/layer_norm",
    lambda x, g, c: layer_norm(x) * g + c,
    x=IMAGE,
    g=filters(6),
    c=filters(6),
    nodes={"LayerNormalization": 1, "*": 1},
)
case(
    "fused/layer_norm_two_axes",
    lambda x: layer_norm(x, [2, 3]),
    x=IMAGE,
    nodes={"LayerNormalization": 1, "*": 1},
)
case("fused/gelu", gelu, x=IMAGE, nodes={20: {"Gelu": 1, "*": 1}, 17: {"Erf": 1, "*": 5}})
case(
    "fused/gelu_halved_last",
    lambda x: x * (1 + paddle.erf(x * 0.5**0.5)) * 0.5,
    x=IMAGE,
    nodes={20: {"Gelu": 1, "*": 1}},
)
case("fused/tanh_gelu", tanh_gelu, x=IMAGE, nodes={20: {"Gelu": 1, "*": 1}})
case(
    "fused/hard_swish",
    lambda x: x * F.relu6(x + 3) / 6,
    x=T([9], "float32", (-5, 5)),
    nodes={"HardSwish": 1, "*": 1},
)
case(
    "fused/hard_swish_of_ramp",
    lambda x: F.hardsigmoid(x) * x,
    x=T([9], "float32", (-5, 5)),
    nodes={"HardSwish": 1, "*": 1},
)
case("unfused/inner_axis", lambda x: layer_norm(x, 1), x=IMAGE, nodes={"LayerNormalization": 0})
case("unfused/other_root", lambda x: gelu(x, 1.4), x=IMAGE, nodes={20: {"Gelu": 0}})
case("unfused/other_slope", lambda x: F.hardsigmoid(x, 0.2) * x, x=IMAGE, nodes={"HardSwish": 0})
case(
    "unfused/other_operand",
    lambda x, y: y * F.relu6(x + 3) / 6,
    x=T([5]),
    y=T([5]),
    nodes={"HardSwish": 0},
)
case(
    "unfused/gate_is_output",
    lambda x: both(F.hardsigmoid(x), lambda gate: gate * x),
    x=IMAGE,
    nodes={"HardSwish": 0},
)


# Inside loops, and in half precision


def looped(x, w, c):
    def body(i, y):
        return i + 1, F.relu(F.conv2d(y, w, padding=1) * c + c)

    return paddle.static.nn.while_loop(lambda i, _: i < 3, body, [paddle.zeros([1], "int64"), x])[1]


LOOPED = {"x": IMAGE, "w": weight(T([4, 4, 3, 3], "float32", (-0.2, 0.2))), "c": filters(4, 1, 1)}
HALF = {"fp16": True}
case("in_a_loop/folded", looped, **LOOPED, nodes={"Conv": 1, "Mul": 0})
case("fp16/loop", looped, **LOOPED, options=HALF, nodes={"Conv": 1, "Cast": 2})
case(
    "fp16/network",
    lambda x, w, v: F.softmax(
        paddle.matmul(F.adaptive_avg_pool2d(F.hardswish(norm(F.conv2d(x, w))), 1).flatten(1), v) / 8
    ),
    x=IMAGE,
    w=filters(),
    v=filters(6, 3),
    options=HALF,
    nodes={"Cast": 2},
)
case(
    "fp16/exponential",
    lambda x, w: paddle.exp(F.sigmoid(F.conv2d(x, w))).sum() * 1e4,
    x=IMAGE,
    w=filters(),
    options=HALF,
)
case(
    "fp16/large_factor",
    lambda x, w: F.relu(F.conv2d(x, w)) * 1e5,
    x=IMAGE,
    w=filters(),
    options=HALF,
)
case(
    "fp16/coordinates",
    lambda x, w, size: F.sigmoid(paddle.matmul(x, w)) * size,
    x=T([2, 3]),
    w=filters(3, 2),
    size=V([[1e5, 3e5]]),
    options=HALF,
)
case(
    "fp16/weight_overflows",
    paddle.matmul,
    x=T([2, 2]),
    y=weight(V([[1.0, 7e4], [2.0, 3.0]])),
    options=HALF,
    warns="fp16-overflow",
    nodes={"Cast": 0},
)
case(
    "fp16/embedding",
    F.embedding,
    x=T([-1, 3], "int64", (0, 64)),
    weight=filters(65, 64),
    options=HALF,
    nodes={"Cast": 1},
    only="pir",
)
case(
    "fp16/sequence_first",
    lambda x, w: paddle.matmul(paddle.matmul(x, w).transpose([1, 0, 2]), w),
    x=T([-1, 3, 4]),
    w=filters(4, 4),
    options=HALF,
)
