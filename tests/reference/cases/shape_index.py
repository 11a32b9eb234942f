"""Gathering, scattering, sorting and searching."""

import paddle.nn.functional as F
from table import T, V, append, case, const, legacy, pir, weight

import paddle

NAN = float("nan")
INF = float("inf")

case("gather", lambda x, i: paddle.gather(x, i, 1), x=T([-1, 3]), i=V([2, 0], [1]), nodes={"*": 1})
case("gather/column", lambda x, i: paddle.gather(x, i), x=T([3, 2]), i=V([[2], [0]], "int32"))
case("gather/0-D", lambda x, i: paddle.gather(x, i, 1), x=T([2, 3], "int64"), i=V(1, 2))
case(
    "gather/negative", lambda x, i: paddle.gather(x, i, -1), x=T([2, -1]), i=V([-1, 0]), only="pir"
)
case("gather/empty", lambda x, i: paddle.gather(x, i), x=T([3, 2]), i=T([(0, 2)], "int64", (0, 2)))
legacy("gather/old", "gather", X=T([3, 2]), Index=V([1, 1], "int32"), overwrite=True)
case("index_select", lambda x, i: x.index_select(i, -1), x=T([-1, 3]), i=V([2, 0], [1], "int32"))
case("index_select/negative", lambda x, i: x.index_select(i), x=T([-1]), i=V([-2, 1]), only="pir")

for depth in (0, 1, 2, 3):
    case(
        f"gather_nd/{depth}",
        lambda x, i: paddle.gather_nd(x, i),
        x=T([-1, 3, 2]),
        i=T([2, (1, 2), depth], "int32", (0, 1)),
        lowest=7,
    )
case("gather_nd/one_element", lambda x, i: paddle.gather_nd(x, i), x=T([2, 3], "bool"), i=V([1, 2]))
case(
    "getitem",
    lambda x, i: [x[i], x[:, i], x[i, i], x[1:, [0, -1]]],
    x=T([3, -1]),
    i=V([2, -3]),
    only="pir",
)
case(
    "index_sample",
    lambda x, i: paddle.index_sample(x, i),
    x=T([-1, 4]),
    i=T([-1, 2], "int32", (0, 3)),
    nodes={"*": 1},
    lowest=7,
)
for axis in (0, -1):
    case(
        f"take_along_axis/{axis}",
        lambda x, i, axis=axis: paddle.take_along_axis(x, i, axis),
        x=T([3, 2, 3], "int64"),
        i=T([3, 1, 3], "int64", (0, 2)),
    )
pir("take_along_axis/smaller", "take_along_axis", T([3, -1]), T([2, 5], "int64", (-3, 2)), 1)

# x[[2, -3]] and x[1:, [2, -3]] of a 3 by 4 matrix.
pir(
    "index_elementwise_get/rows",
    "index_elementwise_get",
    *(T([3, 4]), [V([[2], [-3]])], [2, 4], [0, 1], [3, -1, 2, 1, -1, 1, 1], [16], 0, True, False),
)
pir(
    "index_elementwise_get/columns",
    "index_elementwise_get",
    *(T([3, 4]), [V([[2, -3]])], [2, 2], [4, 0], [4, -1, 1, 2, -1, 2, 1], [4], 16, True, True),
)

case("masked_select", lambda x: x.masked_select(x > 0), x=T([-1, 3]), lowest=7)
case(
    "masked_select/broadcast",
    lambda x, mask: x.masked_select(mask),
    x=T([2, 3], "int64"),
    mask=V([True, False, True], [False, False, False]),
)
case("masked_select/0-D", lambda x, mask: x.masked_select(mask), x=T([]), mask=V(True, False))
case("nonzero", lambda x: paddle.nonzero(x), x=T([-1, 2, 3], "int64", (-1, 1)), lowest=7)
case("nonzero/floats", lambda x: paddle.nonzero(x), x=V([0.0, 0.5, NAN], [0.0, -0.0, 0.0]))
case("nonzero/empty", lambda x: paddle.nonzero(x), x=T([(0, 3), 2], "bool"))

IDS = T([-1, 3], "int64", (0, 3))
TABLE = weight(T([4, 2]))
case("embedding", lambda x, w: F.embedding(x, w), x=IDS, w=TABLE, nodes={7: {"*": 1}, 17: {"*": 1}})
case(
    "embedding/padding",
    lambda x, w: [F.embedding(x, w, 0), F.embedding(x, w, -1, sparse=True)],
    x=V([[0, 3, 1]], "int32"),
    w=TABLE,
)
legacy("lookup_table", "lookup_table", W=TABLE, Ids=T([-1, 1], "int64", (0, 3)), is_sparse=True)
legacy("lookup_table/padding", "lookup_table", W=TABLE, Ids=V([[[2], [1]]]), padding_idx=2)
case("one_hot", lambda x: F.one_hot(x, 4), x=IDS, nodes={"*": 1}, lowest=7)
case("one_hot/0-D", lambda x: F.one_hot(x, 3), x=V(2, 0, "int32"))
case("one_hot/depth_tensor", lambda x, n: F.one_hot(x, n), x=V([0, 2]), n=V([3], [5], "int32"))
legacy(
    "one_hot/lenient",
    "one_hot_v2",
    X=V([1, 0, 2]),
    depth=3,
    allow_out_of_range=True,
    out={"Out": "float32"},
)

for overwrite in (True, False):
    case(
        f"scatter/{overwrite}",
        lambda x, i, u, overwrite=overwrite: paddle.scatter(x, i, u, overwrite),
        x=T([(4, 5), 2]),
        i=V([2, 0, 2, 2], [3, 1], "int32"),
        u=T([(4, 2), 2]),
        lowest=7,
    )
case("scatter/column", lambda x, i, u: paddle.scatter(x, i, u), x=T([3]), i=V([[2]]), u=T([1]))
case("scatter/0-D", lambda x, i, u: paddle.scatter(x, i, u), x=T([3, 2]), i=V(1), u=T([2]))
case(
    "scatter/negative",
    lambda x, i, u: [paddle.scatter(x, i, u), paddle.scatter(x, i, u, False)],
    x=T([3], "int64"),
    i=V([-1, 0]),
    u=T([3], "int64"),
    only="pir",
)
for name, index, updates in (
    ("rows", V([[1], [0], [1], [1]]), [4, 3]),
    ("elements", V([[[1, 2], [0, 0]], [[1, 2], [1, 2]]], "int32"), [2, 2]),
    ("distinct", const(V([[1, 0], [0, 2]])), [2]),
    ("constant", const(V([[1], [1]])), [2, 3]),
    ("whole", T([2, 0], "int64"), [2, 2, 3]),
    ("none", T([(0, 3), 1], "int64", (0, 1)), [(0, 3), 3]),
):
    case(
        f"scatter_nd_add/{name}",
        lambda x, i, u: paddle.scatter_nd_add(x, i, u),
        x=T([2, 3]),
        i=index,
        u=T(updates),
        lowest=7,
    )
case(
    "scatter_nd_add/large_integers",
    lambda x, i, u: paddle.scatter_nd_add(x, i, u),
    x=V([2**60, 1]),
    i=V([[0], [0]]),
    u=V([1, 2]),
    nodes={"ScatterND": 0},
)
for axis, shape in ((0, [3, 3]), (-1, [(3, 4), 3])):
    case(
        f"index_add/{axis}",
        lambda x, i, v, axis=axis: paddle.index_add(x, i, axis, v),
        x=T([(3, 4), 3]),
        i=V([2, 0, 2], "int32"),
        v=T(shape),
    )

for accumulate in (False, True):

    def put(x, indices, v, accumulate=accumulate):
        return paddle.index_put(x, tuple(indices), v, accumulate)

    for name, indices, value in (
        ("rows", [V([1, -2, 1])], [3, 3, 2]),
        ("broadcast", [V([[0], [1]]), V([2, -3])], [2]),
        ("mask", [T([2, 3], "bool")], [1]),
        ("mask_rows", [V([True, False], [True, True])], [3, 1]),
        ("mixed", [V([True, True]), V([0, 2])], [2, 2]),
    ):
        case(f"index_put/{name}/{accumulate}", put, x=T([2, 3, 2]), indices=indices, v=T(value))
for dtype in ("bool", "uint8", "float16", "float64"):
    case(
        f"index_put/{dtype}",
        lambda x, i: paddle.index_put(x, (i,), x[0], True),
        x=T([3, 2], dtype, (0, 9)),
        i=V([2, 0, 2]),
        only="pir",
    )
case("index_put/setitem", lambda x, i: paddle.static.setitem(x * 1, i, 2.0), x=T([-1, 2]), i=V([1]))
case("index_put/setitem_mask", lambda x: paddle.static.setitem(x * 1, x > 0, 2.0), x=T([-1, 2]))
case(
    "index_put/0-D_mask",
    lambda x, mask, v: paddle.index_put(x, (mask,), v),
    x=T([2]),
    mask=V(True),
    v=T([2]),
    refuses=("unsupported-argument", "0-D mask"),
)
case(
    "index_put/in_place",
    lambda x, i, v: paddle._C_ops.index_put_(x * 1, [i], v, False),
    x=T([3]),
    i=V([2]),
    v=T([1]),
    only="pir",
)

REPEATS = V([[0, 2, 0], [1, 1, 1]])
for reduce in ("assign", "add", "mul", "multiply", "mean", "amin", "amax"):
    case(
        f"put_along_axis/{reduce}",
        lambda x, i, v, reduce=reduce: [
            paddle.put_along_axis(x, i, v, 1, reduce, include_self)
            for include_self in (True, False)
        ],
        x=T([2, 4]),
        i=REPEATS,
        v=T([2, 3]),
        lowest=7,
    )
case(
    "put_along_axis/integer_mean",
    lambda x, i, v: paddle.put_along_axis(x, i, v, 1, "mean"),
    x=V([[-4, 1, 5], [2, -9, 0]]),
    i=REPEATS,
    v=V([[-1, 2, -2], [1, 1, 0]]),
)
for name, x, v in (
    ("nan", V([1.0, NAN]), V([NAN, 2.0])),
    ("large_integers", V([2**60, 2**31 + 5]), V([2**60 + 1, 7])),
):
    case(
        f"put_along_axis/amax_{name}",
        lambda x, i, v: paddle.put_along_axis(x, i, v, 0, "amax"),
        x=x,
        i=V([0, 1]),
        v=v,
    )
case(
    "put_along_axis/number",
    lambda x, i, v: x.put_along_axis(i, v, 0),
    x=T([3, 2]),
    i=V([[2]]),
    v=T([]),
)
pir(
    "put_along_axis/smaller",
    "put_along_axis",
    *(T([3, -1]), V([[0, -1]], "int32"), T([2, 3]), 0, "add", True),
)

DISTINCT = T([-1, 5], distinct=True)
case(
    "topk", lambda x: paddle.topk(x, 2), x=DISTINCT, nodes={"TopK": 1, "IsNaN": 1, "*": 5}, lowest=7
)
case("topk/smallest", lambda x: paddle.topk(x, 2, 0, False), x=DISTINCT, lowest=7)
case("topk/ties", lambda x: paddle.topk(x, 3), x=V([1.0, 2.0, 1.0, 2.0, INF]))
case("topk/integers", lambda x: paddle.topk(x, 2, largest=False), x=T([4], "int32", distinct=True))
case("topk/run_time", lambda x, k: paddle.topk(x, k), x=DISTINCT, k=V([1], [4], "int32"), lowest=7)
case("topk/0-D", lambda x: paddle.topk(x, 1), x=T([]))
case("topk/unsorted", lambda x: paddle.topk(x, 2, sorted=False), x=T([5]), unordered=[0, 1])
legacy("top_k/old", "top_k", X=DISTINCT, out={"Out": "float32", "Indices": "int64"})
case("argsort", lambda x: [x.argsort(), x.argsort(descending=True), x.sort()], x=DISTINCT, lowest=7)
case("argsort/dynamic", lambda x: [x.argsort(0), x.sort(0, True)], x=DISTINCT, lowest=10)
case(
    "argsort/nan",
    lambda x: [x.sort(), x.argsort(), x.argsort(descending=True), *x.kthvalue(4)],
    x=V([1.0, NAN, -INF, INF, 0.0]),
)
case("argsort/float64", lambda x: x.argsort(), x=V([1 + 1e-12, 1.0, 1e300], "float64"))
case("argsort/0-D", lambda x: [x.argsort(), x.sort()], x=T([]))
case(
    "argsort/stable",
    lambda x: [x.argsort(stable=True), x.argsort(descending=True, stable=True)],
    x=T([20], "int64", (0, 3)),
    only="pir",
)
case("kthvalue", lambda x: [*x.kthvalue(3), *x.kthvalue(2, 0, True)], x=DISTINCT)
case("kthvalue/0-D", lambda x: x.kthvalue(1), x=T([]))

case(
    "searchsorted",
    lambda s, v: [paddle.searchsorted(s, v), paddle.searchsorted(s, v, True, True)],
    s=V([1.0, 3.0, 3.0, 7.0], [2.0]),
    v=V([[3.0, 0.0, 9.0], [NAN, INF, -INF]]),
)
case(
    "searchsorted/rows",
    lambda s, v: paddle.searchsorted(s, v, right=True),
    s=V([[1, 3, 5], [2, 4, 6]]),
    v=V([[3, 6], [1, 4]], "int32"),
)
case(
    "unique",
    lambda x: paddle.unique(x, True, True, True),
    x=T([-1, 3], "int32", (0, 3)),
    lowest=11,
)
case("unique/values", lambda x: paddle.unique(x), x=V([2.5, -1.0, 2.5]))
case(
    "unique/axis",
    lambda x: paddle.unique(x, True, True, True, 1, "int32"),
    x=V([[2, 1, 2, 1], [0, 5, 0, 4]]),
)
case(
    "unique/unsorted",
    lambda x: append("unique", X=x, dtype=2, out={"Out": "int64", "Index": "int32"}),
    x=V([3, 1, 3, 2]),
    only="legacy",
)
