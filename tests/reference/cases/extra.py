"""Scans, counts, small layers and losses."""

import paddle.nn.functional as F
from cases._edits import renamed
from table import T, V, append, case, legacy, made, pir, weight

import paddle

NAN, INF = float("nan"), float("inf")

for name in ("cummax", "cummin"):
    for label, axis, x in [
        ("static", 1, T([2, 7])),
        ("dynamic", -2, T([(1, 6), 3], "int64", (0, 3))),
        ("flat", None, T([2, 3], "int32")),
        ("nan", 0, V([1.0, -INF, NAN, 3.0, NAN, 0.0])),
        ("scalar", -1, T([])),
    ]:
        case(f"{name}/{label}", lambda x, n=name, a=axis: getattr(paddle, n)(x, a), x=x)
case("cummax/int32_indices", lambda x: paddle.cummax(x, 0, "int32"), x=T([3], "float64"))
case("logcumsumexp/static", lambda x: paddle.logcumsumexp(x, 0), x=T([5, 2], between=(-90, 90)))
case("logcumsumexp/dynamic", lambda x: paddle.logcumsumexp(x, -1), x=T([2, (1, 6)]))
case("logcumsumexp/flat", lambda x: paddle.logcumsumexp(x), x=T([2, 3], "float64"))
pir(
    "logcumsumexp/reverse",
    "logcumsumexp",
    *(T([3]), 0, False, False, True),
    refuses=("unsupported-argument", "forward"),
)

case("bincount/plain", lambda x: paddle.bincount(x), x=T([(9, 4)], "int32", (0, 5)))
for dtype in ("float32", "float64"):
    case(
        f"bincount/{dtype}",
        lambda x, w: paddle.bincount(x, w, 7),
        x=V([1, 4, 1, 0], [9, 0, 0, 2]),
        w=T([4], dtype),
    )
case(
    "unique_consecutive/all",
    lambda x: paddle.unique_consecutive(x, True, True),
    x=V([1, 1, 2, 2, 2, 1, 3], [4]),
)
case("unique_consecutive/flat", lambda x: paddle.unique_consecutive(x.floor()), x=T([3, 4]))
case(
    "unique_consecutive/rows",
    lambda x: paddle.unique_consecutive(x, axis=0),
    x=T([3, 2]),
    refuses=("unsupported-argument", "slices"),
)
for offset in (-1, 0, 2):
    case(
        f"triangle_indices/{offset}",
        lambda x, k=offset: [f(3, 4, k) + x for f in (paddle.tril_indices, paddle.triu_indices)],
        x=T([1], "int64"),
    )
case(
    "equal_all/dynamic",
    lambda x, y: paddle.equal_all(x, y),
    x=V([[1, 2]], [[1, 2]], [[1, 2]], shape=[-1, -1]),
    y=V([[1, 2]], [[1, 3]], [[1], [2]]),
)
case(
    "equal_all/floats",
    lambda x, y: paddle.equal_all(x, y),
    x=V([1.0, 0.0], [1.0, NAN], [INF, 0.0], [1.0, 0.0]),
    y=V([1.0, -0.0], [1.0, NAN], [INF, 0.0], [1.0, 1e-9]),
)
case("equal_all/ranks", lambda x, y: paddle.equal_all(x, y), x=V([[1]]), y=V([1]))

for dim, iterations in [(0, 1), (1, 3)]:
    case(
        f"spectral_norm/{dim}",
        lambda x, d=dim, n=iterations: made(paddle.nn.SpectralNorm, [3, 4, 2], d, n)(x),
        x=T([3, 4, 2]),
    )
case(
    "bilinear/layer",
    lambda x, y: made(paddle.nn.Bilinear, 3, 4, 2)(x, y),
    x=T([-1, 3]),
    y=T([-1, 4]),
)
case(
    "bilinear/no_bias",
    lambda x, y, w: F.bilinear(x, y, w),
    x=T([2, 3]),
    y=T([2, 4]),
    w=weight(T([5, 3, 4])),
)
pir("baddbmm/scaled", "baddbmm", T([2, 1, 4]), T([2, 3, 5]), T([2, 5, 4]), 0.5, 2.0)
pir("swiglu/pair", "swiglu", T([-1, 4]), T([-1, 4]))
pir("swiglu/halves", "swiglu", T([-1, 6]), None)
case("rrelu/test", lambda x: F.rrelu(x, 0.1, 0.4, training=False), x=T([-1, 3]))


def _in_training(program):
    for attribute in (a for op in program.blocks[0].ops for a in op.attrs if a.name == "is_test"):
        attribute.b = False


case(
    "rrelu/training",
    lambda x: F.rrelu(x, training=False),
    x=T([3]),
    only="legacy",
    edit_after=_in_training,
    warns="training-mode",
)
case("label_smooth/uniform", lambda x: F.label_smooth(x, epsilon=0.2), x=T([2, 5]))
case("label_smooth/prior", lambda x, p: F.label_smooth(x, p), x=T([-1, 3]), p=T([1, 3]))
case(
    "multiplex/rows",
    lambda xs, index: paddle.multiplex(xs, index),
    xs=[T([4, 2]), T([4, 2]), T([4, 2])],
    index=V([[2], [0], [1], [2]], "int32"),
)

PAIR = {"x": T([-1, 3]), "y": T([-1, 3], between=(0, 1))}
CHANCES = {"x": V([[0.0], [0.3], [1.0], [0.9]]), "y": V([[1.0], [0.4], [0.0], [1.0]])}
case("bce_loss/bounded", lambda x, y: F.binary_cross_entropy(x, y, reduction="none"), **CHANCES)
case("log_loss/shifted", lambda x, y: F.log_loss(x, y, 0.01), **CHANCES)
case("sigmoid_cross_entropy/mean", lambda x, y: F.binary_cross_entropy_with_logits(x, y), **PAIR)
case(
    "sigmoid_cross_entropy/normalized",
    lambda x, y: append(
        "sigmoid_cross_entropy_with_logits", X=x, Label=y, normalize=True, ignore_index=-1
    ),
    x=T([4]),
    y=V([1.0, -1.0, 0.0, 0.5]),
    only="legacy",
)
case("huber_loss/none", lambda x, y: F.smooth_l1_loss(x, y, "none", 0.7), **PAIR)
case("kldiv_loss/mean", lambda x, y: F.kl_div(x, y - 0.2), **PAIR)
case("kldiv_loss/log", lambda x, y: F.kl_div(x, y, "sum", True), **PAIR, only="pir")
for reduction in ("mean", "sum", "none"):
    case(
        f"nll_loss/{reduction}",
        lambda x, y, w, r=reduction: F.nll_loss(x, y, w, ignore_index=1, reduction=r),
        x=T([3, 4]),
        y=V([3, 1, 0], [1, 1, 1]),
        w=T([4], between=(0.5, 2)),
    )
case(
    "nll_loss/image",
    lambda x, y: F.nll_loss(x, y),
    x=T([2, 3, 2, 2]),
    y=T([2, 2, 2], "int64", (0, 2)),
)

for label, settings in {
    "plain": {},
    "padded": {"stride": 2, "padding": 1, "ceil_mode": True, "data_format": "NHWC"},
}.items():
    case(
        f"lp_pool2d/{label}",
        lambda x, s=settings: F.lp_pool2d(x, 2.0, 3, **s),
        x=T([1, 4, -1, 4]),
        only="pir",
    )
case("lp_pool2d/odd", lambda x: F.lp_pool1d(x, 3.0, 2), x=T([1, 2, 8]), only="pir")
case(
    "infinity/average",
    lambda x: F.adaptive_avg_pool1d(x, 3),
    x=V([[[1.0, INF, 2.0, 3.0, -INF]]]),
)

for label, settings, x in [
    ("all", {}, T([-1, 3])),
    ("all_kept", {"keepdim": True, "mode": "min"}, T([2, 3], "int64")),
    ("axis", {"axis": -2, "keepdim": True}, T([(4, 3), 2], "int32")),
    ("nan", {"axis": 1}, V([[1.0, NAN, 3.0], [INF, 0.0, 2.0]])),
]:
    case(f"median/{label}", lambda x, s=settings: paddle.median(x, **s), x=x, only="pir")
case(
    "copysign/zeros",
    lambda x, y: paddle.copysign(x, y),
    x=T([-1, 1]),
    y=V([0.0, -0.0, -INF, INF, -2.0, 1e-30]),
    only="pir",
)
case("conj/real", lambda x: paddle.conj(x) + 1, x=T([3]))
case("bernoulli", lambda x: paddle.bernoulli(x), x=T([4000], between=(0.1, 0.4)), random=True)
case("randperm", lambda x: paddle.sort(paddle.randperm(9)) + x, x=T([1], "int64"))
for hard in (False, True):
    case(
        f"gumbel_softmax/hard={hard}",
        lambda x, hard=hard: F.gumbel_softmax(x.tile([4000, 1]), 0.5, hard)[:, 0],
        x=T([1, 3]),
        random=True,
    )

for name in ("var", "std"):
    pir(f"{name}/axis", name, T([-1, 3]), [1], False, True, 1.0, only="pir-3.3")
    pir(f"{name}/all", name, T([-1, 3]), [], True, False, 0.0, only="pir-3.3")
    pir(f"{name}/no_freedom", name, T([2, 3]), [-1], False, True, 4.0, only="pir-3.3")

for use_cvm in (True, False):
    counts = {"X": T([-1, 5], between=(0, 9)), "CVM": T([-1, 2])}
    legacy(f"cvm/{use_cvm}", "cvm", **counts, use_cvm=use_cvm)
    pir(f"cvm/{use_cvm}_pir", "cvm", *counts.values(), use_cvm)
case(
    "multi_dot/matrices", lambda x: paddle.linalg.multi_dot(x), x=[T([-1, 3]), T([3, 4]), T([4, 2])]
)
case("multi_dot/vectors", lambda x: paddle.linalg.multi_dot(x), x=[T([3]), T([3, 4]), T([4])])
legacy("soft_relu/default", "soft_relu", X=V([-50.0, -3.0, 0.0, 2.0, 50.0]))
legacy("soft_relu/narrow", "soft_relu", X=T([-1, 3]), threshold=1.0)
legacy("minus", "minus", X=T([-1, 3]), Y=T([-1, 3]))
pir("rint", "rint", V([-2.5, -0.5, 0.4, 0.5, 1.5, 2.6]))
legacy("fill/zeros_like2", "fill_zeros_like2", X=T([-1, 2]), dtype=5)
legacy("fill/any", "fill_any", X=T([-1, 2]), value=1.5)
pir("fill/pir", "fill", T([-1, 2], "int64"), 7)
for name in ("memcpy_d2h", "memcpy_h2d"):
    case(
        name,
        lambda x: append("memcpy", X=x, dst_place_type=0),
        x=T([-1, 2]),
        only="legacy",
        edit_after=renamed("memcpy", name),
    )
    pir(f"{name}/pir", name, T([-1, 2]), 0, computed_by=lambda x0: paddle.assign(x0))
case("logspace/constant", lambda x: x * paddle.logspace(-1, 2, 4, 3.0), x=T([4]))
case(
    "logspace/run_time",
    lambda stop, count: paddle.logspace(0.5, stop, count, 2.0, "float64"),
    stop=V([3.0], [-2.0], dtype="float64"),
    count=V([5], [1], dtype="int32"),
)
for label, offset, wrap in [
    ("plain", 0, False),
    ("above", 1, False),
    ("below", -1, False),
    ("wrapped", 0, True),
    ("wrapped_below", -1, True),
]:
    x = T([(2, 3, 9), 3])
    legacy(f"fill_diagonal/{label}", "fill_diagonal", X=x, value=7.0, offset=offset, wrap=wrap)
    pir(f"fill_diagonal/{label}_pir", "fill_diagonal", x, 7.0, offset, wrap)
legacy(
    "fill_diagonal/cube",
    "fill_diagonal",
    X=T([2, 2, 2]),
    refuses=("unsupported-argument", "matrix"),
)
for label, x, y, arguments in [
    ("wide", T([2, 4]), T([2]), (1, 0, 1)),
    ("tall", T([4, 3], "int64"), T([2], "int64"), (-2, 0, 1)),
    ("batch", T([3, 2, 4]), T([2, 3]), (0, 0, 2)),
    ("swapped", T([3, 2, 4]), T([2, 2]), (1, 2, 0)),
]:
    case(
        f"diagonal_scatter/{label}",
        lambda x, y, arguments=arguments: paddle.diagonal_scatter(x, y, *arguments),
        x=x,
        y=y,
    )
