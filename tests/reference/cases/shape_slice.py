"""Reading and writing windows, padding, and diagonals."""

import paddle.nn.functional as F
from table import T, V, append, case, legacy, pir

import paddle

S = slice
FAR = 2**31 - 1


def written(x, index, value):
    return paddle.static.setitem(x * 1, index, value)


case("slice", lambda x: x[1:, :-1], x=T([-1, 3]), nodes={"*": 1}, lowest=7)
case("slice/clamped", lambda x: paddle.slice(x, [1, 0], [-9, 1], [2, 99]), x=T([-1, -1], "int64"))
case("slice/one_index", lambda x: x[:, -1], x=T([2, -1]), nodes={"*": 1}, lowest=7)
case("slice/indices", lambda x: [x[0], x[-2], x[1, -1], x[-1, 1:], x[None, 0]], x=T([-1, -1]))
case("slice/empty", lambda x: [x[2:], x[1:1]], x=T([(2, 3), 2], "bool"))
case("slice/end_before_start", lambda x: paddle.slice(x, [0], [2], [1]), x=T([-1]), only="pir")
case(
    "slice/tensors",
    lambda x, starts, ends: paddle.slice(x, [0, 1], starts, ends),
    x=T([3, -1]),
    starts=V([0, -2], [-9, 1], "int32"),
    ends=V([2, FAR], [-1, 3], "int32"),
    lowest=7,
)
case(
    "slice/int64_extremes",
    lambda x, starts, ends: paddle.slice(x, [0], starts, ends),
    x=T([4]),
    starts=V([1], [-(2**62)]),
    ends=V([2**63 - 1], [2]),
)
case("slice/list", lambda x, n: x[1:n, n:], x=T([4, 4], "float64"), n=V(3, -2, "int32"), lowest=7)
case("slice/run_time_index", lambda x, i: [x[i], x[:, i]], x=T([3, 3]), i=V(1, -2), lowest=7)
case("slice/own_size", lambda x, y: y[: paddle.shape(x)[0]], x=T([-1]), y=T([5, 2]))
legacy(
    "slice/last_as_tensors",
    "slice",
    Input=T([3, 2]),
    StartsTensorList=[V([-1], [1], "int32"), V([0], "int32")],
    EndsTensorList=[V([0], [2], "int32"), V([1], "int32")],
    axes=[0, 1],
    starts=[-1, -1],
    ends=[-1, -1],
    infer_flags=[-1, -1],
    decrease_axis=[0],
)
legacy("slice/old", "slice", Input=T([-1, 3]), axes=[1], starts=[1], ends=[10000000])
legacy(
    "slice/clamped_index",
    "slice",
    Input=T([3, 2]),
    axes=[0],
    starts=[-7],
    ends=[1],
    decrease_axis=[0],
)

case("strided_slice", lambda x: x[::2, 1::2], x=T([-1, 5]), nodes={"*": 1}, lowest=7)
for name, size in (("static", 6), ("dynamic", (6, 7))):
    case(
        f"strided_slice/backwards_{name}",
        lambda x: [x[::-1], x[4:1:-2], x[-2::-3], x[:0:-1], x[9:-5:-1], x[::-2, 1]],
        x=T([size, 2], "int64"),
        only=["legacy", "pir", "legacy-3.2"],
    )
case(
    "strided_slice/outside",
    lambda x: [x[-9::-1], x[3:-1:-1], x[3:-9:-1], x[3:1:2], x[3:FAR:-1]],
    x=T([(4, 5)]),
    only="pir",
)
legacy(
    "strided_slice/old_far_end",
    "strided_slice",
    Input=T([(4, 5)]),
    axes=[0],
    starts=[3],
    ends=[-9],
    strides=[-1],
    infer_flags=[1],
)
case(
    "strided_slice/tensors",
    lambda x, starts, ends, steps: paddle.strided_slice(x, [0], starts, ends, steps),
    x=T([6]),
    starts=V([1], [-1], [4], "int32"),
    ends=V([9], [1], [-1], "int32"),
    steps=V([2], [-2], [-1], "int32"),
    lowest=7,
)
case("strided_slice/run_time_index", lambda x, i: x[i, ::2], x=T([3, 3]), i=V(1, -2))

case("crop", lambda x: [paddle.crop(x, [1, 2]), paddle.crop(x, [2, -1], [1, 1])], x=T([3, 4]))
case(
    "crop/tensors",
    lambda x, shape, offsets: paddle.crop(x, shape, offsets),
    x=T([3, 4]),
    shape=V([2, 2], [1, 3], "int32"),
    offsets=V([1, 2], [0, 1], "int32"),
)
legacy("crop/like", "crop", X=T([3, 4]), Y=T([2, 2]), offsets=[1, 1])

WINDOWS = (0, -1, S(1, None), (S(None), S(1, 3)), (1, S(None, -1)), (S(-2, 2), 2), (..., 0))
for name, shape in (("static", [3, 4]), ("dynamic", [(3, 4), (4, 3)])):
    case(
        f"set_value/{name}",
        lambda x: [written(x, window, 7) for window in WINDOWS],
        x=T(shape, "int32"),
        lowest=7,
    )
    case(
        f"set_value/steps_{name}",
        lambda x: [
            written(x, window, 0.5)
            for window in (S(None, None, 2), (1, S(None, None, -2)), (S(2, 0, -1), S(1, None, 2)))
        ],
        x=T(shape),
        lowest=7,
    )
case(
    "set_value/tensor",
    lambda x, v: [
        written(x, 1, v),
        written(x, (S(None), 0), v[0]),
        written(x, (0, S(None, None, -1)), v[None, None]),
        written(x, (S(None), None, 1), v[:1]),
        written(x, (..., S(1, 2)), v[:, :1]),
    ],
    x=T([-1, 2, 3]),
    v=T([2, 3]),
)
case("set_value/whole", lambda x, v: written(x, S(None), v), x=T([-1, 2]), v=T([2]))
case("set_value/run_time", lambda x, i: written(x, S(i, i + 2), 9), x=T([5]), i=V(1, -3, 4))
case("set_value/run_time_index", lambda x, i, v: written(x, i, v), x=T([3, 2]), i=V(0, 2), v=T([2]))
case("set_value/inverted", lambda x, i: written(x, S(i, 2), 9), x=T([5]), i=V(1, 4), only="pir")
case("set_value/bool", lambda x: paddle.static.setitem(~x, 1, True), x=T([3, 2], "bool"))
case("set_value/large_integer", lambda x: written(x, 1, 2**40 + 1), x=T([3], "int64"))
case("set_value/infinity", lambda x: written(x, 1, float("-inf")), x=T([3]))
pir("set_value/array", "set_value", T([3, 2]), [1], [2], [1], [0], [0], [], [2], [4.0, 5.0])
pir("set_value/copy", "set_value_with_tensor", T([3, 2]), T([2]), [1], [3], [1], [0], [], [])
legacy(
    "set_value/old_values",
    "set_value",
    Input=T([3, 2]),
    axes=[0],
    starts=[1],
    ends=[3],
    steps=[1],
    shape=[2],
    dtype=5,
    fp32_values=[4.0, 5.0],
    computed_by=lambda Input: paddle.concat([Input[:1], paddle.to_tensor([[4.0, 5.0]] * 2)]),
)

case("pad", lambda x: F.pad(x, [1, 0, 2, 1], value=1.5), x=T([-1, 2]), nodes={"*": 1}, lowest=7)
case("pad/large_integers", lambda x: F.pad(x, [1, 2], value=3), x=V([2**60 + 1, -7]), lowest=7)
case("pad/float64", lambda x: F.pad(x, [1, 0], value=0.1), x=T([2], "float64"))
case("pad/tensor_value", lambda x, v: F.pad(x, [1, 2], value=v), x=T([-1]), v=T([1]), lowest=7)
for mode in ("constant", "reflect", "replicate", "circular"):
    for layout, shape in (
        ("NCDHW", [1, 1, 2, (3, 2), (3, 4)]),
        ("NDHWC", [1, 2, (2, 3), 3, 2]),
    ):
        case(
            f"pad3d/{mode}/{layout}",
            lambda x, mode=mode, layout=layout: F.pad(x, [2, 1, 0, 1, 1, 0], mode, 2.0, layout),
            x=T(shape),
            nodes={19: {"*": 1}},
            lowest=7,
        )
    case(
        f"pad3d/{mode}/run_time",
        lambda x, p, mode=mode: F.pad(x, p, mode, -1.0, "NCDHW"),
        x=T([1, 1, 2, 2, 3], "int32"),
        p=V([1, 2, 0, 1, 0, 0], [0, 0, 1, 0, 1, 1], "int32"),
        lowest=7,
    )
    case(
        f"pad3d/{mode}/negative",
        lambda x, mode=mode: F.pad(x, [-2, 2, 1, -1], mode),
        x=T([1, 1, 3, (4, 5)]),
    )
    case(
        f"pad3d/{mode}/image",
        lambda x, mode=mode: F.pad(x, [1, 1, 0, 1], mode),
        x=T([-1, 1, 2, 2]),
        nodes={19: {"*": 1}},
    )
case("pad3d/circular/wide", lambda x: F.pad(x, [5, 7], "circular", 0, "NCL"), x=T([1, 1, (2, 3)]))
case("pad3d/rows", lambda x: F.pad(x, [1, 2], "reflect", 0, "NLC"), x=T([1, 3, 2], "float64"))
legacy("pad3d/defaults", "pad3d", X=T([1, 1, 1, 2, 2]), paddings=[1, 0, 0, 1, 1, 0])


OFFSETS = (0, 1, -2, 5)
case("tril", lambda x: [paddle.tril(x, k) for k in OFFSETS], x=T([2, -1, 3], "int64"), lowest=7)
case("triu", lambda x: [paddle.triu(x, k) for k in OFFSETS], x=T([3, -1], "bool"))
case("triu/infinity", lambda x: paddle.triu(x), x=V([[1.0, float("-inf")], [float("inf"), 2.0]]))
case("diag/vector", lambda x: [paddle.diag(x), paddle.diag(x, 1, 8), paddle.diag(x, -2)], x=T([-1]))
case("diag/matrix", lambda x: [paddle.diag(x, k) for k in (0, 1, -2)], x=T([(3, 5), (4, 2)]))
case(
    "diag_embed",
    lambda x: [paddle.diag_embed(x), paddle.diag_embed(x, 1, 0, 2), paddle.diag_embed(x, -1, 1, 0)],
    x=T([-1, 2], "int64"),
)
case(
    "diagonal",
    lambda x: [x.diagonal(), x.diagonal(1, 2, 0), x.diagonal(-1, -2, -1)],
    x=T([-1, (4, 2), 3]),
)
case("diagonal/outside", lambda x: [x.diagonal(3), x.diagonal(-4)], x=T([2, 3], "bool"), only="pir")
case(
    "diagonal/defaults",
    lambda x: append("diagonal", Input=append("diag_embed", Input=x)),
    x=T([2, 2]),
    only="legacy",
)


def flipped_and_rolled(x):
    parts = [paddle.strided_slice(x, [0, 1], [2, a], [-9, z], [-1, 1]) for a, z in [(1, 4), (0, 1)]]
    return paddle.concat(parts, 1)


case("strided_slice/flipped_and_rolled", flipped_and_rolled, x=T([3, 4]))
