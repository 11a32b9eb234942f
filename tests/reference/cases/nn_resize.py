"""Interpolation, and sampling at a grid."""

import numpy as np
from cases._nn import call
from table import T, V, case, legacy, pir

import paddle

ONE = {"*": 1}
SIZES = [1, 1, (3, 5), (5, 2)]


def resize(name, shape, dtype="float32", **arguments):
    call(name, "interpolate", {"x": T(shape, dtype)}, **arguments)


MODES = {
    "nearest": {"mode": "nearest"},
    "bilinear": {"mode": "bilinear"},
    "bilinear_mode_1": {"mode": "bilinear", "align_mode": 1},
    "bilinear_corners": {"mode": "bilinear", "align_corners": True},
    "bicubic": {"mode": "bicubic"},
    "bicubic_corners": {"mode": "bicubic", "align_corners": True},
}
for name, mode in MODES.items():
    resize(f"{name}/double", [(1, 2), 1, (2, 3), (3, 2)], scale_factor=2, nodes=ONE, **mode)
    resize(f"{name}/size", [-1, 1, 3, 5], size=[5, 3], nodes=ONE, lowest=7, **mode)
    resize(f"{name}/size_dynamic", SIZES, size=[4, 3], **mode)
    resize(f"{name}/fraction", [1, 1, 5, 5], scale_factor=[1.5, 0.7], lowest=7, **mode)
    resize(f"{name}/fraction_dynamic", SIZES, scale_factor=[0.7, 1.5], **mode)
    resize(f"{name}/same_size", [1, 1, (3, 7), 4], scale_factor=1.2, **mode)
    resize(f"{name}/one_axis_same_size", [1, 1, 3, 6], scale_factor=1.2, **mode)
    resize(f"{name}/to_one", [1, 1, 4, 3], size=[1, 4], **mode)
    resize(f"{name}/from_one", [1, 1, 1, 2], size=[3, 3], **mode)
    resize(f"{name}/nhwc_float64", [1, 2, 3, 2], "float64", size=[3, 4], data_format="NHWC", **mode)
    call(
        f"{name}/run_time_size",
        "interpolate",
        {"x": T([1, 1, 3, 4]), "size": V([5, 3], [1, 6], dtype="int32")},
        **mode,
    )
    call(
        f"{name}/run_time_scale",
        "interpolate",
        {"x": T([1, 1, 3, 4]), "scale_factor": V([1.5, 2.0], [0.5, 1.3])},
        **mode,
    )

for name, mode in {
    "half": {},
    "mode_1": {"align_mode": 1},
    "corners": {"align_corners": True},
}.items():
    resize(f"linear/{name}", [1, 2, -1], size=[7], mode="linear", data_format="NCW", **mode)
    resize(
        f"linear/{name}_nwc",
        [1, 4, 2],
        scale_factor=[1.6],
        mode="linear",
        data_format="NWC",
        **mode,
    )
    resize(
        f"trilinear/{name}",
        [1, 1, 2, (2, 3), 2],
        size=[3, 4, 3],
        mode="trilinear",
        data_format="NCDHW",
        **mode,
    )
    resize(
        f"trilinear/{name}_ndhwc",
        [1, 2, 2, 3, 2],
        scale_factor=1.5,
        mode="trilinear",
        data_format="NDHWC",
        **mode,
    )
resize("nearest/five_axes", [1, 1, 2, 2, 3], scale_factor=[2, 1.5, 1], data_format="NCDHW")
resize("nearest/triple", SIZES, scale_factor=3, nodes=ONE)
resize("nearest/halve", [1, 1, (4, 5), (7, 6)], scale_factor=0.5, nodes=ONE)
resize("area", [1, 1, 5, 4], size=[3, 2], mode="area")
for dtype in ("float16", "uint8", "int32", "int64"):
    call(
        f"nearest/{dtype}",
        "interpolate",
        {"x": T([1, 1, 2, 3], dtype, (0, 99))},
        scale_factor=2,
        only="pir",
    )
call(
    "nearest/large_int64", "interpolate", {"x": V([[[[2**60 + 1, 3]]]])}, scale_factor=2, only="pir"
)
call(
    "bilinear/uint8",
    "interpolate",
    {"x": T([1, 1, 2, 3], "uint8", (0, 255))},
    scale_factor=2,
    mode="bilinear",
    only="pir",
)
resize("bilinear/float16", [1, 1, 2, 3], "float16", scale_factor=2, mode="bilinear", only="pir")
case(
    "interpolate/size_of_another",
    lambda x, y: paddle.nn.functional.interpolate(x, [paddle.shape(y)[0], 4], mode="bilinear"),
    x=T([1, 1, 2, 3]),
    y=T([-1]),
)


def ramp(*widths):
    return V(*(np.arange(width, dtype="float32").reshape(1, 1, 1, width) for width in widths))


# At these sizes float32 rounding moves a coordinate across a whole number, in Paddle or in ONNX.
for width, size in ((2, 82), (14, 46), (26, 22), (6, 74), (21, 27), (14, 18)):
    call(f"nearest/{width}_to_{size}", "interpolate", {"x": ramp(width)}, size=[1, size])
call(
    "nearest/rounding_dynamic",
    "interpolate",
    {"x": ramp(14, 26, 2), "size": V([1, 46], [1, 22], [1, 82], dtype="int32")},
)
call("nearest/times_41", "interpolate", {"x": ramp(2, 3)}, scale_factor=[1, 41])

for operator in ("nearest_interp", "nearest_interp_v2"):
    NEAREST = {"interp_method": "nearest", "align_corners": True}
    legacy(f"{operator}/corners_2_to_3", operator, X=ramp(2), out_h=1, out_w=3, **NEAREST)
    legacy(f"{operator}/corners_ties", operator, X=ramp(4, 8, 14), out_h=2, out_w=23, **NEAREST)
    for scale in (2.0, 3.0, 4.0):
        scales = [scale, scale] if operator.endswith("v2") else scale
        legacy(
            f"{operator}/corners_times_{scale}",
            operator,
            X=T([1, 1, (1, 2), (5, 3)]),
            scale=scales,
            **NEAREST,
        )
pir(
    "nearest_interp/corners",
    "nearest_interp",
    ramp(2),
    None,
    None,
    None,
    "NCHW",
    -1,
    1,
    3,
    [],
    "nearest",
    True,
    1,
)

for method, shape in {
    "linear": [1, 1, 5],
    "bilinear": [1, 1, 3, 5],
    "nearest": [1, 1, 3, 5],
    "bicubic": [1, 1, 3, 5],
    "trilinear": [1, 1, 2, 3, 3],
}.items():
    legacy(
        f"{method}_interp/fraction",
        f"{method}_interp",
        X=T(shape),
        scale=1.5,
        interp_method=method,
        align_corners=False,
        align_mode=0,
    )
V1 = "bilinear_interp"
X = T([1, 1, 3, 3])
SIZE = V([4, 5], [2, 3], dtype="int32")
legacy(f"{V1}/defaults", V1, X=T(SIZES), out_h=4, out_w=3)
legacy(f"{V1}/fraction_dynamic", V1, X=T(SIZES), scale=1.5, align_corners=False)
legacy(f"{V1}/run_time_scale", V1, X=X, Scale=V([1.5], [2.0]), align_corners=False)
legacy(
    f"{V1}/out_size_over_scale",
    V1,
    X=X,
    OutSize=SIZE,
    scale=2.0,
    out_h=9,
    out_w=9,
    align_corners=False,
)
legacy(
    f"{V1}/size_list_first", V1, X=X, OutSize=SIZE, SizeTensor=[V([2], "int32"), V([4], "int32")]
)
legacy(f"{V1}_v2/defaults", f"{V1}_v2", X=X, out_h=4, out_w=2)
legacy(f"{V1}_v2/one_run_time_scale", f"{V1}_v2", X=X, Scale=V([1.5], [2.0]), align_corners=False)
legacy(
    f"{V1}_v2/out_size_and_scale",
    f"{V1}_v2",
    X=X,
    OutSize=SIZE,
    scale=[2.0, 2.0],
    align_corners=False,
)


def grid(*shape):
    return T(list(shape), "float32", (-3.5, 3.5))


for mode in ("bilinear", "nearest"):
    for padding in ("zeros", "border", "reflection"):
        for corners in (True, False):
            how = {"mode": mode, "padding_mode": padding, "align_corners": corners}
            name = f"{mode}_{padding}_{corners}"
            call(
                name,
                "grid_sample",
                {"x": T([2, 2, 3, 4]), "grid": grid(2, 3, 4, 2)},
                **how,
                lowest=7,
            )
    call(
        f"{mode}_dynamic",
        "grid_sample",
        {
            "x": T([(1, 2), 2, (2, 3), (4, 1)]),
            "grid": T([(1, 2), (3, 2), 3, 2], "float32", (-1.2, 1.2)),
        },
        mode=mode,
    )
    call(
        f"{mode}_five_axes",
        "grid_sample",
        {"x": T([2, 1, 2, 3, 4]), "grid": T([2, 2, 2, 3, 3], "float32", (-1.3, 1.3))},
        mode=mode,
        align_corners=False,
    )
    call(
        f"{mode}_five_axes_reflection",
        "grid_sample",
        {"x": T([1, 1, 2, 3, 4]), "grid": grid(1, 2, 2, 3, 3)},
        mode=mode,
        padding_mode="reflection",
    )
    call(
        f"{mode}_one_row_reflection",
        "grid_sample",
        {"x": T([1, 1, 1, 3]), "grid": grid(1, 2, 3, 2)},
        mode=mode,
        padding_mode="reflection",
    )
    call(
        f"{mode}_float64",
        "grid_sample",
        {"x": T([1, 1, 3, 3], "float64"), "grid": T([1, 2, 3, 2], "float64", (-1, 1))},
        mode=mode,
    )
HALVES = V([[[[-1.0, 0.0], [-0.5, 0.0], [0.0, 0.0], [0.5, 0.0], [1.0, 0.0]]]])
call(
    "nearest_halves",
    "grid_sample",
    {"x": V([[[[1.0, 2.0, 3.0, 4.0]]]]), "grid": HALVES},
    mode="nearest",
    align_corners=False,
    only=["legacy", "legacy-3.2", "pir", "pir-3.3"],
)
call(
    "one_node",
    "grid_sample",
    {"x": T([1, 1, 2, 2]), "grid": T([1, 1, 2, 2])},
    nodes={16: ONE, 20: ONE},
)
legacy(
    "grid_sampler/defaults",
    "grid_sampler",
    X=T([1, 1, 3, 3]),
    Grid=T([1, 2, 3, 2], "float32", (-1.2, 1.2)),
)

for corners in (True, False):
    call(
        f"plain_{corners}",
        "affine_grid",
        {"theta": T([2, 2, 3])},
        out_shape=[2, 1, 3, 4],
        align_corners=corners,
    )
    call(
        f"one_row_{corners}",
        "affine_grid",
        {"theta": T([1, 2, 3])},
        out_shape=[1, 1, 1, 3],
        align_corners=corners,
    )
    call(
        f"five_axes_{corners}",
        "affine_grid",
        {"theta": T([1, 3, 4], "float64")},
        out_shape=[1, 1, 2, 3, 2],
        align_corners=corners,
    )
call(
    "run_time_shape",
    "affine_grid",
    {"theta": T([2, 2, 3]), "out_shape": V([2, 1, 2, 3], [2, 1, 4, 2], dtype="int32")},
)

for mode in ("nearest", "bilinear"):
    resize(f"{mode}/empty_batch", [(0, 1), 1, 2, 3], size=[3, 4], mode=mode, only="pir")
    resize(f"{mode}/fp16", SIZES, scale_factor=2, mode=mode, options={"fp16": True})
    # Half precision cannot tell these coordinates apart.
    call(
        f"{mode}/fp16_wide",
        "interpolate",
        {"x": T([1, 1, 1, (700, 5)])},
        size=[1, 37],
        mode=mode,
        options={"fp16": True},
        only="pir",
    )
call(
    "nearest/fp16_rounding",
    "interpolate",
    {"x": T([1, 1, 1, (14, 26)])},
    size=[1, 46],
    options={"fp16": True},
    only="pir",
)

# 50 x 0.58 and 45 x 1.4 are whole in float32, and just under it in the float64 of Paddle 3.3.
for mode in ("nearest", "bilinear"):
    for name, x, scale in (
        ("static", ramp(50), 0.58),
        ("same_size", ramp(21), 1.1),
        ("dynamic", ramp(45, 20), 1.4),
    ):
        call(
            f"{mode}/float64_scale_{name}",
            "interpolate",
            {"x": x},
            scale_factor=[2, scale],
            mode=mode,
            only=["pir", "pir-3.3"],
        )
