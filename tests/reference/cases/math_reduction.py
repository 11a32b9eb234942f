"""Reductions, norms, positions of extremes and running totals."""

from cases._edits import renamed
from cases._math import BIG, INF, NAN
from table import T, V, case, legacy, pir

import paddle

AXES = [(None, False), (None, True), (-1, False), ([0, 2], True), ([2, -3], False)]


def over_axes(name):
    return lambda x: [getattr(paddle, name)(x, axis, keepdim=keep) for axis, keep in AXES]


def with_axis(name):
    return lambda x, axis: [getattr(paddle, name)(x, axis, keepdim=keep) for keep in (False, True)]


for name in ["sum", "mean", "max", "min", "amax", "amin", "prod", "logsumexp", "all", "any"]:
    dtypes = ["bool"] if name in ("all", "any") else ["float32", "float64"]
    for dtype in dtypes:
        case(f"{name}/{dtype}", over_axes(name), x=T([-1, 2, 3], dtype), lowest=7)
    function = getattr(paddle, name)
    case(f"{name}/0-D", lambda x, f=function: [f(x), f(x, 0), f(x, -1)], x=T([], dtypes[0]))
    case(
        f"{name}/one_axis",
        lambda x, f=function: f(x, 1),
        x=T([2, 3], dtypes[0]),
        # Paddle 3 passes NaN on through these four, which takes a test for it.
        nodes={f"Reduce{name[-3:].title()}": 1}
        if name[-3:] in ("max", "min")
        else {"*": 3 if dtypes == ["bool"] else 1},
    )
for name in ["sum", "max", "min", "prod"]:
    for dtype in ["int32", "int64"]:
        case(f"{name}/{dtype}", over_axes(name), x=T([2, 2, 2], dtype, (-4, 4)))
for name in ["sum", "mean", "max", "min", "prod"]:
    case(f"{name}/run_time_axis", with_axis(name), x=T([2, -1, 4]), axis=V([0], [-1], [1]))
case("sum/run_time_axes", with_axis("sum"), x=T([2, 3, 4, 2]), axis=V([0, 2], [-1, 1]), lowest=7)
case("sum/run_time_axes/all", with_axis("sum"), x=T([2, 3]), axis=V([1, 0]))
case("sum/axis_list", lambda x, axis: paddle.sum(x, [0, axis]), x=T([2, 3, 4]), axis=V([1], [2]))
case("sum/bool", lambda x: paddle.sum(x, 1), x=T([2, 5], "bool"))
case(
    "sum/dtype", lambda x: [x.sum(0, "float64"), x.sum(0, "int32")], x=T([3, 2], "float32", (0, 9))
)
case("sum/large", lambda x: paddle.sum(x), x=V([2**40 + 1, 16777217, -3]))
case("sum/int32/large", lambda x: paddle.sum(x), x=V([2**31 - 1, 2**31 - 1], "int32"))
case("sum/float16", lambda x: paddle.sum(x, 1), x=T([2, 9], "float16"), only="pir")
case("max/large", lambda x: [x.max(), x.min()], x=V([BIG, BIG - 1, -BIG, 2**31 + 1]))
case(
    "max/past_int32",
    lambda x: [x.max(), x.min(), x.argmax(), x.max(0), x.min(1)],
    x=V([[2, 2**31 + 1, 3, 4], [2**31 + 5, 7, 2**31, 1]] * 2),
)
case("max/infinite", lambda x: [x.max(1), x.min(1)], x=V([[-INF, -INF], [INF, 1.0]]))
for name in ["sum", "prod", "all", "any"]:
    case(
        f"{name}/empty",
        lambda x, name=name: [getattr(paddle, name)(x, axis) for axis in (0, 1, None)],
        x=T([(0, 2), 3], "bool" if name in ("all", "any") else "float32"),
        only="pir",
    )
pir("mean/int32", "mean", V([[-7, 2], [3, 4]], "int32"), [1], False)
pir("mean/int64", "mean", V([[-7, 2], [16777217, 16777217]]), [1], False)
pir("any/numbers", "any", V([[0.0, 0.5], [0.0, 0.0]]), [1], False)
pir("mean_all", "mean_all", T([-1, 3]))
case("logsumexp/far", lambda x: x.logsumexp(1), x=V([[500.0, 499.0], [-500.0, -INF]]))
for name in ["amax", "amin"]:
    legacy(
        f"{name}/short_name",
        f"reduce_{name}",
        X=T([2, 3]),
        dim=[1],
        edit_after=renamed(f"reduce_{name}", name),
    )
legacy("mean/whole", "mean", X=T([-1, 3]))
legacy("logsumexp/defaults", "logsumexp", X=T([2, 3]))
legacy("reduce_sum/defaults", "reduce_sum", X=T([2, 3]))
legacy("reduce_sum/no_axes", "reduce_sum", X=T([2, 3]), dim=[])
legacy(
    "reduce_mean/reduce_all", "reduce_mean", X=T([2, 3]), dim=[1], reduce_all=True, keep_dim=True
)

for p in (0, 1, 2, 3, 0.5, -1, INF, -INF):
    values = V([[1.5, 0.0, -2.0], [0.5, -3.0, 1.0]])
    for whole in (False, True):
        name = f"p_norm/{p}/{whole}"
        pir(name, "p_norm", values, p, -1, 1e-12, not whole, whole)
        legacy(
            f"{name}/legacy",
            "p_norm",
            X=values,
            porder=float(p),
            axis=0,
            keepdim=whole,
            asvector=whole,
        )
    case(f"dist/{p}", lambda x, y, p=p: paddle.dist(x, y, p), x=T([-1, 3]), y=T([3]))
legacy("p_norm/defaults", "p_norm", X=T([-1, 3], "float64"))
pir("p_norm/0-D", "p_norm", V(-2.0), 2.0, -1, 1e-12, False, True)
case("normalize", lambda x: paddle.nn.functional.normalize(x), x=T([-1, 3]))
pir("frobenius_norm", "frobenius_norm", T([-1, 2, 3]), [1, 2], True, False)
legacy("frobenius_norm/legacy", "frobenius_norm", X=T([-1, 2, 3]), dim=[-2, -1])
legacy("norm", "norm", X=T([-1, 3, 2]), axis=1, epsilon=0.5, out=["Out", "Norm"])
legacy("norm/zero", "norm", X=V([[0.0, 0.0], [3.0, 4.0]]), axis=-1)
pir("norm/pir", "norm", T([-1, 3]), -1, 1e-10, True, out=[0])

for name in ["argmax", "argmin"]:
    function = getattr(paddle, name)
    for dtype in ["float32", "float64", "int32", "int64", "uint8"]:
        case(
            f"{name}/{dtype}",
            lambda x, f=function: [f(x), f(x, keepdim=True), f(x, -1), f(x, 0, True, "int32")],
            x=T([-1, 4], dtype, (0, 3)),
        )
    case(
        f"{name}/ties",
        lambda x, f=function: f(x, 0),
        x=V([1.0, 2.0, 2.0, 1.0]),
        nodes={"IsNaN": 1, "Where": 1, "*": 3},
    )
    case(f"{name}/0-D", lambda x, f=function: [f(x), f(x, 0)], x=T([]))
    case(f"{name}/large", lambda x, f=function: f(x), x=V([BIG - 1, BIG, 1 - BIG, -BIG]))
    case(f"{name}/run_time_axis", with_axis(name), x=T([2, 3, 4]), axis=V([0], [-1], [1]))
legacy("arg_max/defaults", "arg_max", X=T([2, 3]), axis=1, out={"Out": "int64"})

for dtype in ["float32", "float64", "int32", "int64"]:
    case(
        f"cumsum/{dtype}",
        lambda x: [paddle.cumsum(x), paddle.cumsum(x, 0), paddle.cumsum(x, -1)],
        x=T([-1, 5], dtype),
        lowest=7,
    )
    case(
        f"cumprod/{dtype}",
        lambda x: [paddle.cumprod(x, 0), paddle.cumprod(x, -1)],
        x=T([-1, 5], dtype, (-3, 3)),
        lowest=7,
    )
for exclusive, reverse in [(True, False), (False, True), (True, True)]:
    for axis, size in [(0, 3), (1, 5), (1, 1)]:
        name = f"{exclusive}/{reverse}/{axis}/{size}"
        x = T([-1, size])
        legacy(
            f"cumsum/{name}/legacy", "cumsum", X=x, axis=axis, exclusive=exclusive, reverse=reverse
        )
        pir(f"cumsum/{name}", "cumsum", x, axis, False, exclusive, reverse)
        pir(f"cumprod/{name}", "cumprod", x, axis, exclusive, reverse)
case("cumsum/0-D", lambda x: [paddle.cumsum(x, 0), paddle.cumsum(x), paddle.cumprod(x, 0)], x=T([]))
case(
    "cumsum/empty", lambda x: [x.cumsum(0), x.cumsum(1), x.cumprod(0)], x=T([(0, 2), 3]), only="pir"
)
case("cumsum/large", lambda x: paddle.cumsum(x), x=V([BIG, 1, -3]))
case("cumsum/special", lambda x: paddle.cumsum(x), x=V([1.0, INF, 2.0, NAN]))
case("cumsum/run_time_axis", lambda x, a: paddle.cumsum(x, a), x=T([2, 3]), a=V([0], [-1]))
case("cumsum/one_node", lambda x: paddle.cumsum(x, 1), x=T([2, 3]), nodes={"*": 1})
legacy("cumsum/defaults", "cumsum", X=T([2, 3]))
