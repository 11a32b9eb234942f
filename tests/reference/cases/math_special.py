"""Special functions, shifts, and statistics that count."""

import numpy as np
from table import T, V, case, pir

import paddle

INF, NAN = float("inf"), float("nan")
F = paddle.nn.functional

POSITIVE = [1e-20, 1e-4, 0.1, 0.5, 1, 1.4616, 2, 2.5, 7, 8.99, 30, 1e3, 1e6, 1e20]
NEGATIVE = [-1e-9, -0.01, -0.5, -0.99, -1.25, -2.5, -7.1, -20.75]
for dtype in ("float32", "float64"):
    points = V(POSITIVE + NEGATIVE, dtype=dtype)
    case(f"lgamma/{dtype}", paddle.lgamma, x=points)
    case(f"digamma/{dtype}", paddle.digamma, x=points)
    sizes = [0, 1e-20, 1e-3, 0.7, 3, 8, 15, 23.9, 24.1, 40, 80]
    for name in ("i0", "i0e", "i1", "i1e"):
        both_signs = V(sizes + [-size for size in sizes], dtype=dtype)
        case(f"{name}/{dtype}", getattr(paddle, name), x=both_signs)
case("lgamma/poles", paddle.lgamma, x=V([0.0, -1, -4, INF, -INF, NAN]))
case("lgamma/dynamic", paddle.lgamma, x=T([-1, 3], "float32", (0.1, 9)))
case("lgamma/0-D", paddle.lgamma, x=V(3.5))
case("gammaln", lambda x: paddle.gammaln(x), x=T([2, 3], "float32", (0.1, 9)), only="pir")
case("digamma/poles", paddle.digamma, x=V([0.0, -1, -4, INF, NAN]))
case("i0e/far", lambda x: [paddle.i0e(x), paddle.i1e(x)], x=V([200.0, -1e4, 1e30, INF, NAN]))
for n in (1, 2, 5):
    points = V(POSITIVE[2:-2] + NEGATIVE[1:3] + [-1.25, -7.1])
    case(f"polygamma/{n}", lambda x, n=n: paddle.polygamma(x, n), x=points)
case("erfinv", paddle.erfinv, x=V([0.0, 1e-9, -0.1, 0.5, -0.9, 0.999, -0.99999, 0.9999999]))
case("erfinv/ends", paddle.erfinv, x=V([1.0, -1.0]))
case("erfinv/float64", paddle.erfinv, x=T([4], "float64", (-0.9, 0.9)), warns="precision-loss")

for dtype in ("uint8", "int8", "int16", "int32", "int64"):
    limits = np.iinfo(dtype)
    numbers = np.array([[0], [1], [77], [-1], [-77], [limits.min], [limits.max]]).astype(dtype)
    counts = np.array([0, 1, 3, limits.bits - 1, limits.bits, 100, -1]).astype(dtype)
    case(
        f"shifts/{dtype}",
        lambda x, y: [
            shift(x, y, is_arithmetic)
            for shift in (paddle.bitwise_left_shift, paddle.bitwise_right_shift)
            for is_arithmetic in (True, False)
        ],
        x=V(numbers),
        y=V(counts),
        only="pir",
    )

case("angle/real", paddle.angle, x=V([-2.0, -0.0, 0.0, 3.0, -INF, NAN]))
for name, bounds in {"whole": (0, 3, 1), "down": (2, -1.2, -0.5), "one": (1, 1, 2)}.items():
    case(f"range/{name}", lambda x, b=bounds: paddle.range(*b) + x, x=T([1]), only="pir")
case("range/int64", lambda end: paddle.range(1, end, 2, "int64"), end=V([7], [8]), only="pir")

for p, axis in ((2.0, 1), (1.0, 0), (3.0, -1)):
    case(f"renorm/{p}", lambda x, p=p, a=axis: paddle.renorm(x, p, a, 3.0), x=T([-1, 3, 2]))
for name, (shape, target, dtype) in {
    "leading": ([2, -1, 4], [4], "float32"),
    "ones": ([2, 3, 4], [3, 1], "int32"),
    "same": ([2, 3], [2, 3], "float32"),
    "dynamic": ([(3, 3), 4], [(1, 3), 1], "float32"),
}.items():
    x, target = T(shape, dtype), T(target, dtype)
    case(f"reduce_as/{name}", lambda x, y: paddle.reduce_as(x, y), x=x, y=target, only="pir")
for shard in (0, 2):
    ids = T([-1, 1], "int64", (0, 19))
    case(f"shard_index/{shard}", lambda x, s=shard: paddle.shard_index(x, 20, 3, s, -5), x=ids)

case("histogram/own_range", lambda x: paddle.histogram(x, 5), x=T([-1, 9]))
case("histogram/range", lambda x: paddle.histogram(x, 4, -1, 1), x=V([-2, -1, 0, 0.5, 1, 3, NAN]))
case("histogram/int", lambda x: paddle.histogram(x, 4), x=T([20], "int32"))
case("histogram/one_value", lambda x: paddle.histogram(x, 3), x=V([2.0, 2.0]))
for density in (False, True):
    case(
        f"histogram/weights/{density}",
        lambda x, w, density=density: paddle.histogram(x, 4, -1.5, 1.0, w, density),
        x=T([3, 7]),
        w=T([3, 7], "float32", (0, 2)),
        only="pir",
    )

for axis, keep in ((-1, False), (0, True), (1, False)):
    few = T([5, 7, 6], "int64", (0, 3))
    case(f"mode/{axis}", lambda x, a=axis, keep=keep: list(paddle.mode(x, a, keep)), x=few)
case("mode/nan", lambda x: list(paddle.mode(x)), x=V([[NAN, 2, NAN, 1], [3, 0.5, 3, NAN]]))
case("mode/dynamic", lambda x: list(paddle.mode(x)), x=T([-1, -1]))

HOLES = V(
    [[[NAN, 2, 7, 1], [NAN] * 4, [4, 3, 9, 0]], [[5, NAN, NAN, 6], [-1, 8, 2.5, 3.5], [NAN] * 4]]
)
for axis, keep in ((None, False), (None, True), (-1, False), (1, True), ([0, 2], True)):
    case(
        f"nanmedian/{axis}/{keep}",
        lambda x, axis=axis, keep=keep: paddle.nanmedian(x, axis, keepdim=keep),
        x=HOLES,
    )
case("nanmedian/min", lambda x: list(paddle.nanmedian(x, 2, mode="min")), x=HOLES, only="pir")
case("nanmedian/dynamic", lambda x: paddle.nanmedian(x, 1, keepdim=False), x=T([2, -1]))

for kernel, u in ((None, 0.3), (None, 0.9), (2, 0.6)):
    case(
        f"fractional_max_pool2d/{kernel}/{u}",
        lambda x, k=kernel, u=u: list(F.fractional_max_pool2d(x, [3, 4], k, u, True)),
        x=T([1, 2, (7, 10), (9, 13)], distinct=True),
        only="pir",
    )
case(
    "fractional_max_pool3d",
    lambda x: F.fractional_max_pool3d(x, 2, random_u=0.4),
    x=T([1, 1, 5, 4, 7]),
    only="pir",
)
pir(
    "fractional_max_pool2d/random",
    "fractional_max_pool2d",
    *(T([1, 1, 5, 5]), [2, 2], [0, 0], 0.0, False),
    out=[0],
    refuses=("unsupported-argument", "random_u"),
)
