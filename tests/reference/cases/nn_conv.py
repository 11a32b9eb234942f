"""Convolutions."""

from cases._nn import call
from table import T, V, legacy, pir, weight

ONE = {"*": 1}


def conv(name, function, x, w, dtype="float32", **arguments):
    call(name, function, {"x": T(x, dtype), "weight": weight(T(w, dtype))}, **arguments)


ANY = [-1, 2, -1, -1]
SIZES = [1, 2, (5, 6, 7), (8, 6, 4)]
conv("plain", "conv2d", ANY, [2, 2, 3, 3], padding=1, nodes=ONE, lowest=7)
conv(
    "every_attribute",
    "conv2d",
    [1, 4, 7, 6],
    [2, 2, 3, 2],
    stride=[2, 1],
    padding=[1, 0, 2, 1],
    dilation=[1, 2],
    groups=2,
    nodes=ONE,
)
conv("valid", "conv2d", [1, 2, 5, 5], [2, 2, 3, 3], padding="VALID", stride=2)
conv("same", "conv2d", [1, 2, 6, 5], [2, 2, 3, 4], padding="SAME", stride=2, nodes=ONE)
conv("same_dynamic", "conv2d", SIZES, [2, 2, 3, 4], padding="SAME", stride=2, nodes=ONE)
conv("same_dynamic_stride_1", "conv2d", SIZES, [1, 2, 2, 3], padding="SAME", nodes=ONE)
conv("same_dynamic_1x1", "conv2d", SIZES, [2, 2, 1, 1], padding="SAME", stride=2, nodes=ONE)
conv("same_dynamic_short_kernel", "conv2d", SIZES, [2, 2, 2, 3], padding="SAME", stride=[4, 2])
conv("depthwise", "conv2d", [1, 2, 5, 5], [4, 1, 3, 3], groups=2, padding=1, nodes=ONE)
conv("depthwise_same_dilated", "conv2d", SIZES, [2, 1, 3, 3], groups=2, padding="SAME", dilation=2)
conv("nhwc", "conv2d", [1, -1, 5, 2], [3, 2, 2, 3], padding=[1, 0], data_format="NHWC")
conv("float64", "conv2d", [1, 2, 4, 4], [2, 2, 3, 3], "float64")
call("run_time_filter", "conv2d", {"x": T([1, 2, 4, 4]), "weight": T([2, 2, 3, 3]), "bias": T([2])})
conv("plain", "conv1d", [-1, 2, -1], [3, 2, 3], padding=1, stride=2)
conv(
    "plain",
    "conv3d",
    [-1, 2, 3, 4, 4],
    [2, 1, 2, 3, 2],
    groups=2,
    stride=[1, 2, 1],
    padding=[1, 0, 0, 1, 1, 1],
    dilation=[1, 1, 2],
    nodes=ONE,
)
conv(
    "same_ndhwc",
    "conv3d",
    [1, (3, 4), 4, 3, 2],
    [2, 2, 2, 3, 2],
    padding="SAME",
    stride=2,
    data_format="NDHWC",
)
pir(
    "depthwise_conv2d/raw_pir",
    "depthwise_conv2d",
    T([1, 2, 4, 4]),
    T([2, 1, 2, 2]),
    [2, 1],
    [1, 0],
    "EXPLICIT",
    2,
    [1, 2],
    "NCHW",
)
legacy(
    "depthwise_conv2d/raw",
    "depthwise_conv2d",
    Input=T([1, 2, 4, 4]),
    Filter=T([2, 1, 2, 2]),
    groups=2,
)

UP = "conv2d_transpose"
SMALL = [1, 2, (2, 3, 4), (4, 3, 2)]
conv("plain", UP, SMALL, [2, 2, 2, 2], stride=2, nodes=ONE, lowest=7)
conv(
    "every_attribute",
    UP,
    [1, 4, 3, 3],
    [4, 1, 3, 2],
    stride=[2, 3],
    padding=[1, 0, 2, 1],
    output_padding=[1, 2],
    dilation=[1, 2],
    groups=2,
    nodes=ONE,
)
conv(
    "output_size",
    UP,
    [1, 2, 3, 3],
    [2, 1, 3, 3],
    stride=[2, 3],
    padding=1,
    output_size=[6, 8],
    nodes=ONE,
)
conv(
    "output_size_dynamic_input",
    UP,
    [1, 2, (3, 3), (3, 3)],
    [2, 1, 3, 3],
    stride=2,
    padding=1,
    output_size=[6, 5],
    nodes=ONE,
)
call(
    "run_time_output_size",
    UP,
    {
        "x": T([1, 2, 3, 3]),
        "weight": weight(T([2, 1, 3, 3])),
        "output_size": V([6, 5], [5, 6], dtype="int32"),
    },
    stride=2,
    padding=1,
)
conv("same", UP, [1, 2, 3, 4], [2, 1, 3, 4], stride=2, padding="SAME", dilation=2)
conv("same_dynamic", UP, SMALL, [2, 1, 3, 4], stride=2, padding="SAME")
conv("valid_nhwc", UP, [1, 2, 3, 2], [2, 3, 2, 2], stride=2, padding="VALID", data_format="NHWC")
conv("depthwise", UP, SMALL, [2, 1, 4, 4], stride=2, padding=1, groups=2, nodes=ONE)
conv("plain", "conv1d_transpose", [1, 2, -1], [2, 2, 3], stride=2, padding=1)
conv(
    "plain",
    "conv3d_transpose",
    [-1, 2, 2, 2, 2],
    [2, 1, 2, 3, 2],
    stride=[1, 2, 2],
    padding=[0, 1, 0],
    output_padding=[0, 1, 0],
    groups=2,
)
conv(
    "output_size_ndhwc",
    "conv3d_transpose",
    [1, 2, 2, 2, 2],
    [2, 1, 2, 2, 2],
    stride=2,
    output_size=[4, 5, 4],
    data_format="NDHWC",
)

# Old files lack the attributes that later releases added.
for operator in ("conv2d", "conv2d_transpose", "conv3d", "conv3d_transpose"):
    axes = int(operator[4])
    legacy(
        f"{operator}/defaults",
        operator,
        Input=T([1, 2, *[3] * axes]),
        Filter=weight(T([2] * (2 + axes))),
    )
legacy(
    "conv2d/any_layout",
    "conv2d",
    Input=T([1, 2, 3, 3]),
    Filter=T([1, 2, 2, 2]),
    data_format="AnyLayout",
)
for function in ("conv2d", UP):
    conv("empty_batch", function, [(0, 1), 2, 3, 3], [2, 2, 2, 2], only="pir")
