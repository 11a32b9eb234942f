"""Messages along the edges of a graph, and pooling by segment."""

from table import T, V, case

import paddle
from paddle import geometric

EDGES = {"src": V([0, 1, 2, 0], [3, 3]), "dst": V([1, 2, 1, 0], [0, 0])}
for kind in ("sum", "mean", "min", "max"):
    case(
        f"send_u_recv/{kind}",
        lambda x, src, dst, kind=kind: [
            geometric.send_u_recv(x, src, dst, kind, size) for size in (None, 6)
        ],
        x=T([(4, 5), 2]),
        **EDGES,
    )
    case(
        f"send_ue_recv/{kind}",
        lambda x, y, src, dst, kind=kind: geometric.send_ue_recv(x, y, src, dst, "mul", kind),
        x=T([4, 2, 3]),
        y=T([(4, 2), 1, 3]),
        **EDGES,
    )
    case(
        f"segment_pool/{kind}",
        lambda x, ids, kind=kind: getattr(geometric, f"segment_{kind}")(x, ids),
        x=T([(4, 2), 3]),
        ids=V([0, 0, 2, 3], [1, 1], "int32"),
    )
case(
    "send_u_recv/integers",
    lambda x, src, dst: geometric.send_u_recv(x, src, dst, "mean"),
    x=T([4], "int64"),
    **EDGES,
)
case(
    "send_u_recv/size_as_tensor",
    lambda x, src, dst: geometric.send_u_recv(x, src, dst, "sum", paddle.shape(src)[:1] + 1),
    x=T([4, 2]),
    **EDGES,
)
case(
    "send_uv",
    lambda x, y, src, dst: geometric.send_uv(x, y, src, dst, "add"),
    x=T([4, 2]),
    y=T([4, 1]),
    **EDGES,
)
