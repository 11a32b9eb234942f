"""What is merged into a convolution or a product, moved out of a loop, or given a faster form."""

import paddle.nn.functional as F
from cases._simplify import IMAGE, filters
from table import T, V, case, weight

import paddle


def small(*shape):
    return weight(T(list(shape), "float32", (-0.4, 0.4)))


def features(x, v):
    return F.hardswish(F.conv2d(x, v))


FEATURES = {"x": IMAGE, "v": small(8, 4, 1, 1)}

for name, shape, settings, nodes in [
    ("pointwise", [5, 8, 1, 1], {}, {"*": 3}),
    ("grouped", [4, 4, 3, 2], {"groups": 2}, {"*": 3}),
    ("padded", [8, 1, 3, 3], {"groups": 8, "padding": 1}, {"BatchNormalization": 1, "*": 4}),
    ("same", [2, 8, 3, 3], {"padding": "SAME", "stride": 2}, {"BatchNormalization": 1}),
]:
    case(
        f"affine_before/{name}",
        lambda x, v, w, s=settings: F.conv2d(features(x, v) * 1.3 + 0.4, w, **s),
        w=small(*shape),
        nodes=nodes,
        **FEATURES,
    )
case(
    "scale_before/padded",
    lambda x, v, w: F.conv2d(features(x, v) * -0.6, w, padding=1),
    w=small(2, 8, 3, 3),
    nodes={"*": 3},
    **FEATURES,
)


def branches(x, u, v, w, bias, **settings):
    square = F.conv2d(x, u, bias, padding=1, **settings)
    tall = F.conv2d(x, v, padding=[1, 0], **settings)
    return F.conv2d(x, w, bias, **settings) + (square + tall)


BRANCHES = {"u": small(4, 4, 3, 3), "v": small(4, 4, 3, 1), "w": small(4, 4, 1, 1)}
for stride in (1, 2):
    case(
        f"branches/stride_{stride}",
        lambda stride=stride, **inputs: branches(**inputs, stride=stride),
        x=IMAGE,
        bias=filters(4),
        nodes={"*": 1},
        **BRANCHES,
    )
for name, first, second, count in [
    ("off_centre", {"padding": 1}, {"padding": [1, 0, 0, 1]}, 1),
    ("beside", {"padding": [2, 0, 2, 0]}, {"padding": [0, 1, 0, 1]}, 2),
    ("dilated", {"padding": 2, "dilation": 2}, {"padding": [1, 0, 0, 1]}, 2),
]:
    case(
        f"branches/{name}",
        lambda x, u, v, a=first, b=second: F.conv2d(x, u, **a) + F.conv2d(x, v, **b),
        x=IMAGE,
        u=small(3, 4, 3, 3),
        v=small(3, 4, 2, 2),
        nodes={"Conv": count},
    )

for name, width, count in [("wide", 6, 1), ("bottleneck", 2, 2)]:
    case(
        f"linears/{name}",
        lambda x, v, a, w, b: F.linear(F.linear(x, v, a), w, b),
        x=T([-1, 6]),
        v=small(6, width),
        a=filters(width),
        w=small(width, 5),
        b=filters(5),
        nodes={"Gemm": count},
    )


def excited(x, v):
    y = features(x, v)
    return y + y * F.sigmoid(F.adaptive_avg_pool2d(y, 1))


case("residual_gate", excited, nodes={"Mul": 1, "Add": 1}, **FEATURES)
case(
    "vector_operand",
    lambda x, v, w: features(x, v) @ w,
    w=filters(6),
    nodes={"Squeeze": 1},
    **FEATURES,
)
for name, options, count in [("unnamed", {}, 1), ("named", {"target": "onnxruntime"}, 0)]:
    case(
        f"prelu/{name}",
        lambda x, v, w: F.prelu(F.conv2d(x, v), w),
        w=filters(8),
        options=options,
        nodes={"PRelu": count},
        **FEATURES,
    )
case(
    "prelu/one_slope",
    lambda x, v, w: F.prelu(F.conv2d(x, v), w),
    w=small(1),
    nodes={"LeakyRelu": 1, "*": 2},
    **FEATURES,
)
for name, window, settings, count in [
    ("padded", [5, 5], {"padding": 2}, 3),
    ("dilated", [3, 3], {"padding": [2, 1, 0, 3], "dilation": 2, "stride": [1, 2]}, 3),
    ("same", [3, 4], {"padding": "SAME", "stride": 2}, 3),
    ("small", [2, 2], {}, 2),
]:
    case(
        f"single_filter/{name}",
        lambda x, v, w, bias, s=settings: F.conv2d(features(x, v), w, bias, **s),
        w=small(1, 8, *window),
        bias=filters(1),
        nodes={"Conv": count},
        **FEATURES,
    )


def attend(x, w, bias, trips):
    def body(i, y):
        return i + 1, paddle.tanh(F.linear(x, w, bias) + y @ w)

    start = [paddle.zeros([1], "int64"), x]
    return paddle.static.nn.while_loop(lambda i, _: i < trips, body, start)[1]


case(
    "invariant",
    attend,
    x=T([-1, 3, 4]),
    w=small(4, 4),
    bias=filters(4),
    trips=V([3], [0]),
)
