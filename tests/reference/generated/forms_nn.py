"""Layers, what is folded into them, and the spelled-out functions that the simplifier fuses."""

from __future__ import annotations

import math

from generated.draft import FLOATS, Draft, Value, fixed
from generated.form_table import call, form

_SPATIAL = {3: "L", 4: "HW", 5: "DHW"}
layer = form("layers", FLOATS, list(_SPATIAL), rounds=True, takes_empty=False, often=2)
dense = form("layers", FLOATS, range(1, 6), rounds=True, takes_empty=False)


def _layout(d: Draft, x: Value) -> tuple[str, int]:
    """A data format, and the axis of its channels."""
    spatial = _SPATIAL[x.rank]
    return (f"N{spatial}C", -1) if d.chance(0.25) else (f"NC{spatial}", 1)


def _with_affine(d: Draft, source: str, axis: int) -> str:
    """Follows a layer with scales and shifts, along the channels or along another axis."""
    for _ in range(d.one(0, 1, 1, 2)):
        y = d.add(source, rounds=True)
        along = axis % y.rank if d.chance(0.8) else d.int(0, y.rank - 1)
        shape = [d.fixed_size(y, along)] + [1] * (y.rank - 1 - along)
        constant = d.parameter(y, *d.one(shape, shape, shape, [1], []), between=(0.5, 2))
        source = d.one(f"{y} {d.one(*'+-*/')} {constant}", f"{constant} {d.one(*'+-*')} {y}")
        if y.rank > 1 and d.chance(0.3):
            source = _batch_norm(d, y)
    return source


def _batch_norm(d: Draft, x: Value) -> str:
    layout, axis = _layout(d, x) if x.rank > 2 else ("NC", 1)
    count = d.fixed_size(x, axis)
    mean, scale, bias = (d.parameter(x, count) for _ in range(3))
    variance = d.parameter(x, count, between=(0.5, 2))
    settings = f'epsilon={d.one(1e-5, 9e-4)}, data_format="{layout}"'
    return f"F.batch_norm({x}, {mean}, {variance}, {scale}, {bias}, {settings})"


def _convolution(d: Draft, x: Value) -> str:
    count = x.rank - 2
    layout, axis = _layout(d, x)
    channels = d.fixed_size(x, axis)
    groups = d.one(1, *(n for n in range(1, channels + 1) if channels % n == 0))
    filters = groups * d.int(1, 3)
    is_transposed = d.chance(0.3)
    first, second = (channels, filters) if is_transposed else (filters, channels)
    kernel = d.ints(count, 1, 3)
    if d.chance(0.25):
        pads = d.ints(2 * count, 0, 2)
        x = d.add(f'F.pad({x}, {pads}, value={d.one(0.0, 0.0, 1.0)}, data_format="{layout}")')
    spatial = x.sizes[2:] if axis == 1 else x.sizes[1:-1]
    dilation = d.ints(count, 1, d.one(1, 2))
    # Paddle's answer for a window that is larger than its padded axis is not defined.
    least = [(k - 1) * n + 1 - min(s) for k, n, s in zip(kernel, dilation, spatial, strict=True)]
    padding = d.one('"SAME"', [max(d.int(0, 1), (n + 1) // 2) for n in least])
    if is_transposed:
        padding = [d.int(0, (k - 1) // 2) for k in kernel]
    weights = d.parameter(x, first, second // groups, *kernel)
    source = (
        f"F.conv{count}d{'_transpose' * is_transposed}({x}, {weights}, "
        f"{d.parameter(x, filters) if d.flag() else None}, {d.ints(count, 1, 2)}, {padding}, "
        f'dilation={dilation}, groups={groups}, data_format="{layout}")'
    )
    return _with_affine(d, source, axis)


@layer
def _pool(d: Draft, x: Value) -> str:
    count = x.rank - 2
    kind = d.one("max", "avg")
    if d.chance(0.3):
        return f"F.adaptive_{kind}_pool{count}d({x}, {d.one(1, d.int(1, 4))})"
    if d.chance(0.25):
        x = d.add(f'F.pad({x}, {d.ints(2 * count, 0, 1)}, data_format="NC{_SPATIAL[x.rank]}")')
    kernel = [d.int(1, min(3, *size)) for size in x.sizes[2:]]
    strides = [d.int(1, size) for size in kernel]
    padding = d.one(0, '"SAME"', [d.int(0, (size - 1) // 2) for size in kernel])
    exclusive = f", exclusive={d.flag()}" * (kind == "avg")
    settings = f"ceil_mode={d.chance(0.3)}{exclusive}"
    return f"F.{kind}_pool{count}d({x}, {kernel}, {strides}, {padding}, {settings})"


@layer
def _resize(d: Draft, x: Value) -> str:
    count = x.rank - 2
    mode = d.one(*[["linear"], ["nearest", "bilinear", "bicubic"], ["trilinear"]][count - 1])
    like = d.one(*(value for value in d.values if value.rank >= count))
    target = d.one(
        f"size={d.ints(count, 1, 8)}",
        f"size=paddle.shape({like})[-{count}:].astype('int32')",
        f"scale_factor={d.one(2, 2, 3, 1.5, 1.3)}",
    )
    alignment = f", align_corners={d.flag()}, align_mode={d.int(0, 1)}" * (mode != "nearest")
    layout = _layout(d, x)[0].replace("L", "W")
    return f'F.interpolate({x}, {target}, mode="{mode}"{alignment}, data_format="{layout}")'


@layer
def _normalize(d: Draft, x: Value) -> str:
    count = d.fixed_size(x, 1)
    scale, bias = d.parameter(x, count), d.parameter(x, count)
    return d.one(
        f"F.instance_norm({x}, weight={scale}, bias={bias}, eps=9e-4)",
        f"F.group_norm({x}, {d.one(1, count)}, 9e-4, {scale}, {bias})",
        f"F.prelu({x}, {d.one(scale, d.parameter(x, 1))})",
    )


layer(_convolution, _convolution, lambda d, x: _with_affine(d, _batch_norm(d, x), 1))
form("layers", FLOATS, [4], takes_empty=False)(
    call("F.pad", lambda d, x: f'{d.ints(4, 0, 1)}, "{d.one("reflect", "replicate", "circular")}"'),
    call("F.pixel_shuffle F.pixel_unshuffle F.channel_shuffle", lambda d, x: "2"),
    call("F.unfold", lambda d, x: f"{d.ints(2, 1, 3)}, {d.int(1, 2)}, 1"),
)


@dense
def _linear(d: Draft, x: Value) -> str:
    width = d.int(1, 5)
    weights = d.parameter(x, d.fixed_size(x, -1), width)
    bias = d.parameter(x, width) if d.flag() else None
    return _with_affine(d, f"F.linear({x}, {weights}, {bias})", -1)


@dense
def _matmul(d: Draft, x: Value) -> str:
    flips_x, flips_y = x.rank > 1 and d.chance(0.3), d.chance(0.3)
    matrix = [x.sizes[-2 if flips_x else -1], d.any_size()]
    batch = [d.one(size, fixed(1)) for size in x.sizes[d.int(0, x.rank) : -2]]
    sizes = matrix[:1] if d.chance(0.15) else batch + (matrix[::-1] if flips_y else matrix)
    source = f"paddle.matmul({x}, {d.shaped(sizes, x.dtype)}, {flips_x}, {flips_y})"
    return _with_affine(d, source, -1)


@dense
def _layer_norm(d: Draft, x: Value) -> str:
    shape = [
        d.fixed_size(x, axis) for axis in range(d.one(x.rank - 1, d.int(0, x.rank - 1)), x.rank)
    ]
    scale, bias = (d.parameter(x, math.prod(shape)) if d.flag() else None for _ in range(2))
    return _with_affine(d, f"F.layer_norm({x}, {shape}, {scale}, {bias}, 9e-4)", -1)


@dense
def _spelled_out_norm(d: Draft, x: Value) -> str:
    axes = d.one([-1], [-1], d.axes(x))
    centred = d.add(f"{x} - {x}.mean({axes}, True)", rounds=True)
    square = d.one(f"{centred}.pow(2)", f"({centred} * {centred})", f"({centred} * {x}).abs()")
    variance = f"{square}.mean({d.one(axes, axes, [-1])}, {d.chance(0.9)}) + 0.1"
    source = d.one(f"{centred} / paddle.sqrt({variance})", f"{centred} * paddle.rsqrt({variance})")
    return _with_affine(d, source, -1)


@dense
def _spelled_out_activation(d: Draft, x: Value) -> str:
    """Each is near enough to a fusion that one wrong part must stop it."""
    y = d.one(x, x, x, d.broadcastable(x))
    return d.one(
        f"{x} * F.relu6({y} + {d.one(3, 3, 2)}) / {d.one(6, 6, 5)}",
        f"{x} * (paddle.clip({y} + 3, 0, {d.one(6, 6, 4)}) / 6)",
        f"{x} * F.hardsigmoid({y}, {d.one(1 / 6, 0.2)}, 0.5)",
        f"{d.one(0.5, 0.7)} * {x} * (1 + paddle.erf({y} / {d.one(2**0.5, 1.4)}))",
        f"0.5 * {x} * (1 + paddle.tanh(0.7978845608 * ({x} + 0.044715 * {y}.pow({d.one(3, 2)}))))",
    )
