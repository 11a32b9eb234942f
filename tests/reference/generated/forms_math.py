"""Forms that compute: elementwise, reductions, casts and control flow."""

from __future__ import annotations

from generated.draft import ANY, FLOATS, INTEGERS, NUMBERS, Draft, Value
from generated.form_table import call, form

WITH_AXES = range(1, 6)


def _other(d: Draft, x: Value) -> str:
    return d.broadcastable(x).name


def _reduction(d: Draft, x: Value) -> str:
    axes = d.one(None, d.axis(x), d.axes(x)) if x.rank else None
    return f"{axes}, keepdim={d.flag()}"


def _arithmetic(d: Draft, x: Value) -> str:
    pair = [x, d.number(x) if d.chance(0.4) else _other(d, x)]
    first, second = reversed(pair) if d.chance(0.3) else pair
    return f"{first} {d.one(*'+-**')} {second}"


form("math", NUMBERS, rounds=True, often=5)(_arithmetic)
form("math", FLOATS, rounds=True)(
    call("exp sin cos tanh atan erf expm1 sinh cosh asinh square stanh"),
    call("F.sigmoid F.silu F.hardswish F.hardsigmoid F.mish F.softplus F.softsign F.log_sigmoid"),
    call("F.elu F.selu F.celu F.leaky_relu F.tanhshrink F.softshrink F.swish"),
    call("F.gelu", lambda d, x: f"{d.flag()}"),
    call("scale", lambda d, x: f"{d.number(x)}, {d.number(x)}, {d.flag()}"),
    call("pow", lambda d, x: d.one("2", "3", "1.0", "0")),
    call("lerp", lambda d, x: f"{_other(d, x)}, {_other(d, x)}"),
    lambda d, x: f"paddle.{d.one('sqrt', 'rsqrt', 'log', 'log2', 'log1p')}({x}.abs() + 0.5)",
    lambda d, x: f"{x} / {d.number(x) or 4.0}",
    lambda d, x: f"1 / ({x}.abs() + 0.5) * {_other(d, x)}",
    lambda d, x: f"{x} / ({_other(d, x)}.abs() + 0.5)",
)
# Paddle 2 leaves the sum of empty tensors unwritten.
form("math", FLOATS, rounds=True, takes_empty=False)(
    lambda d, x: f"paddle.add_n([{x}, {d.shaped(x.sizes, x.dtype)}, {x}])",
)
form("math", FLOATS)(
    call("F.relu F.relu6 F.hardtanh F.hardshrink F.thresholded_relu"),
    call("floor ceil round trunc sign isnan isfinite"),
)
form("math", NUMBERS)(
    call("abs neg"),
    call("maximum minimum fmax fmin", _other),
    call("clip", lambda d, x: d.one("0, 6", "-1, 1", "min=0", "max=1")),
    call("equal not_equal less_than less_equal greater_than greater_equal", _other),
    lambda d, x: f"{x} {d.one('<', '<=', '>', '>=', '==', '!=')} {d.number(x)}",
    lambda d, x: f"paddle.where({d.broadcastable(x, 'bool')}, {x}, {_other(d, x)})",
    lambda d, x: f"paddle.where({x} > 0, {d.shaped(x.sizes, x.dtype)}, {x})",
    call("masked_fill", lambda d, x: f"{d.shaped(x.sizes, 'bool')}, {d.number(x)}"),
    call("full_like", lambda d, x: f'{d.number(x)}, "{d.one(*NUMBERS)}"'),
)
form("math", INTEGERS, often=2)(
    lambda d, x: f"{x} {d.one('//', '%')} {d.number(x) or 2}",
    lambda d, x: f"{x} {d.one('//', '%')} ({_other(d, x)} * 2 + 1)",
    call("bitwise_and bitwise_or bitwise_xor", _other),
    call("bitwise_not square"),
)
form("math", ["bool"], often=2)(
    call("logical_not"),
    call("logical_and logical_or logical_xor equal not_equal", _other),
    call("any all", _reduction),
    lambda d, x: f"paddle.where({x}, {d.broadcastable(x, 'float32')}, {d.shaped([], 'float32')})",
)
form("math", NUMBERS, rounds=True)(call("sum", _reduction))
form("math", NUMBERS, takes_empty=False)(call("max min amax amin", _reduction))
form("math", FLOATS, rounds=True, takes_empty=False)(call("mean prod logsumexp", _reduction))
form("math", NUMBERS, WITH_AXES, takes_empty=False)(
    call("argmax argmin", lambda d, x: f'{d.axis(x)}, {d.flag()}, "{d.one(*INTEGERS)}"'),
    lambda d, x: f"paddle.{d.one('cummax', 'cummin')}({x}, {d.axis(x)})[{d.int(0, 1)}]",
    call("sort", lambda d, x: f"{d.axis(x)}, {d.flag()}"),
    lambda d, x: f"paddle.topk({x}, {d.int(1, min(x.sizes[a := d.axis(x)]))}, {a}, {d.flag()})[0]",
)
form("math", NUMBERS, WITH_AXES, rounds=True)(call("cumsum", lambda d, x: f"{d.axis(x)}"))
form("math", FLOATS, WITH_AXES, rounds=True, takes_empty=False)(
    call("F.softmax F.log_softmax logcumsumexp cumprod", lambda d, x: f"{d.axis(x)}"),
    call("paddle.linalg.norm", lambda d, x: f"{d.one(1, 2, 3)}, {d.axis(x)}, {d.flag()}"),
)

form("casts", often=3)(call("cast", lambda d, x: f'"{d.one(*ANY)}"'))
# Paddle 2 truncates to float16 where ONNX rounds, so only whole numbers go there.
form("casts", FLOATS)(lambda d, x: f'{x}.floor().astype("float16").astype("{d.one(*FLOATS)}")')
form("casts", INTEGERS)(
    lambda d, x: f'{x}.astype("{d.one("uint8", "int8", "int16")}").astype("{d.one(*ANY)}")'
)


def _condition(d: Draft) -> str:
    value = d.one(*d.values)
    if value.rank and d.flag():
        return f"paddle.shape({value})[{d.axis(value)}] > {d.int(1, 3)}"
    return f"{d.input([], 'int64', stored=0.2)} > 0"


def _trips(d: Draft) -> int | Value:
    return d.one(d.int(0, 3), d.input([], "int64", (0, 3)))


def _write(d: Draft, x: Value) -> str:
    """A function that changes a tensor like `x` in place, whole or in one row, and returns it."""
    change = d.keeping_type(x, "s")
    if x.rank and d.flag():
        row = d.one(0, -1)
        return f"lambda s: set_row(s, {row}, ({change})[{row}])"
    return f"lambda s: paddle.assign({change}, s)"


@form("control", NUMBERS, rounds=True, takes_empty=False)
def _branch(d: Draft, x: Value) -> str:
    sides = [d.keeping_type(x, x.name), d.one(x.name, d.keeping_type(x, x.name))]
    d.random.shuffle(sides)
    return f"cond({_condition(d)}, lambda: {sides[0]}, lambda: {sides[1]})"


@form("control", NUMBERS, rounds=True, takes_empty=False)
def _loop(d: Draft, x: Value) -> str:
    trips = _trips(d)
    body = d.keeping_type(x, "s")
    if d.chance(0.3):
        body = f'({body}) + i.astype("{x.dtype}")'
    start = f'[paddle.full([], 0, "int64"), {x}.clone()]'
    return f"while_loop(lambda i, s: i < {trips}, lambda i, s: [i + 1, {body}], {start})[1]"


@form("control", NUMBERS, rounds=True, takes_empty=False)
def _write_from_inside(d: Draft, x: Value) -> str:
    if d.flag():
        return f"written_in_branch({x}, {_condition(d)}, {_write(d, x)})"
    return f"written_in_loop({x}, {_trips(d)}, {_write(d, x)})"


@form("control", NUMBERS, rounds=True, takes_empty=False)
def _write_through_alias(d: Draft, x: Value) -> str:
    reading = f"reads_other_name={d.chance(0.3)}"
    if d.flag():
        return f"aliased_by_branch({x}, {_condition(d)}, {_write(d, x)}, {reading})"
    return f"aliased_by_loop({x}, {_trips(d)}, {_write(d, x)}, {reading})"
