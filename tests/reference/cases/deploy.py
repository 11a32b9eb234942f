"""Forms of a node that are chosen for the sake of a runtime."""

from table import T, V, case, legacy, weight

import paddle

for name in ("argmax", "argmin"):
    for label, shape, axis, keepdim, squeezes in [
        ("rows", [2, 7], 1, False, 1),
        ("columns", [3, 1], 0, False, 1),
        ("kept_axis", [2, 7], -1, True, 0),
        ("dynamic", [-1, 7], 1, False, 0),
        ("image", [1, 3, 2, 2], 1, False, 0),
    ]:
        case(
            f"opencv/{name}/{label}",
            lambda x, name=name, how=(axis, keepdim): getattr(paddle, name)(x, *how),
            x=T(shape, distinct=True),
            nodes={"Squeeze": squeezes, "IsNaN": 1, "Where": 1, "*": 3 + squeezes},
        )

legacy(
    "opencv/levels_as_floats",
    "fake_quantize_moving_average_abs_max",
    X=T([2, 9]),
    InScale=weight(V([1.5])),
    is_test=True,
    nodes={"Round": 1, "QuantizeLinear": 0, "Cast": 0},
)

for name in ("squeeze", "squeeze_"):
    case(
        f"final_{name}/no_rows",
        lambda x, name=name: getattr(paddle, name)(x + 1, 0),
        x=T([(1, 1, 2), (0, 3, 3), 4]),
        warns="output-rank-varies",
        any_rank=True,
    )

case(
    "six_channels",
    lambda x, w: paddle.nn.functional.conv2d(x, w, padding=1),
    x=T([1, 6, 5, 5]),
    w=weight(T([4, 6, 3, 3])),
)
case(
    "pool_beyond_picture",
    lambda x: paddle.nn.functional.max_pool2d(x, 5, stride=1, padding=2),
    x=T([1, 2, 4, 4], "float32", (-3, 0)),
)


def global_context(x, v, w):
    y = paddle.nn.functional.relu(paddle.nn.functional.conv2d(x, v))
    context = paddle.nn.functional.conv2d(y.mean([2, 3], keepdim=True), w)
    return [y + context, paddle.nn.functional.conv2d(x, w) + context]


case(
    "global_context",
    global_context,
    x=T([1, 8, 3, 4]),
    v=weight(T([8, 8, 1, 1])),
    w=weight(T([8, 8, 1, 1])),
)

case(
    "fixed_query",
    lambda x, q: paddle.nn.functional.relu(
        paddle.nn.functional.softmax(q @ x.transpose([0, 1, 3, 2])) @ x
    ),
    x=T([1, 2, 5, 4]),
    q=weight(T([1, 2, 3, 4])),
)
case(
    "spline",
    lambda x, basis, inverse: basis @ (inverse @ x),
    x=T([1, 4, 2]),
    basis=weight(T([6, 4])),
    inverse=weight(T([4, 4])),
    options={"target": "rknn", "opset": 17},
    nodes={"MatMul": 1},
)
