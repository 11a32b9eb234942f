"""Operators that a model spells out, which the simplifier fuses, and their look-alikes."""

import math

import paddle.nn.functional as F
from cases._simplify import IMAGE, both, filters
from table import T, case

import paddle


def layer_norm(x, axis=-1):
    centred = x - x.mean(axis, keepdim=True)
    return centred / paddle.sqrt((centred**2).mean(axis, keepdim=True) + 1e-3)


def gelu(x, root=2**0.5):
    return 0.5 * x * (1 + paddle.erf(x / root))


def tanh_gelu(x):
    return 0.5 * x * (1 + paddle.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


case(
    "fused/layer_norm",
    lambda x, g, c: layer_norm(x) * g + c,
    x=IMAGE,
    g=filters(6),
    c=filters(6),
    nodes={"LayerNormalization": 1, "*": 1},
)
case(
    "fused/layer_norm_two_axes",
    lambda x: layer_norm(x, [2, 3]),
    x=IMAGE,
    nodes={"LayerNormalization": 1, "*": 1},
)
case("fused/gelu", gelu, x=IMAGE, nodes={20: {"Gelu": 1, "*": 1}, 17: {"Erf": 1, "*": 5}})
case(
    "fused/gelu_halved_last",
    lambda x: x * (1 + paddle.erf(x * 0.5**0.5)) * 0.5,
    x=IMAGE,
    nodes={20: {"Gelu": 1, "*": 1}},
)
case("fused/tanh_gelu", tanh_gelu, x=IMAGE, nodes={20: {"Gelu": 1, "*": 1}})
case(
    "fused/hard_swish",
    lambda x: x * F.relu6(x + 3) / 6,
    x=T([9], "float32", (-5, 5)),
    nodes={"HardSwish": 1, "*": 1},
)
case(
    "fused/hard_swish_of_ramp",
    lambda x: F.hardsigmoid(x) * x,
    x=T([9], "float32", (-5, 5)),
    nodes={"HardSwish": 1, "*": 1},
)
case("unfused/inner_axis", lambda x: layer_norm(x, 1), x=IMAGE, nodes={"LayerNormalization": 0})
case("unfused/other_root", lambda x: gelu(x, 1.4), x=IMAGE, nodes={20: {"Gelu": 0}})
case("unfused/other_slope", lambda x: F.hardsigmoid(x, 0.2) * x, x=IMAGE, nodes={"HardSwish": 0})
case(
    "unfused/other_operand",
    lambda x, y: y * F.relu6(x + 3) / 6,
    x=T([5]),
    y=T([5]),
    nodes={"HardSwish": 0},
)
case(
    "unfused/gate_is_output",
    lambda x: both(F.hardsigmoid(x), lambda gate: gate * x),
    x=IMAGE,
    nodes={"HardSwish": 0},
)
