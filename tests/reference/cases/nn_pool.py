"""Pools."""

from cases._nn import call
from table import T, V, case, legacy, pir

import paddle

ONE = {"*": 1}
SIZES = [1, 1, (5, 6, 7), (8, 7, 6)]


def pool(name, function, shape, dtype="float32", **arguments):
    call(name, function, {"x": T(shape, dtype)}, **arguments)


for kind in ("max_pool2d", "avg_pool2d"):
    pool("plain", kind, [-1, 2, -1, -1], kernel_size=3, stride=2, padding=1, nodes=ONE, lowest=7)
    pool(
        "uneven_padding",
        kind,
        SIZES,
        kernel_size=[3, 2],
        stride=[1, 2],
        padding=[0, 2, 1, 0],
        nodes=ONE,
    )
    pool("ceil", kind, SIZES, kernel_size=2, stride=2, ceil_mode=True, nodes=ONE, lowest=7)
    pool("ceil_padded", kind, SIZES, kernel_size=3, stride=2, padding=1, ceil_mode=True, nodes=ONE)
    pool("ceil_static", kind, [1, 1, 6, 7], kernel_size=3, stride=[2, 3], ceil_mode=True, nodes=ONE)
    pool(
        "ceil_empty_window",
        kind,
        SIZES,
        kernel_size=2,
        stride=[2, 3],
        padding=[1, 0],
        ceil_mode=True,
    )
    pool(
        "ceil_empty_window_static",
        kind,
        [1, 1, 5, 6],
        kernel_size=[2, 1],
        stride=2,
        padding=[1, 0],
        ceil_mode=True,
    )
    pool("same", kind, [1, 1, 6, 5], kernel_size=[3, 4], stride=2, padding="SAME", nodes=ONE)
    pool("same_dynamic", kind, SIZES, kernel_size=3, stride=2, padding="SAME", nodes=ONE)
    pool("same_dynamic_short_kernel", kind, SIZES, kernel_size=2, stride=[4, 2], padding="SAME")
    pool("valid_nhwc", kind, [1, -1, 5, 2], kernel_size=2, padding="VALID", data_format="NHWC")
    pool("kernel_past_the_edge", kind, [1, 2, 2, 4], kernel_size=[3, 2], stride=[3, 2], nodes=ONE)
    pool(
        "kernel_past_the_edge_dynamic",
        kind,
        [1, 2, (2, 3), (4, 5)],
        kernel_size=[3, 2],
        stride=[3, 2],
    )
    pool("float64", kind, SIZES, "float64", kernel_size=3, stride=2, padding=1)
    pool("float16", kind, [1, 1, 4, 4], "float16", kernel_size=2, only="pir")

AVG = "avg_pool2d"
pool("inclusive", AVG, SIZES, kernel_size=3, stride=1, padding=1, exclusive=False, nodes=ONE)
pool(
    "inclusive_float64", AVG, SIZES, "float64", kernel_size=3, stride=2, padding=1, exclusive=False
)
pool(
    "inclusive_ceil",
    AVG,
    SIZES,
    kernel_size=3,
    stride=2,
    exclusive=False,
    ceil_mode=True,
    nodes=ONE,
)
pool(
    "inclusive_ceil_padded",
    AVG,
    SIZES,
    kernel_size=3,
    stride=2,
    padding=1,
    exclusive=False,
    ceil_mode=True,
)
pool(
    "inclusive_uneven_padding",
    AVG,
    [1, 1, 5, 5],
    kernel_size=3,
    stride=1,
    padding=[1, 2, 2, 0],
    exclusive=False,
)
pool("inclusive_same", AVG, SIZES, kernel_size=[3, 4], stride=2, padding="SAME", exclusive=False)
pool("divisor", AVG, [1, 1, 4, 4], kernel_size=2, divisor_override=3)
pool("plain", "avg_pool1d", [1, 2, -1], kernel_size=3, stride=2, padding=1)
for kind in ("max_pool3d", "avg_pool3d"):
    pool(
        "ceil",
        kind,
        [1, 1, (3, 4), 4, 5],
        kernel_size=[2, 3, 2],
        stride=2,
        padding=[0, 1, 0],
        ceil_mode=True,
        nodes=ONE,
    )
    pool(
        "same_ndhwc",
        kind,
        [1, 3, 4, 3, 2],
        kernel_size=2,
        stride=2,
        padding="SAME",
        data_format="NDHWC",
    )
pool(
    "inclusive",
    "avg_pool3d",
    [1, 1, 4, 4, 3],
    kernel_size=3,
    stride=2,
    padding=1,
    ceil_mode=True,
    exclusive=False,
)

for kind in ("adaptive_avg_pool2d", "adaptive_max_pool2d"):
    call("5_to_3", kind, {"x": V([[[[0.0, 1.0, 2.0, 3.0, 4.0]]]])}, output_size=[1, 3], lowest=7)
    pool("global", kind, [-1, 2, -1, -1], output_size=1, nodes=ONE)
    pool("global_float64", kind, [1, 2, 3, 3], "float64", output_size=1)
    pool("even", kind, [-1, 1, 6, 7], output_size=[2, 3], nodes=ONE)
    pool("uneven", kind, [1, 2, 5, 6], output_size=[3, 4], lowest=7)
    pool("dynamic", kind, [-1, 1, (2, 6, 11), (7, 4, 1)], output_size=[3, 4])
    pool("larger", kind, [1, 1, 2, 3], output_size=[5, 4])
    pool("one_row", kind, SIZES, output_size=[1, 3])
    pool("uneven", kind.replace("2d", "3d"), [1, 1, (3, 5), 4, 5], output_size=[2, 3, 3])
    pool("uneven", kind.replace("2d", "1d"), [1, 2, -1], output_size=4)
pool("nhwc", "adaptive_avg_pool2d", [1, 5, -1, 2], output_size=[3, 2], data_format="NHWC")
pool("kept_width", "adaptive_avg_pool2d", [1, 1, 5, 3], output_size=[3, None])
case(
    "adaptive_avg_pool2d/run_time_size",
    lambda x, size: paddle._C_ops.pool2d(
        x, size, [1, 1], [0, 0], False, True, "NCHW", "avg", False, True, "EXPLICIT"
    ),
    x=T([1, 1, 5, 6]),
    size=V([2, 4], [3, 1]),
    only="pir",
)

for kind in ("max", "avg"):
    legacy(
        f"pool2d/{kind}_defaults",
        "pool2d",
        X=T([1, 1, 3, 4]),
        ksize=[2, 2],
        paddings=[1, 1],
        pooling_type=kind,
    )
    legacy(
        f"pool2d/{kind}_global",
        "pool2d",
        X=T([-1, 2, -1, 3]),
        ksize=[-1, -1],
        paddings=[1, 1],
        pooling_type=kind,
        global_pooling=True,
        nodes=ONE,
    )
    legacy(
        f"pool2d/{kind}_adaptive",
        "pool2d",
        X=T([1, 1, 5, 7]),
        ksize=[2, 3],
        pooling_type=kind,
        adaptive=True,
    )
    legacy(
        f"pool2d/{kind}_adaptive_one",
        "pool2d",
        X=T([1, 2, 3, 3]),
        ksize=[1, 1],
        pooling_type=kind,
        adaptive=True,
    )
    legacy(
        f"pool3d/{kind}_global",
        "pool3d",
        X=T([1, 2, 2, 3, 2]),
        ksize=[1, 1, 1],
        pooling_type=kind,
        global_pooling=True,
    )

TIES = V([[[[1.0, 3.0, 3.0, 0.0, 3.0], [3.0, 3.0, 1.0, 3.0, 0.0], [0.0, 3.0, 3.0, 1.0, 1.0]]]])
pool(
    "indices",
    "max_pool2d",
    [-1, 2, (4, 5), (5, 4)],
    kernel_size=3,
    stride=2,
    padding=1,
    return_mask=True,
)
pool("indices_static", "max_pool2d", [2, 2, 4, 3], kernel_size=2, return_mask=True, lowest=7)
pool(
    "indices_ceil", "max_pool2d", SIZES, kernel_size=2, ceil_mode=True, return_mask=True, only="pir"
)
pool(
    "indices_empty_window",
    "max_pool2d",
    [1, 1, 5, 4],
    kernel_size=2,
    padding=1,
    ceil_mode=True,
    return_mask=True,
    only="pir",
)
call("indices_ties", "max_pool2d", {"x": TIES}, kernel_size=2, stride=1, return_mask=True)
pool(
    "indices",
    "max_pool3d",
    [1, 2, 3, 4, 3],
    kernel_size=2,
    stride=[1, 2, 1],
    padding=[0, 1, 0],
    return_mask=True,
)
call("indices_ties", "adaptive_max_pool2d", {"x": TIES}, output_size=[2, 3], return_mask=True)
pool("indices", "adaptive_max_pool2d", [2, 1, -1, -1], output_size=[4, 3], return_mask=True)
pool("indices", "adaptive_max_pool3d", [1, 2, 3, 4, 5], output_size=[2, 2, 3], return_mask=True)
legacy(
    "max_pool2d_with_index/global",
    "max_pool2d_with_index",
    X=T([2, 2, -1, 3]),
    ksize=[1, 1],
    global_pooling=True,
    out={"Out": "float32", "Mask": "int32"},
)


def there_and_back(axes, **arguments):
    def build(x):
        functional = paddle.nn.functional
        pooled, mask = getattr(functional, f"max_pool{axes}d")(x, 2, return_mask=True)
        return getattr(functional, f"max_unpool{axes}d")(pooled, mask, 2, **arguments)

    return build


case("unpool/plain", there_and_back(2), x=T([-1, 2, 4, 4]))
case("unpool/output_size", there_and_back(2, output_size=[5, 5]), x=T([1, 2, 5, 5]))
case("unpool3d/plain", there_and_back(3), x=T([1, 2, 2, 4, 2]))
pir(
    "unpool/repeated_index",
    "unpool",
    T([1, 1, 2, 2]),
    V([[[[3, 3], [0, 8]]]], "int32"),
    [2, 2],
    [1, 1],
    [0, 0],
    [3, 3],
    "NCHW",
)

EMPTY = [(0, 1), 1, 3, 5]
pool("empty_batch", "max_pool2d", EMPTY, kernel_size=2, only="pir")
pool("empty_batch", "avg_pool2d", EMPTY, kernel_size=2, only="pir")
pool("empty_batch", "adaptive_avg_pool2d", EMPTY, output_size=[2, 3], only="pir")
pool("global_empty_batch", "adaptive_avg_pool2d", EMPTY, output_size=1, only="pir")
pool("fp16", "adaptive_avg_pool2d", SIZES, output_size=[2, 3], options={"fp16": True})
