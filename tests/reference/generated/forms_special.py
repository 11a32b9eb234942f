"""Recurrent layers, layers with buffers, detection operators and quantisers."""

from __future__ import annotations

from generated.draft import NUMBERS, Draft, Value, fixed
from generated.form_table import form

_SINGLE = ["float32"]
_OPS = "paddle.vision.ops"
detection = form("detection", _SINGLE, [4], rounds=True, takes_empty=False, often=4)


@form("recurrent", _SINGLE, [3], rounds=True, takes_empty=False, often=12)
def _recurrent(d: Draft, x: Value) -> str:
    kind, is_time_major = d.one("LSTM", "GRU", "SimpleRNN"), d.flag()
    steps, batch = x.sizes[:2] if is_time_major else x.sizes[1::-1]
    lengths = d.input([batch], "int64", (1, min(steps)), stored=0) if d.chance(0.3) else None
    sizes = [d.fixed_size(x, 2), d.int(1, 4), d.int(1, 2)]
    settings = f'direction="{d.one("forward", "bidirect")}", time_major={is_time_major}'
    return f"recurrent(nn.{kind}, {x}, {sizes}, {lengths}, {settings})[{d.one(0, 0, -1)}]"


def _quantized(d: Draft, x: Value) -> str:
    scale = d.input([fixed(1)], "float32", (0.5, 3), stored=0.9)
    return f"fake_quantized({x}, {scale}, {d.one(8, 8, 8, 4)}, {d.int(0, 1)})"


def _quantized_product(d: Draft, x: Value) -> str:
    weights = d.parameter(x, d.fixed_size(x, -1), d.int(1, 4))
    return f"paddle.matmul({_quantized(d, x)}, {_quantized(d, weights)})"


form("quantized", _SINGLE, range(1, 6), rounds=True, takes_empty=False, often=4)(
    _quantized, _quantized_product
)


def _boxes(d: Draft, sizes: list[tuple[int, ...]], reach: float) -> str:
    """Corners in order, with the four numbers on a new last axis."""
    corner, extent = (d.input([*sizes, fixed(2)], "float32", (0.1, reach), stored=0) for _ in "ab")
    return f"paddle.concat([{corner}, {corner} + {extent}], -1)"


@detection
def _regions(d: Draft, x: Value) -> str:
    each, batch = d.int(1, 2), d.fixed_size(x, 0)
    boxes = _boxes(d, [fixed(each * batch)], 2)
    common = f'{x}, {boxes}, paddle.full([{batch}], {each}, "int32"), {tuple(d.ints(2, 1, 3))}'
    scale = d.one(1.0, 0.5, 0.7)
    return d.one(
        f"{_OPS}.roi_align({common}, {scale}, {d.one(-1, 1, 2)}, {d.flag()})",
        f"{_OPS}.roi_pool({common}, {scale})",
    )


@detection
def _deformable(d: Draft, x: Value) -> str:
    kernel = d.one(1, 3)
    offsets, mask = (
        d.input([x.sizes[0], fixed(count * kernel**2), *x.sizes[2:]], "float32", stored=0)
        for count in (2, 1)
    )
    weights = d.parameter(x, d.int(1, 3), d.fixed_size(x, 1), kernel, kernel)
    return f"{_OPS}.deform_conv2d({x}, {offsets}, {weights}, padding={kernel // 2}, mask={mask})"


@detection
def _yolo_head(d: Draft, x: Value) -> str:
    classes = d.int(1, 2)
    head = d.add(f"F.conv2d({x}, {d.parameter(x, 5 + classes, d.fixed_size(x, 1), 1, 1)})", True)
    sizes = d.input([x.sizes[0], fixed(2)], "int32", (4, 9), stored=0)
    settings = f"{d.one(0.01, 0.4)}, 2, {d.flag()}, scale_x_y={d.one(1.0, 1.2)}"
    return f"{_OPS}.yolo_box({head}, {sizes}, [3, 2], {classes}, {settings})[{d.int(0, 1)}]"


@form("detection", _SINGLE, [3], rounds=True, takes_empty=False, often=4)
def _matrix_nms(d: Draft, x: Value) -> str:
    """The scores are new inputs, which do not tie."""
    boxes = _boxes(d, [x.sizes[0], x.sizes[2]], 0.5)
    scores = d.input(x.sizes, "float32", (0, 1), stored=0)
    limits = f"{d.one(0.1, 0.5)}, {d.one(0.0, 0.3)}, {d.one(-1, 3)}, {d.one(-1, 4)}"
    settings = f"{d.flag()}, 2.0, {d.one(-1, 0)}, {d.flag()}"
    return f"{_OPS}.matrix_nms({boxes}, {scores}, {limits}, {settings})[{d.one(0, 0, 1)}]"


@form("detection", _SINGLE, [3], rounds=True, takes_empty=False, often=4)
def _hard_nms(d: Draft, x: Value) -> str:
    boxes = _boxes(d, [x.sizes[0], x.sizes[2]], 0.5)
    scores = d.input(x.sizes, "float32", (0, 1), stored=0)
    limits = (
        f"score_threshold={d.one(0.1, 0.5)}, nms_top_k={d.one(-1, 3)}, keep_top_k={d.one(-1, 4)}"
    )
    rule = f"nms_threshold={d.one(0.1, 0.3, 0.7)}, normalized={d.flag()}, nms_eta={d.one(1.0, 0.8)}"
    return f"hard_nms({boxes}, {scores}, {limits}, {rule}, background_label={d.one(-1, 0)})"


@form("buffers", NUMBERS, range(1, 6), takes_empty=False, often=3)
def _buffers(d: Draft, x: Value) -> str:
    return f'buffered({x}, {d.fixed_size(x, -1)}, "{x.dtype}", {d.flag()})'
