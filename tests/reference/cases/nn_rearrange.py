"""Shuffles, shifts and patches."""

from cases._nn import call
from table import T, V, legacy, pir

ONE = {"*": 1}


def move(name, function, shape, dtype="float32", **arguments):
    call(name, function, {"x": T(shape, dtype)}, **arguments)


move("plain", "pixel_shuffle", [-1, 8, (1, 2), 2], upscale_factor=2, nodes=ONE, lowest=7)
move(
    "nhwc_float64", "pixel_shuffle", [1, 1, 2, 18], "float64", upscale_factor=3, data_format="NHWC"
)
move("plain", "pixel_unshuffle", [-1, 2, 2, 4], downscale_factor=2, lowest=7)
move(
    "nhwc_float64",
    "pixel_unshuffle",
    [1, 3, 6, 2],
    "float64",
    downscale_factor=3,
    data_format="NHWC",
)
move("plain", "channel_shuffle", [-1, 6, 1, -1], groups=2, lowest=7)
move("nhwc", "channel_shuffle", [1, 2, 1, 6], groups=3, data_format="NHWC")
legacy("shuffle_channel/plain", "shuffle_channel", X=T([-1, 6, 2, 1]), group=3)
legacy("shuffle_channel/defaults", "shuffle_channel", X=T([1, 2, 2, 1]))
pir("shuffle_channel/pir", "shuffle_channel", T([1, 6, 2, 1]), 2)

move("plain", "temporal_shift", [(3, 6), 5, 1, 2], seg_num=3, lowest=7)
move("nhwc", "temporal_shift", [4, 1, 2, (7, 10)], seg_num=2, shift_ratio=0.3, data_format="NHWC")
move("nothing_shifted", "temporal_shift", [2, 3, 1, 1], seg_num=2, shift_ratio=0.1)

EVERY = {"kernel_sizes": [2, 3], "strides": [2, 1], "paddings": [1, 0, 2, 1], "dilations": [2, 1]}
move("plain", "unfold", [1, 2, 3, 3], kernel_sizes=2, lowest=7)
move("every_attribute", "unfold", [(1, 2), 2, (3, 4), (4, 3)], "float64", **EVERY)
move("plain", "fold", [2, 8, 6], output_sizes=[3, 4], kernel_sizes=2, lowest=7)
move("every_attribute", "fold", [1, 12, 6], output_sizes=[6, 4], **EVERY | {"paddings": [1, 0]})
move("any_batch", "fold", [-1, 4, 2], output_sizes=[2, 3], kernel_sizes=2, only="legacy")
move("one_node", "fold", [1, 4, 4], output_sizes=[4, 4], kernel_sizes=2, strides=2, nodes={18: ONE})


def im2sequence(name, x, y=None, **attributes):
    given = {"strides": [1, 1], "paddings": [0, 0, 0, 0], "out_stride": [1, 1]} | attributes
    sizes = {"Y": y} if y else {}
    legacy(f"im2sequence/{name}", "im2sequence", X=x, **sizes, **attributes)
    order = ("kernels", "strides", "paddings", "out_stride")
    pir(f"im2sequence/{name}_pir", "im2sequence", x, y, *(given[key] for key in order))


im2sequence("defaults", T([2, 2, 3, 3]), kernels=[2, 2])
im2sequence("rounds_down", T([1, 1, 5, 5]), kernels=[2, 2], strides=[2, 2], out_stride=[2, 2])
im2sequence(
    "padded", T([(1, 3), 2, (3, 2), (4, 3)]), kernels=[2, 3], strides=[2, 1], paddings=[1, 0, 2, 1]
)
im2sequence("columns", T([-1, 2, 3, -1]), kernels=[3, 1])
im2sequence(
    "real_sizes",
    T([2, 2, 4, 4]),
    V([[8.0, 5.0], [3.0, 8.0]], [[4.0, 4.0], [5.0, 3.0]]),
    kernels=[2, 2],
    out_stride=[2, 2],
)
im2sequence(
    "real_sizes_padded",
    T([2, 1, 3, 4]),
    V([[5.0, 2.0], [2.0, 4.0]]),
    kernels=[2, 2],
    strides=[2, 1],
    paddings=[1, 1, 0, 1],
)
im2sequence(
    "real_sizes_any_batch",
    T([(1, 2), 1, 3, 3]),
    V([[2.0, 2.0]], [[2.0, 3.0], [3.0, 2.0]]),
    kernels=[2, 2],
)
