"""Operators that keep the elements, and those that join, split or repeat tensors."""

from table import T, V, append, case, legacy, pir

import paddle

DTYPES = ("bool", "int32", "int64", "float16", "float64")


case("assign", lambda x: paddle.assign(x), x=T([-1, 3]))
case("assign/into", lambda x: paddle.assign(x, x * 2) + 1, x=T([2], "int64"))
case("assign/out", lambda x: paddle._C_ops.assign_out_(x, x * 2) + 1, x=T([2]), only="pir")
case("print", lambda x: paddle.static.Print(x, first_n=0, message="x") * 2, x=T([2]))
case("share_data/in_place", lambda x: paddle._C_ops.share_data_(x * 2), x=T([2]), only="pir")
for name, attributes in (("share_data", {}), ("memcpy", {"dst_place_type": 0})):
    legacy(f"{name}/legacy", name, X=T([-1]), **attributes)
    pir(f"{name}/pir", name, T([-1]), *attributes.values())

case("shape", lambda x, y: [paddle.shape(x), paddle.shape(y)], x=T([-1, 3], "bool"), y=T([]))
pir("shape/int32", "shape", T([-1, 3]))
case("numel", lambda x, y: [paddle.numel(x), paddle.numel(y)], x=T([(0, 2), 3]), y=T([]))
case("is_empty", lambda x: paddle.is_empty(x), x=T([(0, 2), 3]))

case("reshape/keep_and_rest", lambda x: x.reshape([0, -1, 2]), x=T([-1, 3, 4]), nodes={"*": 1})
case(
    "reshape/own_batch",
    lambda x: x.reshape([paddle.shape(x)[0], 6]),
    x=T([-1, 3, 2]),
    nodes={"*": 1},
)
case("reshape/tensor", lambda x, s: x.reshape(s), x=T([2, 6]), s=V([3, -1], [0, 6], "int32"))
case("reshape/list", lambda x, n: x.reshape([n, -1]), x=T([2, 6]), n=V(3, 4, "int32"))
case("reshape/0-D", lambda x, y: [x.reshape([]), y.reshape([1, -1])], x=T([1, 1]), y=T([]))
case("reshape/empty", lambda x: x.reshape([-1, 2]), x=T([(0, 2), 4]), only="pir")
case(
    "reshape/to_empty", lambda x: [x.reshape([3, 0]), x.reshape([2, 0, 0])], x=T([0, 6]), only="pir"
)
legacy("reshape/old", "reshape", X=T([-1, 6]), shape=[0, 2, 3])
legacy("reshape/tensor_wins", "reshape2", X=T([2, 6]), Shape=V([4, 3], "int32"), shape=[3, 4])

case(
    "squeeze",
    lambda x: [x.squeeze(), x.squeeze([0, -1]), x.squeeze([1, 2]), x.squeeze([2, 2])],
    x=T([1, 3, 1, 1]),
)
case(
    "squeeze/dynamic",
    lambda x: x.squeeze(1).exp(),
    x=T([-1, (1, 1), 2]),
    nodes={"Reshape": 1, "*": 6},
)
case(
    "squeeze/output_of_any_size",
    lambda x: x.squeeze([2, 3]),
    x=T([1, 2, (1, 3, 1), (1, 2, 2)]),
    any_rank=True,
    warns="output-rank-varies",
    lowest=7,
)
case(
    "squeeze/all_dynamic",
    lambda x: x.squeeze(),
    x=T([(2, 1, 0), 1]),
    warns="output-rank-varies",
    any_rank=True,
)
case("squeeze/0-D", lambda x, y: [x.squeeze(0), y.squeeze()], x=T([]), y=T([1, 1]))
case(
    "unsqueeze",
    lambda x: [x.unsqueeze(axes) for axes in (-1, [0, 0], [2, 0], [-1, -3, 1], [1, 3])],
    x=T([-1, 3]),
)
case("unsqueeze/0-D", lambda x: x.unsqueeze([0, -1]), x=T([], "bool"))
case(
    "unsqueeze/run_time_axis",
    lambda x, axis: x.unsqueeze(axis),
    x=T([2]),
    axis=V([0], "int32"),
    refuses=("unsupported-argument", "axis"),
)

SPANS = ((0, -1), (1, -1), (0, 2), (1, 2), (2, 3), (0, 1), (1, 1))
for name, shape in (("static", [2, 1, 3, 2]), ("dynamic", [-1, (1, 2), (3, 2), (2, 1)])):
    case(f"flatten/{name}", lambda x: [x.flatten(*span) for span in SPANS], x=T(shape, "int32"))
case("flatten/head", lambda x: x.flatten(1), x=T([-1, 3, -1, 1]), nodes={"*": 1})
case("flatten/tokens", lambda x: x.flatten(2), x=T([-1, 2, (2, 3), (3, 1)]), nodes={"*": 1})
case("flatten/empty", lambda x: [x.flatten(*span) for span in SPANS], x=T([2, 0, 3, 2]), only="pir")
case("flatten/no_rows", lambda x: [x.flatten(0, 1), x.flatten(1, 2)], x=T([(0, 2), 2, 2, 2]))
case("flatten/0-D", lambda x: x.flatten(), x=T([]))
for axis in (None, 0, 2):
    legacy(f"flatten2/{axis}", "flatten2", X=T([-1, 3, 2]), axis=axis)

case("transpose", lambda x: x.transpose([2, 0, 1]), x=T([-1, 3, 2]), nodes={"*": 1})
case("transpose/negative", lambda x: x.transpose([-1, 0]), x=T([2, 3], "bool"))
case("transpose/0-D", lambda x: x.transpose([]), x=T([]))
legacy("transpose/old", "transpose", X=T([2, 3]), axis=[1, 0], data_format="AnyLayout")

case("concat", lambda xs: paddle.concat(xs, -1), xs=[T([-1, 3]), T([-1, 1])], nodes={"*": 1})
case("concat/one_and_empty", lambda xs: paddle.concat(xs), xs=[T([0, 3]), T([2, 3])])
case(
    "concat/axis_tensor",
    lambda x: paddle.concat([x, x], paddle.full([1], 1, "int32")),
    x=T([2, 3], "bool"),
)
case("stack", lambda xs: [paddle.stack(xs, axis) for axis in (0, 1, -1)], xs=[T([-1, 3])] * 2)
case("stack/0-D", lambda xs: paddle.stack(xs), xs=[T([], "int64")] * 3)

case("split/evenly", lambda x: paddle.split(x, 3, -1), x=T([-1, 6]), nodes={"*": 1})
case("split/evenly_dynamic", lambda x: paddle.split(x, 2), x=T([(2, 6), 2], "int64"))
case("split/sections", lambda x: paddle.split(x, [1, -1, 2], 1), x=T([-1, 6]), nodes={"*": 1})
case("split/rest_dynamic", lambda x: paddle.split(x, [2, -1]), x=T([(3, 5), 2], "bool"))
case("split/tensor", lambda x, n: paddle.split(x, [n, -1, 1]), x=T([6]), n=V([2], [4], "int32"))
case("split/run_time_rest", lambda x, n: paddle.split(x, [n, 2]), x=T([6]), n=V([4], [-1], "int32"))
case("unstack", lambda x: paddle.unstack(x, -1), x=T([-1, 3]))
case("unbind", lambda x, y: paddle.unbind(x, 1) + paddle.unbind(y), x=T([-1, 2, 2]), y=T([2]))


def as_partial(name, start, length):
    """Paddle 3 has no Python function for these, so an add_n in the saved program becomes one."""

    def edit(saved):
        operators = saved["program"]["regions"][0]["blocks"][0]["ops"]
        [at] = [i for i, operator in enumerate(operators) if operator["#"] == "1.add_n"]
        operators[at]["#"] = f"1.{name}"
        for key, value in (("start_index", start), ("length", length)):
            operators[at]["A"].append({"N": key, "AT": {"#": "0.a_i32", "D": value}})
        for operator in operators[at:]:
            operator["O"][0]["TT"]["D"][1] = [-1, -1]

    return edit


for name, spans in (
    ("partial_concat", ((1, 2), (2, -1), (-2, 2), (-3, 1))),
    ("partial_sum", ((1, 2), (2, -1))),
):
    case(
        f"{name}/legacy",
        lambda xs, name=name, spans=spans: [
            append(name, X=xs, start_index=start, length=length) for start, length in spans
        ],
        xs=[T([-1, 4])] * 3,
        only="legacy",
    )
    case(
        f"{name}/pir",
        lambda xs: paddle.add_n(xs),
        xs=[T([2, 4])] * 2,
        edit=as_partial(name, 1, 2),
        only="pir",
    )

case("expand", lambda x: x.expand([2, -1, 3]), x=T([-1, 1]), nodes={"*": 1})
case("expand/tensor", lambda x, s: x.expand(s), x=T([2, 1]), s=V([2, -1, 3], [1, 2, -1], "int32"))
case("expand/dynamic_one", lambda x: x.expand([3, 2]), x=T([(1, 3), 2], "int64"))
case("expand/batch", lambda x, y: y.expand([paddle.shape(x)[0], -1]), x=T([-1]), y=T([1, 2]))
case("expand/0-D", lambda x: [x.expand([2, 2]), x.expand([])], x=T([], "bool"))
case("expand_as", lambda x, y: x.expand_as(y), x=T([3]), y=T([-1, 3]))
legacy("expand_as/attribute", "expand_as_v2", X=T([1, 3]), target_shape=[2, 2, 3])
legacy("expand/old", "expand", X=T([-1, 2]), expand_times=[2, 3])
legacy("expand/old_tensor", "expand", X=T([1, 2]), ExpandTimes=V([2, 1], [1, 2], "int32"))
legacy(
    "expand/old_list",
    "expand",
    X=T([1, 2]),
    expand_times_tensor=[V([2], [3], "int32"), V([1], "int32")],
    expand_times=[-1, 1],
)
case(
    "broadcast_tensors",
    lambda xs: paddle.broadcast_tensors(xs),
    xs=[T([-1, 1]), T([3]), T([2, 1, 1])],
)
case("tile", lambda x: [x.tile(r) for r in ([2], [2, 1], [2, 1, 2])], x=T([-1, 2]))
case("tile/tensor", lambda x, r: x.tile(r), x=T([2, 2], "bool"), r=V([1, 2], [3, 1], "int32"))
case("tile/list", lambda x, n: x.tile([n, 1]), x=T([2, 2], "int64"), n=V(2, 1, "int32"))
case("tile/0-D", lambda x: [x.tile([]), x.tile([2])], x=T([]))
case("meshgrid", lambda xs: paddle.meshgrid(xs), xs=[T([-1]), T([2]), T([])])

case(
    "repeat_interleave",
    lambda x: [x.repeat_interleave(2, axis) for axis in (0, 1, None)],
    x=T([-1, 2]),
)
case("repeat_interleave/last", lambda x: x.repeat_interleave(3, -1), x=T([2, -1]), only="pir")
case(
    "repeat_interleave/tensor",
    lambda x, counts: x.repeat_interleave(counts, 1),
    x=T([2, 3], "int64"),
    counts=V([1, 2, 3], [2, 0, 1], "int32"),
)

case("roll", lambda x: [x.roll([1, -6], [0, -1]), x.roll(5), x.roll(4, 1)], x=T([3, 4]))
case("roll/dynamic", lambda x: [x.roll(-5, 0), x.roll(1), x.roll([1, 1], [1, 1])], x=T([-1, -1]))
case("roll/tensor", lambda x, s: x.roll(s, [0, 1]), x=T([3, 2], "int64"), s=V([1, 0], [-4, 3]))
case("roll/empty", lambda x: x.roll(1, 0), x=T([(0, 3), 2]), only="pir")

case("flip", lambda x: x.flip([0, -1]), x=T([-1, 2, (3, 1)]), nodes={"*": 1}, lowest=7)
case("flip/no_axes", lambda x: x.flip([]), x=T([2, 3]))
case("flip/large_integers", lambda x: x.flip(0), x=V([2**62 + 1, -(2**53) - 1, 3]))
case(
    "flip/dtypes",
    lambda xs: [x.flip(1) for x in xs],
    xs=[T([2, 3], dtype) for dtype in ("bool", "int32", "float64")],
    lowest=7,
)
case("flip/empty", lambda x: x.flip(0), x=T([(0, 2), 2]))
legacy("reverse/legacy", "reverse", X=T([-1, 3]), axis=[0, -1])
pir("reverse/pir", "reverse", T([-1, 3]), [1])

for dtype in DTYPES:
    case(
        f"dtypes/{dtype}",
        lambda x: paddle.split(paddle.concat([x, x], 1).reshape([-1, 2]), 2),
        x=T([-1, 2], dtype),
    )
