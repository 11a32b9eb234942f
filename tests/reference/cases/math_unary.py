"""Functions of one tensor, activations, scale, clip and cast."""

import paddle.nn.functional as F
from cases._math import BIG, INF, NAN, doubles, written_by
from table import T, V, append, case, const, legacy, pir

import paddle

ANY = (-3, 3)
DOMAINS = {
    "abs": ANY, "acos": (-1, 1), "acosh": (1, 9), "asin": (-1, 1), "asinh": ANY, "atan": ANY,
    "atanh": (-0.99, 0.99), "ceil": ANY, "cos": ANY, "cosh": ANY, "erf": (-5, 5), "exp": ANY,
    "expm1": ANY, "floor": ANY, "log": (0.1, 9), "log10": (0.1, 9), "log1p": (-0.9, 9),
    "log2": (0.1, 9), "reciprocal": (0.1, 9), "round": ANY, "rsqrt": (0.1, 9), "sign": ANY,
    "sin": ANY, "sinh": ANY, "sqrt": (0, 9), "square": ANY, "tan": (-1.4, 1.4), "tanh": ANY,
    "trunc": ANY,
}  # fmt: skip
ACTIVATIONS = [
    "celu", "elu", "gelu", "hardshrink", "hardsigmoid", "hardswish", "hardtanh", "leaky_relu",
    "log_sigmoid", "mish", "relu", "relu6", "selu", "sigmoid", "silu", "softplus", "softshrink",
    "softsign", "swish", "tanhshrink", "thresholded_relu",
]  # fmt: skip

for name, domain in (DOMAINS | dict.fromkeys(ACTIVATIONS, (-8, 8))).items():
    function = getattr(F if name in ACTIVATIONS else paddle, name)
    case(
        f"{name}/float32",
        lambda x, single, function=function: [function(x), function(single)],
        x=T([(12, 0), 2], "float32", domain),
        single=T([], "float32", domain),
        lowest=7,
    )
    case(
        f"{name}/float64",
        lambda x, function=function: function(x),
        x=T([12], "float64", domain),
    )

for name in ["abs", "exp", "log", "sqrt", "rsqrt", "tanh", "erf", "floor", "sin", "sign"]:
    function = getattr(paddle, name)
    case(f"{name}/special", lambda x, f=function: f(x), x=V([0.0, -1.0, INF, -INF, 1e-20]))

for name in ["sinh", "cosh", "asinh", "atanh", "expm1", "log1p"]:
    function = getattr(paddle, name)
    case(f"{name}/special", lambda x, f=function: f(x), x=V([0.0, -1.0, 88.0, INF, -INF, NAN]))
    # Dividing by x makes the tolerance a relative one.
    case(f"{name}/near_zero", lambda x, f=function: f(x) / x, x=V([1e-12, -3e-6, 2e-3, -0.03]))
case("asinh/large", lambda x: [paddle.asinh(-x), paddle.acosh(x)], x=V([1.0, 1e10, 1e30]))

for name in ["softplus", "log_sigmoid", "mish", "silu", "gelu", "hardswish", "elu", "sigmoid"]:
    case(f"{name}/far", lambda x, name=name: getattr(F, name)(x), x=V([-200.0, -30, 19, 21, 200]))

for name in ["abs", "sign", "square"]:
    case(
        f"{name}/integers",
        lambda x, y, name=name: [getattr(paddle, name)(x), getattr(paddle, name)(y)],
        x=V([-5, 0, 16777217]),
        y=V([-7, 0, 3], "int32"),
        only="pir" if name == "sign" else None,
    )
for name in ["exp", "log", "sqrt", "sin", "expm1", "log2", "reciprocal", "sigmoid", "rsqrt"]:
    pir(f"{name}/integers", name, V([1, 2, 7]))
for name in ["ceil", "floor", "trunc"]:
    pir(f"{name}/integers", name, V([-3, 16777217]))
pir("round/integers", "round", V([-3, 16777217]), 0)
for name in ["exp", "log1p", "expm1"]:
    pir(f"{name}/float16", name, T([6], "float16", (0.1, 2)))

HALVES = [-2.5, -1.5, -0.5, -0.49999997, 0.49999997, 0.5, 1.5, 2.5, 8388609.0, 1e20, INF, NAN]
case("round/halves", lambda x: paddle.round(x), x=V(HALVES), only=["legacy", "pir", "legacy-3.2"])
case("round/halves/float64", lambda x: paddle.round(x), x=V(doubles(*HALVES, 2**52 + 1)))
for decimals in (2, -1):
    pir(f"round/decimals/{decimals}", "round", T([8], "float32", (-99, 99)), decimals)
case(
    "floor/large",
    lambda x: [paddle.floor(x), paddle.ceil(x), paddle.trunc(x)],
    x=V(doubles(-(2**40) - 0.5, 2**40 + 0.5, 1e300, -INF)),
)

PROBABILITIES = V([-0.5, 0.0, 0.05, 0.3, 0.99, 1.0, 1.5])
for eps in (None, 0.1):
    case(f"logit/{eps}", lambda x, eps=eps: paddle.logit(x, eps), x=PROBABILITIES)
legacy("logit/default", "logit", X=PROBABILITIES)

WIDE = T([16], "float32", (-8, 8))
WITH_ATTRIBUTES = {
    "celu": lambda x: F.celu(x, 2.5),
    "celu/negative": lambda x: F.celu(x, -4.0),
    "elu": lambda x: F.elu(x, 0.3),
    "gelu": lambda x: F.gelu(x, approximate=True),
    "hardshrink": lambda x: F.hardshrink(x, 3.0),
    "hardsigmoid": lambda x: F.hardsigmoid(x, 0.1, 0.3),
    "hardtanh": lambda x: F.hardtanh(x, -2.0, 5.0),
    "leaky_relu": lambda x: F.leaky_relu(x, 0.3),
    "leaky_relu/steep": lambda x: F.leaky_relu(x, 2.0),
    "selu": lambda x: F.selu(x, 1.5, 0.7),
    "softplus": lambda x: F.softplus(x, 2.0),
    "softplus/threshold": lambda x: F.softplus(x, 0.5, 1.0),
    "softshrink": lambda x: F.softshrink(x, 2.0),
    "stanh": lambda x: paddle.stanh(x, 0.3, 2.0),
    "thresholded_relu": lambda x: F.thresholded_relu(x, -2.0),
}
for name, function in WITH_ATTRIBUTES.items():
    case(f"{name}/attributes", function, x=WIDE, lowest=7)
pir("thresholded_relu/value", "thresholded_relu", WIDE, 1.0, -3.0)
pir("mish/threshold", "mish", WIDE, 1.0)
legacy("mish/threshold/legacy", "mish", X=WIDE, threshold=1.0)
case(
    "thresholds/on_the_edge",
    lambda x: [F.hardshrink(x, 0.5), F.softshrink(x, 0.5), F.thresholded_relu(x, 0.5)],
    x=V([-0.5, 0.5, 0.25, 1.0]),
)
for name in [
    "brelu", "celu", "elu", "gelu", "hard_shrink", "hard_sigmoid", "hard_swish", "leaky_relu",
    "mish", "relu6", "selu", "softplus", "softshrink", "stanh", "swish", "thresholded_relu",
]:  # fmt: skip
    legacy(f"{name}/defaults", name, X=T([12], "float32", (-9, 30)))

# Paddle 2.6 disregards these attributes, and so do we in its files.
legacy("hard_swish/fixed", "hard_swish", X=WIDE, threshold=4.0, scale=5.0, offset=1.0)
legacy("relu6/fixed", "relu6", X=WIDE, threshold=2.0)
legacy("swish/fixed", "swish", X=WIDE, beta=2.0)
# Paddle 2.3 honoured them. No installed release does, so its formulas stand in.
ONCE_ADJUSTABLE = {
    "hard_swish": (
        {"threshold": 4.0, "scale": 5.0, "offset": 1.0},
        lambda x: (x + 1).clip(0, 4) * x / 5,
    ),
    "relu6": ({"threshold": 2.0}, lambda x: x.clip(0, 2)),
    "swish": ({"beta": 2.0}, lambda x: x * F.sigmoid(2 * x)),
}
for name, (attributes, formula) in ONCE_ADJUSTABLE.items():
    case(
        f"{name}/paddle_2.3",
        lambda x, name=name, attributes=attributes: append(name, X=x, **attributes),
        x=WIDE,
        only="legacy",
        edit_after=written_by(2003002),
        computed_by=formula,
    )

case(
    "hardswish/nodes",
    lambda x: F.hardswish(x),
    x=T([2, 3]),
    nodes={11: {"HardSigmoid": 1, "Mul": 1, "*": 2}, 14: {"HardSwish": 1, "*": 1}},
)
case("gelu/nodes", lambda x: F.gelu(x), x=T([3]), nodes={17: {"Erf": 1}, 20: {"Gelu": 1, "*": 1}})
case("relu6/nodes", lambda x: F.relu6(x), x=T([3]), nodes={10: {"Clip": 1, "*": 1}})

for dtype in ["float32", "float64", "int32", "int64", "uint8"]:
    for after in (True, False):
        case(
            f"scale/{dtype}/{after}",
            lambda x, after=after: paddle.scale(x, 2.5, 1.5, after),
            x=T([-1, 2], dtype, (0, 9)),
        )
case("scale/large", lambda x: paddle.scale(x, 1.0, 1.0), x=V([BIG, -BIG]))
case("scale/tensor", lambda x, s: paddle.scale(x, s, 0.5), x=T([]), s=T([1]))
case("scale/tensor/integers", lambda x, s: paddle.scale(x, s), x=T([3], "int64"), s=V([2.7]))
case("scale/one_node", lambda x: x * 3, x=T([3]), nodes={"Mul": 1, "*": 1})
pir("scale/float16", "scale", T([4], "float16"), 0.3, 0.1, True)
pir("scale/bool", "scale", T([6], "bool"), 1.0, 1.0, True)
legacy("scale/defaults", "scale", X=T([3]))
for dtype in ["float32", "int64"]:
    case(f"increment/{dtype}", lambda x: paddle.increment(x * 2, 2.0), x=T([1], dtype))
legacy("increment/default", "increment", X=T([1], "int32"))

for dtype in ["float32", "float64", "int32", "int64"]:
    case(
        f"clip/{dtype}",
        lambda x: [paddle.clip(x, -1, 2), paddle.clip(x, min=0), paddle.clip(x, max=1)],
        x=T([-1, 3], dtype, (-4, 4)),
        lowest=7,
    )
    case(
        f"clip/tensors/{dtype}",
        lambda x, low, high: paddle.clip(x, low, high),
        x=T([-1, 3], dtype, (-4, 4)),
        low=V([-1], dtype),
        high=V([2], dtype),
        only="pir" if dtype == "int64" else None,
    )
case("clip/large", lambda x: paddle.clip(x, min=0), x=V([2**31 + 1, BIG, -BIG, 3]))
case("clip/special", lambda x: paddle.clip(x, min=0.0), x=V([INF, -INF, 1.0]))
case("clip/0-D", lambda x, c: paddle.clip(x, c, 1.0), x=T([]), c=const(V([0.5])))

DTYPES = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"]
for dtype in DTYPES:
    case(
        f"cast/{dtype}",
        lambda x, dtype=dtype: [paddle.cast(x, to) for to in DTYPES if to != dtype],
        x=T([5], dtype, (0, 1) if dtype == "bool" else (0, 4)),
        only="pir" if dtype == "int8" else None,
    )
case("cast/truncates", lambda x: [x.cast("int32"), x.cast("bool")], x=V([-1.7, -0.2, 0.0, 2.9]))
case("cast/wraps", lambda x: [x.cast("int32"), x.cast("uint8")], x=V([BIG, -1, 300]))
case(
    "cast/chain",
    lambda x: append("cast", X=x.cast("int32"), in_dtype=2, out_dtype=5, out={"Out": "float32"}),
    x=T([5]),
    only="legacy",
)
