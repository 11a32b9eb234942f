"""One row of each kind, as a model for the other tables and as fixtures for other tests."""

import paddle.nn.functional as F
from table import T, V, append, case, const, legacy, made, pir, weight

import paddle

case("relu", lambda x: F.relu(x), x=T([-1, 3]))
case("add/weight", lambda x, w: x + w, x=T([-1, 3], "int64"), w=weight(T([3], "int64")))
case("add/constant", lambda x, c: x + c, x=T([2]), c=const(V([0.5, -1.5])))
case("add/0-D", lambda x, y: x + y, x=T([]), y=V(1.0, float("inf")))
case("concat/empty", lambda xs: paddle.concat(xs), xs=[T([(0, 2), 3]), T([1, 3])])
case(
    "cast/half", lambda x, y: [x.cast("float32"), y.cast("float16")], x=T([3], "float16"), y=T([3])
)
case(
    "cast/bfloat16",
    lambda x, w: [x.cast("float32"), w.cast("bfloat16")],
    x=T([3], "bfloat16"),
    w=T([3]),
)
case("uniform", lambda: paddle.uniform([4000], min=1, max=3), random=True)


def conv_and_norm(x):
    layers = made(lambda: paddle.nn.Sequential(paddle.nn.Conv2D(2, 3, 3), paddle.nn.BatchNorm2D(3)))
    return layers(x)


case("conv_and_norm", conv_and_norm, x=T([-1, 2, 4, 4]), nodes={"Conv": 1, "BatchNormalization": 0})


def double_until(x, w):
    while x.sum() < 20:
        x = x * 2 + w
    return x


case("while", double_until, x=V([1.0, 2.0], [30.0, 1.0]), w=weight(V([0.5, 1.0])), to_static=True)

legacy("leaky_relu/default_alpha", "leaky_relu", X=T([2, 3]))
legacy("top_k", "top_k", X=T([2, 5]), k=2, out={"Out": "float32", "Indices": "int64"})
legacy("sequence_pool", "sequence_pool", X=T([-1, 3], lod=True), pooltype="SUM")
case(
    "two_operators",
    lambda x: append("scale", X=append("relu", X=x), scale=2.0),
    x=T([3]),
    only="legacy",
)

case(
    "computed_by",
    lambda x: paddle.flip(x, [0]),
    x=T([3]),
    computed_by=lambda x: paddle.stack([x[2], x[1], x[0]]),
)
pir("flip", "flip", T([2, -1]), [-1])
case(
    "linear",
    lambda x, w, b: F.linear(x, w, b),
    x=T([-1, 3]),
    w=weight(T([3, 2])),
    b=weight(T([2])),
    only=["legacy-3.2", "pir-3.3"],
)
case("svd", lambda x: paddle.linalg.svd(x)[1], x=T([3, 3]), refuses=("unsupported-operator", "svd"))
