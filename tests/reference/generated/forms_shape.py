"""Forms that move elements, and forms whose arguments are computed from shapes."""

from __future__ import annotations

from recorder.saved_model import IS_PIR

from generated.draft import (
    ANY,
    FLOATS,
    INTEGERS,
    NUMBERS,
    Draft,
    Size,
    Unfit,
    Value,
    fixed,
    is_fixed,
    product,
)
from generated.form_table import call, form

WITH_AXES = range(1, 6)
MATRICES = range(2, 6)


def _replaced(x: Value, axis: int, size: Size) -> list[Size]:
    sizes = list(x.sizes)
    sizes[axis] = size
    return sizes


def _regrouped(d: Draft, x: Value) -> list[list[Size]]:
    """The sizes of `x`, factored, perhaps shuffled, and gathered into new axes."""
    factors = []
    for size in x.sizes:
        is_split = all(n and n % 2 == 0 for n in size) and is_fixed(size) and d.flag()
        factors += [fixed(2), fixed(size[0] // 2)] if is_split else [size]
    if d.chance(0.3):
        d.random.shuffle(factors)
    groups: list[list[Size]] = []
    for factor in factors:
        if d.chance(0.15):
            groups.append([])
        if groups and d.chance(0.35):
            groups[-1].append(factor)
        else:
            groups.append([factor])
    return groups


@form("reshapes", takes_empty=False, often=5)
def _reshape(d: Draft, x: Value) -> str:
    groups = _regrouped(d, x)
    items = [" * ".join(map(d.size_source, group)) or "1" for group in groups]
    for axis, (group, size) in enumerate(zip(groups, x.sizes, strict=False)):
        if product(group) == size and d.chance(0.3):
            items[axis] = "0"
    if items and d.flag():
        items[d.int(0, len(items) - 1)] = "-1"
    return f"{x}.reshape([{', '.join(items)}])"


def _ones(d: Draft, x: Value) -> str:
    ones = [axis for axis, size in enumerate(x.sizes) if size == fixed(1)]
    return str([d.spelled(axis, x.rank) for axis in d.random.sample(ones, d.int(1, len(ones)))])


form("reshapes", often=2)(
    call("unsqueeze", lambda d, x: d.one(f"{d.axis(x, 1)}", f"{[d.axis(x, 1), d.axis(x, 2)]}")),
    call("squeeze", _ones),
)
form("reshapes", NUMBERS, WITH_AXES, often=2)(
    call("flatten", lambda d, x: f"{(a := d.int(0, x.rank - 1))}, {d.int(a, x.rank - 1)}"),
)
form("reshapes", ranks=WITH_AXES, often=2)(
    call("transpose", lambda d, x: f"{d.random.sample(range(x.rank), x.rank)}"),
    call("transpose", lambda d, x: f"{[*range(1, x.rank), 0]}"),
)


def _bound(d: Draft) -> str:
    return d.one("", "", str(d.int(-4, 4)), str(d.int(0, 2)), d.one("100", "-100"))


def _subscript(d: Draft, size: Size) -> str:
    if min(size) and d.chance(0.2):
        return str(d.int(-min(size), min(size) - 1))
    if d.chance(0.3):
        return d.one(":", ":", "None, :")
    if d.chance(0.5):
        return d.one("1:", ":-1", "::2", "1::2", ":2", "-2:", "::-1")
    start, end, step = _bound(d), _bound(d), d.one(1, 1, 2, 3, -1, -2)
    # Paddle 2 reads outside the tensor when it walks backwards from beyond the axis.
    if step < 0 and start and not -min(size) <= int(start) < min(size):
        start = ""
    return f"{start}:{end}:{step}"


def _may_take_nothing(subscript: str, size: Size) -> bool:
    """Paddle 2 stops a backward slice short of the first element, unless its end is open."""
    if ":" not in subscript or "None" in subscript:
        return False
    window = slice(*(int(bound) if bound else None for bound in subscript.split(":")))
    stops_short = (window.step or 1) < 0 and window.stop is not None
    return any(list(range(each)[window]) in ([], [0] * stops_short) for each in size)


@form("slices", ranks=WITH_AXES, takes_empty=False, often=5)
def _index(d: Draft, x: Value) -> str:
    count, is_from_end = d.int(1, x.rank), d.chance(0.3)
    sizes = x.sizes[-count:] if is_from_end else x.sizes[:count]
    subscripts = [_subscript(d, size) for size in sizes]
    colons = {subscript.count(":") for subscript in subscripts}
    # With an integer and a step, Paddle 2 drops an empty axis too, and its result has no memory.
    if not IS_PIR and {0, 2} <= colons and any(map(_may_take_nothing, subscripts, sizes)):
        raise Unfit
    return f"{x}[{'..., ' * is_from_end}{', '.join(subscripts)}]"


@form("slices", ranks=WITH_AXES, often=3)
def _concat(d: Draft, x: Value) -> str:
    axis = d.axis(x)
    sizes = [d.one(x.sizes[axis], d.any_size()) for _ in range(d.int(0, 2))]
    parts = [x, *(d.shaped(_replaced(x, axis, size), x.dtype) for size in sizes)]
    d.random.shuffle(parts)
    return f"paddle.concat([{', '.join(map(str, parts))}], {axis})"


@form("slices", ranks=WITH_AXES, takes_empty=False, often=2)
def _split(d: Draft, x: Value) -> str:
    axis = d.axis(x)
    first = d.int(1, min(x.sizes[axis]) - 1)
    return f"paddle.split({x}, {d.one(2, [first, -1], [-1, first])}, {axis})[{d.int(0, 1)}]"


@form("slices", NUMBERS, WITH_AXES, takes_empty=False, often=2)
def _gather(d: Draft, x: Value) -> str:
    axis = d.int(0, x.rank - 1)
    if d.chance(0.3):
        indices = d.indices(_replaced(x, axis, d.any_size()), x.sizes[axis])
        return f"paddle.take_along_axis({x}, {indices}, {axis})"
    if d.chance(0.3):
        return f"paddle.gather_nd({x}, {d.indices([d.any_size(), fixed(1)], x.sizes[0])})"
    indices = d.indices([d.any_size()], x.sizes[axis])
    return f"paddle.{d.one('gather', 'index_select')}({x}, {indices}, {axis})"


@form("slices", NUMBERS, WITH_AXES, rounds=True, takes_empty=False)
def _scatter(d: Draft, x: Value) -> str:
    count = fixed(d.int(1, 3))
    updates = d.shaped(_replaced(x, 0, count), x.dtype)
    # Paddle 3's in-place pass would clear rows of the updates before it reads them.
    if updates == x:
        raise Unfit
    if d.flag():
        return f"paddle.scatter({x}, {d.indices([count], x.sizes[0])}, {updates}, False)"
    return f"paddle.scatter_nd_add({x}, {d.indices([count, fixed(1)], x.sizes[0])}, {updates})"


@form("slices", NUMBERS, WITH_AXES, takes_empty=False)
def _assign_part(d: Draft, x: Value) -> str:
    axis = d.int(0, x.rank - 1)
    part = d.shaped(x.sizes[:axis] + x.sizes[axis + 1 :], x.dtype)
    return f"paddle.select_scatter({x}, {part}, {axis}, {d.int(0, min(x.sizes[axis]) - 1)})"


form("slices")(
    lambda d, x: f"paddle.stack([{x}, {d.shaped(x.sizes, x.dtype)}], {d.axis(x, 1)})",
    call("tile", lambda d, x: f"{d.ints(d.int(1, x.rank + 1), 1, 2)}"),
    call("assign"),
)
form("slices", NUMBERS, WITH_AXES, takes_empty=False)(
    call("flip", lambda d, x: f"{d.axes(x)}"),
    call("roll", lambda d, x: f"{d.int(-7, 7)}, {d.one(None, d.axis(x))}"),
    call("repeat_interleave", lambda d, x: f"{d.int(1, 3)}, {d.axis(x)}"),
    call("F.pad", lambda d, x: f"{d.ints(2 * x.rank, 0, 1)}, value={float(d.int(0, 2))}"),
    lambda d, x: f"paddle.unbind({x}, {(a := d.axis(x))})[{d.int(0, d.fixed_size(x, a) - 1)}]",
    lambda d, x: f"paddle.masked_select({x}, {x} > {d.number(x)})",
    lambda d, x: f"{x}[{d.indices([d.any_size()], x.sizes[0])}]",
    lambda d, x: f"paddle.nonzero({x} > {d.number(x)})",
)
form("slices", NUMBERS, MATRICES, takes_empty=False)(
    call("tril triu", lambda d, x: f"{d.int(-2, 2)}"),
    call("diagonal", lambda d, x: f"{d.int(-1, 1)}, -2, -1"),
)


def _computed_size(d: Draft) -> str:
    """Arithmetic on some value's sizes that is never negative."""
    value = d.one(*(value for value in d.values if value.rank))
    size, other = (f"paddle.shape({value})[{d.axis(value)}]" for _ in range(2))
    return d.one(
        size,
        size,
        f"{size} + {d.one(1, other)}",
        f"{size} * {d.one(2, other)}",
        f"({size} + 1) // 2",
        f"{size} * 3 // 2",
        f"{size} // 2 * 2 + 1",
        f"{size} % 3 + 1",
        f"({size} - 3).abs() + 1",
        f"paddle.{d.one('minimum', 'maximum')}({size}, {other})",
        f'({size}.astype("float32") * 1.5).astype("int32")',
    )


def _computed_shape(d: Draft, rank: int) -> str:
    return f"[{', '.join(d.one('2', _computed_size(d), _computed_size(d)) for _ in range(rank))}]"


@form("sizes", takes_empty=False, often=3)
def _expand(d: Draft, x: Value) -> str:
    items = [d.one("2", _computed_size(d)) for _ in range(d.int(0, 1))]
    for size in x.sizes:
        items.append(d.one("-1", _computed_size(d) if size == fixed(1) else d.size_source(size)))
    return f"{x}.expand([{', '.join(items)}])"


@form("sizes", ranks=WITH_AXES, takes_empty=False, often=3)
def _slice_by_size(d: Draft, x: Value) -> str:
    size = _computed_size(d)
    start, end = d.one(("0", size), ("0", size), (f"-({size})", "100"), (f"{size} - 1", "100"))
    return f"paddle.slice({x}, [{d.int(0, x.rank - 1)}], [{start}], [{end}])"


@form("sizes", ranks=WITH_AXES, takes_empty=False, often=3)
def _reshape_by_vector(d: Draft, x: Value) -> str:
    shape = d.add(f"paddle.shape({x})")
    cut = d.int(1, x.rank)
    rest = f'paddle.full([1], -1, "{shape.dtype}")'
    vector = d.one(
        f"paddle.concat([{shape}[:{cut}], {rest}])",
        f"paddle.concat([{rest}, {shape}[{cut - 1}:]])",
        f"paddle.concat([{shape}[-1:], {shape}[:-1]])",
        f"paddle.concat([{shape}[:{cut}].prod(keepdim=True), {rest}])",
        f"{shape}.flip([0])",
        f"{shape}.roll(1)",
    )
    return f"{x}.reshape({vector})"


form("sizes", ranks=WITH_AXES)(
    call("shape numel"),
    lambda d, x: _computed_size(d),
    lambda d, x: f'paddle.full(paddle.shape({x}), {d.int(0, 2)}, "{d.one(*ANY)}")',
    lambda d, x: f'paddle.full({_computed_shape(d, d.int(1, 3))}, 1, "{d.one(*NUMBERS)}")',
    lambda d, x: f'paddle.arange({d.int(0, 1)}, {_computed_size(d)}, dtype="{d.one(*INTEGERS)}")',
    lambda d, x: f"{d.broadcastable(x)}.expand_as({x})",
    lambda d, x: f"{d.broadcastable(x)}.expand({d.shape_source(x.sizes)})",
    call("tile", lambda d, x: _computed_shape(d, 1)),
)
form("sizes", FLOATS, rounds=True)(
    lambda d, x: f'{x} {d.one(*"+*/")} ({_computed_size(d)}).astype("{x.dtype}")'
)
