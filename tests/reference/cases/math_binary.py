"""Arithmetic, comparisons, logic and selection."""

import numpy as np
from cases._edits import renamed
from cases._math import BIG, INF, NAN, doubles, written_by
from table import T, V, case, const, legacy, pir, weight

import paddle

NUMBERS = ["float32", "float64", "int32", "int64"]
ARITHMETIC = [
    "add", "subtract", "multiply", "divide", "maximum", "minimum", "pow", "remainder",
    "floor_divide", "fmax", "fmin", "heaviside",
]  # fmt: skip
COMPARISONS = ["equal", "not_equal", "less_than", "less_equal", "greater_than", "greater_equal"]


def each(names):
    return lambda x, y: [getattr(paddle, name)(x, y) for name in names]


for name in ARITHMETIC + COMPARISONS:
    for dtype in NUMBERS:
        has_no_exact_form = name in ("remainder", "floor_divide") and "float" in dtype
        case(
            f"{name}/{dtype}",
            each([name]),
            x=T([-1, 1, 3], dtype, (1, 5) if name == "pow" else (-5, 5)),
            y=T([2, 1], dtype, (1, 4)),
            lowest=10 if has_no_exact_form else 7,
        )
case("arithmetic/0-D", each(ARITHMETIC + COMPARISONS), x=V(2.5), y=V(1.5))
case("arithmetic/empty", each(ARITHMETIC + COMPARISONS), x=T([0, 3]), y=T([3]), only="pir")
case(
    "arithmetic/one_node",
    each(ARITHMETIC[:7]),
    x=T([3], "float32", (1, 2)),
    y=T([3]),
    nodes={"*": 7},
)
case("arithmetic/weight", each(ARITHMETIC[:6]), x=T([-1, 3]), y=weight(T([3])))
for name in ["add", "multiply"]:
    pir(f"{name}/bool", name, T([8], "bool"), T([8], "bool"))
for dtype in ["int8", "uint8", "int16"]:
    pir(f"add/{dtype}", "add", T([6], dtype, (0, 127)), T([6], dtype, (0, 127)))
    pir(f"floor_divide/{dtype}", "floor_divide", T([6], dtype), T([6], dtype, (1, 4)))
case("add/mixed", lambda x, y: [x + y, y * x, x < y], x=T([3]), y=T([3], "float64"), only="pir")
case("add/mixed/0-D", lambda x, y: [x + y, y / x], x=T([3]), y=T([], "int64"), only="pir")
case("divide/operator", lambda x, y: x / y, x=T([4], "int64"), y=T([4], "int64", (1, 5)))

for name in ["add", "sub", "mul", "div", "max", "min", "pow", "mod", "floordiv"]:
    dtype = "int64" if name == "floordiv" else "float32"
    legacy(
        f"elementwise_{name}/axis",
        f"elementwise_{name}",
        X=T([-1, 3, 2], dtype, (1, 9)),
        Y=T([3], dtype, (1, 3)),
        axis=1,
    )
legacy("elementwise_sub/axis/0", "elementwise_sub", X=T([2, 3, 2, 2]), Y=T([2, 3]), axis=0)
legacy("elementwise_sub/axis/longer_y", "elementwise_sub", X=T([3]), Y=T([2, 3, 2]), axis=1)
legacy("elementwise_sub/axis/ones", "elementwise_sub", X=T([2, 3, 2, 2]), Y=T([3, 1]), axis=1)
legacy("elementwise_sub/axis/same_rank", "elementwise_sub", X=T([2, 3]), Y=T([2, 1]), axis=0)
legacy("elementwise_sub/axis/absent", "elementwise_sub", X=T([3, 3]), Y=T([3]))
legacy("less_than/axis", "less_than", X=T([2, 3, 3]), Y=T([3]), axis=1, out={"Out": "bool"})

DIVISION = each(["floor_divide", "remainder"])
case(
    "division/int64",
    DIVISION,
    x=V([16777217, -7, 7, -7, -6, 0, BIG, -BIG, -(2**63), 2**63 - 1]),
    y=V([1, 2, -2, -2, 3, -5, 3, 7, 3, -(2**62) - 5]),
    lowest=7,
)
case(
    "division/int32",
    DIVISION,
    x=V([16777217, -7, 7, -(2**31), 2**31 - 1], "int32"),
    y=V([1, 2, -2, 3, -7], "int32"),
)
case(
    "division/constants",
    lambda x, a, b: [x + a // b, x + a % b],
    x=V([0, 0, 0]),
    a=const(V([-7, 7, 16777217])),
    b=const(V([2, -2, 1])),
)
case(
    "division/floats",
    DIVISION,
    x=V([1.0, -7.5, 7.5, -6.0, 1e9, 5.0, 0.0]),
    y=V([0.1, 2.0, -2.0, 3.0, 7.0, 0.0, -1.0]),
)
case(
    "floor_divide/sizes",
    lambda x: (paddle.shape(x)[0] + 1) // 2,
    x=T([-1, 2]),
    nodes={"Div": 1, "Mod": 0},
)
case("floor_divide/sizes/negative", lambda x: (paddle.shape(x)[0] - 7) // 2, x=T([-1, 2]))
case(
    "floor_divide/indices",
    lambda x: paddle.topk(x, 3)[1] // 2,
    x=T([7], distinct=True),
    nodes={"Div": 1, "Mod": 0},
)
# Paddle 2.3 truncated, as `divide` does for integers.
case(
    "floor_divide/paddle_2.3",
    lambda x, y: paddle.floor_divide(x, y),
    x=V([7, -7, 7, -6]),
    y=V([2, 2, -2, 3]),
    only="legacy",
    edit_after=written_by(2003002),
    computed_by=lambda x, y: paddle.divide(x, y),
)
for name in ["fmax", "fmin", "heaviside"]:
    case(
        f"{name}/short_name",
        each([name]),
        x=T([4]),
        y=T([4]),
        only="legacy",
        edit_after=renamed(f"elementwise_{name}", name),
    )

SPECIAL = [NAN, -INF, -1.0, 0.0, 1.0, INF]
PAIRS = {"x": V([[value] for value in SPECIAL]), "y": V(SPECIAL)}
case("compare/special", each(COMPARISONS), **PAIRS)
case("fmax/special", each(["fmax", "fmin", "heaviside"]), **PAIRS)
case("maximum/special", each(["maximum", "minimum"]), **PAIRS, only="pir")
case(
    "compare/large",
    each([*COMPARISONS, "maximum", "minimum"]),
    x=V([BIG, BIG, -(2**63), 2**63 - 1, 2**31 + 1, 3]),
    y=V([BIG - 1, BIG, 2**63 - 1, -5, 2, 2**32 - 1]),
)
case("compare/bool", each(COMPARISONS), x=V([True, True, False, False]), y=V([True, False] * 2))
TINY = [0.0, 1e-20, 1e-9, -1e-7, 1.0]
case("equal/tiny", each(["equal", "not_equal"]), x=V(TINY), y=V([0.0] * 5))
case("equal/tiny/number", lambda x: [x == 0, x != 0], x=V([*TINY, NAN, INF]))
case("equal/tiny/float64", lambda x: x == 1, x=V(doubles(1, 1 + 1e-10, 1 + 1e-7)))
case("equal/zero/fp16", lambda x: x == 0, x=V([0.0, 0.5, -1.0]), options={"fp16": True})
case("equal/one_node", lambda x: x == 2, x=V([1.0, 2.0]), nodes={"Equal": 1, "*": 1})
case("compare/float16", each(COMPARISONS), x=T([5], "float16"), y=T([5], "float16"), only="pir")

for factor in (2, 3.0, 0.5, -1.0, 0.0):
    case(f"pow/{factor}", lambda x, f=factor: paddle.pow(x, f), x=V([-2.0, 0.0, 0.3, 4.0]))
for factor in (0, 1, 2, 5):
    case(f"pow/integers/{factor}", lambda x, f=factor: paddle.pow(x, f), x=V([-3, 0, 7, 1201]))
case("pow/integers/tensor", each(["pow"]), x=V([3, -2, 10, 2, 1]), y=V([30, 5, 15, -1, -3]))
legacy("pow/factor_tensor", "pow", X=T([3], "float32", (1, 2)), FactorTensor=V([1.5]))
legacy("pow/default", "pow", X=T([3]))

for dtype in ["float32", "int64"]:
    case(f"add_n/{dtype}", lambda xs: paddle.add_n(xs), xs=[T([-1, 2], dtype) for _ in range(3)])
legacy("add_n/one", "sum", X=[T([2])])
legacy("add_n/empty_term", "sum", X=[T([2]), T([0]), T([2])])

ZEROS = [-INF, -2.0, -0.0, 0.0, 3.0, INF, NAN]
case("atan2", each(["atan2"]), x=T([-1, 4]), y=T([-1, 4]), lowest=7)
case("atan2/special", each(["atan2"]), x=V([[z] * 7 for z in ZEROS]), y=V([ZEROS] * 7))
case("atan2/integers", each(["atan2"]), x=T([6], "int32"), y=T([6], "int32"))
case("lerp", lambda x, y, w: paddle.lerp(x, y, w), x=T([-1, 3]), y=T([3]), w=T([2, 1, 1]))
case("lerp/number", lambda x, y: paddle.lerp(x, y, 0.3), x=T([3], "float64"), y=T([3], "float64"))

for dtype in ["bool", "float32", "int64"]:
    case(
        f"logical/{dtype}",
        lambda x, y: [*each(["logical_and", "logical_or", "logical_xor"])(x, y), x.logical_not()],
        x=V(np.array([[0], [2]], dtype)),
        y=V(np.array([0, 1], dtype)),
        lowest=7,
    )
for dtype in ["bool", "uint8", "int8", "int16", "int32", "int64"]:
    low, high = (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    case(
        f"bitwise/{dtype}",
        lambda x, y: [*each(["bitwise_and", "bitwise_or", "bitwise_xor"])(x, y), ~x],
        x=V(np.array([[low], [high], [high // 3], [low // 5]], dtype)),
        y=V(np.array([low, high, 0, high // 7, low // 3], dtype)),
        lowest=7,
    )
case("bitwise/dynamic", each(["bitwise_xor"]), x=T([(0, 3)], "int32"), y=T([], "int32"), only="pir")

for dtype in ["float16", "float32", "float64", "int32"]:
    case(
        f"classify/{dtype}",
        lambda x: [paddle.isnan(x), paddle.isinf(x), paddle.isfinite(x)],
        x=V(np.array([*SPECIAL, np.finfo(dtype).max] if "float" in dtype else [0, 1], dtype)),
        lowest=7,
    )
for name in ["isnan", "isinf"]:
    legacy(f"{name}/whole", name, X=V([1.0, 2.0], [NAN, 1.0], [0.0, -INF]), out={"Out": "bool"})

for name in ["isclose", "allclose"]:
    function = getattr(paddle, name)
    case(f"{name}/defaults", each([name]), x=V([1.0, 100.0]), y=V([1.000001, 100.0], [1.0, 100.1]))
    case(
        f"{name}/tolerances",
        lambda x, y, f=function: f(x, y, rtol=0.1, atol=0.5),
        x=V(doubles(10, 0)),
        y=V(doubles(11.6, 0.4), doubles(8.6, 0.6)),
    )
for equal_nan in (False, True):
    case(
        f"isclose/special/{equal_nan}",
        lambda x, y, equal_nan=equal_nan: paddle.isclose(x, y, equal_nan=equal_nan),
        x=V([[z] * 6 for z in SPECIAL]),
        y=V([SPECIAL] * 6),
    )
legacy(
    "isclose/tensors",
    "isclose",
    Input=V([1.0, 2.0]),
    Other=V([1.2, 2.9]),
    Rtol=V(doubles(0.1)),
    Atol=V(doubles(0.2)),
    out={"Out": "bool"},
)

for dtype in NUMBERS:
    case(
        f"where/{dtype}",
        lambda c, x, y: paddle.where(c, x, y),
        c=T([-1, 3], "bool"),
        x=T([-1, 3], dtype),
        y=T([-1, 3], dtype),
        lowest=7,
    )
case(
    "where/broadcast",
    lambda c, x, y: paddle.where(c, x, y),
    c=T([2, 1], "bool"),
    x=T([3]),
    y=T([1]),
)
case(
    "where/special",
    lambda c, x, y: paddle.where(c, x, y),
    c=V([True, True, False, False]),
    x=V([1.0, -INF, NAN, INF]),
    y=V([NAN, INF, -2.0, NAN]),
)
pir("where/large", "where", V([True, False]), V([BIG, 1]), V([2, -BIG]))
pir("where/bool", "where", T([8], "bool"), T([8], "bool"), T([8], "bool"))
for value in (-INF, 2.0):
    case(
        f"masked_fill/{value}",
        lambda x, mask, value=value: paddle.masked_fill(x, mask, value),
        x=T([-1, 3]),
        mask=V([True, False, True]),
    )
pir("masked_fill/tensor", "masked_fill", T([1, 3], "int64"), T([2, 3], "bool"), T([], "int64"))
