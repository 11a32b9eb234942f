"""Normalizations."""

import paddle.nn.functional as F
from cases._edits import renamed
from cases._nn import call
from table import T, V, append, case, legacy, made, pir, weight

import paddle

ONE = {"*": 1}


def vector(size, dtype="float32"):
    return weight(T([size], dtype))


def positive(size, dtype="float32"):
    return weight(T([size], dtype, (0.5, 2)))


def affine(size, dtype="float32"):
    return {"weight": vector(size, dtype), "bias": vector(size, dtype)}


def batch_norm(name, shape, dtype="float32", parameters=affine, **arguments):
    statistics = {"running_mean": vector(3, dtype), "running_var": positive(3, dtype)}
    call(
        name,
        "batch_norm",
        {"x": T(shape, dtype), **statistics, **parameters(3, dtype)},
        **arguments,
    )


batch_norm("plain", [-1, 3, 2, -1], epsilon=1e-3, nodes=ONE, lowest=7)
batch_norm("matrix", [-1, 3], data_format="NC")
batch_norm("three_axes", [2, 3, 2], data_format="NCL")
batch_norm("five_axes", [1, 3, 2, 1, 2], data_format="NCDHW")
batch_norm("nhwc", [1, 2, 2, 3], data_format="NHWC")
batch_norm("float64", [1, 3, 2, 2], "float64")
batch_norm("no_parameters", [1, 3, 2, 2], parameters=lambda *_: {})
batch_norm("global_stats", [2, 3, 2, 2], use_global_stats=True, nodes=ONE)
batch_norm("trainable_statistics", [2, 3, 2, 2], use_global_stats=False, only="pir")
SLOTS = {
    "X": T([2, 3, 2, 2]),
    "Scale": vector(3),
    "Bias": vector(3),
    "Mean": vector(3),
    "Variance": positive(3),
}


def raw_batch_norm(**slots):
    written = {"Y": "float32", "MeanOut": slots["Mean"], "VarianceOut": slots["Variance"]}
    return append("batch_norm", **slots, is_test=True, use_global_stats=False, out=written)[0]


case("batch_norm/no_global_stats", raw_batch_norm, **SLOTS, only="legacy", nodes=ONE)
# Only a GPU build has this operator, which at inference is batch_norm.
SYNC = renamed("batch_norm", "sync_batch_norm")
case("sync_batch_norm/plain", raw_batch_norm, **SLOTS, only="legacy", edit_after=SYNC, nodes=ONE)
batch_norm("sync", [1, 3, 2, 2], only="pir", edit_after=SYNC, nodes=ONE)

call(
    "plain",
    "layer_norm",
    {"x": T([-1, -1, 4]), **affine(4)},
    normalized_shape=4,
    epsilon=1e-3,
    nodes=ONE,
    lowest=7,
)
call(
    "two_axes", "layer_norm", {"x": T([-1, 2, 3]), **affine(6)}, normalized_shape=[2, 3], nodes=ONE
)
call("no_parameters", "layer_norm", {"x": T([2, 4])}, normalized_shape=4)
call("only_bias", "layer_norm", {"x": T([2, 4]), "bias": vector(4)}, normalized_shape=4)
call(
    "float64", "layer_norm", {"x": T([2, 4], "float64"), **affine(4, "float64")}, normalized_shape=4
)
legacy("layer_norm/defaults", "layer_norm", X=T([2, -1, 3]), out=["Y", "Mean", "Variance"])
legacy(
    "layer_norm/moments",
    "layer_norm",
    X=T([2, 2, 3]),
    begin_norm_axis=2,
    out=["Y", "Mean", "Variance"],
)

call("plain", "instance_norm", {"x": T([-1, 3, 2, -1]), **affine(3)}, eps=0.1, nodes=ONE, lowest=7)
call("no_parameters", "instance_norm", {"x": T([2, -1, 4])})
call("matrix", "instance_norm", {"x": T([2, 3]), **affine(3)})
call("float64", "instance_norm", {"x": T([1, 3, 2, 2, 2], "float64"), **affine(3, "float64")})


def group_norm(name, shape, **arguments):
    case(
        f"group_norm/{name}", lambda x: made(paddle.nn.GroupNorm, 2, 4, **arguments)(x), x=T(shape)
    )


group_norm("plain", [-1, 4, 2, -1], epsilon=0.1)
group_norm("nhwc", [1, 2, 3, 4], data_format="NHWC")
group_norm("three_axes", [2, 4, 3])
group_norm("matrix", [3, 4], epsilon=0.1)
group_norm("no_parameters", [1, 4, 2, 2], weight_attr=False, bias_attr=False)
legacy(
    "group_norm/float64_moments",
    "group_norm",
    X=T([2, 4, 2, 1], "float64"),
    groups=2,
    out=["Y", "Mean", "Variance"],
)

SUMS = {
    "X": V([[1.0, 2.0, 0.0, 3.0], [0.0, -1.0, 2.0, 0.5]]),
    "BatchSize": positive(4),
    "BatchSum": vector(4),
    "BatchSquareSum": positive(4),
}
SHIFT = {"scale_w": vector(4), "bias": vector(4), "enable_scale_and_shift": True}
legacy("data_norm/plain", "data_norm", **SUMS, out=["Y", "Means", "Scales"])
legacy("data_norm/slots", "data_norm", **SUMS, slot_dim=2)
legacy("data_norm/shifted", "data_norm", **SUMS, **SHIFT)
legacy("data_norm/shifted_slots", "data_norm", **SUMS, **SHIFT, slot_dim=2)

for layout, shape in (("NCHW", [-1, 3, 2, 2]), ("NHWC", [1, 2, 2, 3]), ("AnyLayout", [2, 3, 2, 3])):
    legacy(
        f"affine_channel/{layout}",
        "affine_channel",
        X=T(shape),
        Scale=vector(3),
        Bias=vector(3),
        data_layout=layout,
    )
    pir(f"affine_channel/{layout}_pir", "affine_channel", T(shape), vector(3), vector(3), layout)
legacy(
    "affine_channel/matrix",
    "affine_channel",
    X=T([2, 3]),
    Scale=vector(3),
    Bias=vector(3),
    data_layout="NCHW",
)

legacy("lrn/defaults", "lrn", X=T([-1, 6, 2, 1], "float32", (-30, 30)), nodes=ONE)
legacy("lrn/nhwc", "lrn", X=T([1, 2, 2, 4]), n=3, k=1.5, alpha=0.3, beta=0.6, data_format="NHWC")
case("local_response_norm", lambda x: F.local_response_norm(x, 3, alpha=0.5), x=T([1, 4, 2, 2]))

batch_norm("empty_batch", [(0, 1), 3, 2, 2], only="pir")
call(
    "empty_batch", "layer_norm", {"x": T([(0, 1), 4]), **affine(4)}, normalized_shape=4, only="pir"
)
call(
    "empty_batch", "group_norm", {"x": T([(0, 1), 4, 2, 2]), **affine(4)}, num_groups=2, only="pir"
)
call(
    "fp16",
    "layer_norm",
    {"x": T([2, 4], "float32", (-900, 900)), **affine(4)},
    normalized_shape=4,
    options={"fp16": True},
)
