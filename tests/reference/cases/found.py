"""Faults that random programs and reviews found, cut down.

A fixed opset has ONNX Runtime's optimizer on, which some of these need in order to show.
"""

import paddle.nn.functional as F
from cases._math import written_by
from table import T, V, case, weight

import paddle

OLD = {"options": {"opset": 9}}

case("diagonal/outside", lambda x: paddle.diagonal(x, 1, -2, -1), x=T([(5, 1), (5, 4), 1]), **OLD)
case("reciprocal/roll", lambda x: paddle.roll(x, -1, 0), x=T([(6, 3), 2]), **OLD)
case(
    "reciprocal/integers",
    lambda x, y: paddle.floor_divide(paddle.ones([1], "int64"), x) * y,
    x=V([1, 2, 3, -1]),
    y=V([7, 7, 7, 7]),
)
case(
    "flatten/empty",
    lambda x: paddle.flatten(x.unsqueeze([-1, 3]).transpose([1, 2, 3, 0]), 1, 3),
    x=T([0, (1, 4)], "int64"),
    only="pir",
    options={"opset": 8},
)
case("concat/empty", lambda x: paddle.concat([x, x]), x=T([-1, 0], "int64"), only="pir")
case("relu_then_clip", lambda x: F.relu(x).clip(0.5, 1), x=T([9], "float64"))
for label, settings in {"old": OLD, "every_opset": {}}.items():
    case(
        f"pad_then_max_pool/{label}",
        lambda x: F.max_pool2d(F.pad(x, [0, 1, 1, 0]), 2),
        x=T([1, 2, 3, 3], between=(-2, -1)),
        **settings,
    )
case("pad_then_average", lambda x: F.avg_pool2d(F.pad(x, [2, 0, 0, 0]), 2), x=T([1, 2, 4, 4]))
case(
    "layer_norm/float64_epsilon",
    lambda x, scale: F.layer_norm(x, [3], scale, None, 9e-4),
    x=T([-1, 4, 3], "float64", (-0.2, 0.2)),
    scale=weight(T([3], "float64")),
    options={"opset": 14},
)

# The version in a file does not tell how it spells the open end of a backward slice.
case(
    "backwards/3.0_beta", lambda x: x[::-1], x=T([4]), only="legacy", edit_after=written_by(3000000)
)
case(
    "backwards/backdated",
    lambda x: x[::-1],
    x=T([4]),
    only="legacy-3.2",
    edit_after=written_by(2004002),
)
case(
    "final_squeeze/two_empty_axes",
    lambda x: x.squeeze(0),
    x=T([(1, 2), (0, 2), (0, 3)]),
    only="pir",
    options={"opset": 14},
    warns="output-rank-varies",
    any_rank=True,
)

# ONNX Runtime's optimiser carries a Transpose down to the product, or past the Resize.
case(
    "far_transpose/product_with_vector",
    lambda x, y: [paddle.matmul(-1 - x.t(), y), paddle.matmul(y, (-1 - x.t()).t().abs())],
    x=T([5, 6]),
    y=T([5]),
)
case(
    "far_transpose/bicubic",
    lambda x: [
        F.interpolate(x, [2, 3], mode="bicubic", align_corners=True, data_format="NHWC"),
        F.interpolate(x.transpose([0, 3, 1, 2]).tanh(), [3, 2], mode="bicubic"),
    ],
    x=T([1, (4, 2), (5, 6), 2]),
)
case("flatten/before_empty_axis", lambda x: x.flatten(1, 2), x=T([1, 2, 4, (2, 0)]), only="pir")
