"""The fp16 option: what becomes half precision, and what must stay float32."""

import paddle.nn.functional as F
from cases._simplify import IMAGE, LOOPED, filters, looped, norm
from table import T, V, case, weight

import paddle

HALF = {"fp16": True}
case("fp16/loop", looped, **LOOPED, options=HALF, nodes={"Conv": 1, "Cast": 2})
case(
    "fp16/network",
    lambda x, w, v: F.softmax(
        paddle.matmul(F.adaptive_avg_pool2d(F.hardswish(norm(F.conv2d(x, w))), 1).flatten(1), v) / 8
    ),
    x=IMAGE,
    w=filters(),
    v=filters(6, 3),
    options=HALF,
    nodes={"Cast": 2},
)
case(
    "fp16/exponential",
    lambda x, w: paddle.exp(F.sigmoid(F.conv2d(x, w))).sum() * 1e4,
    x=IMAGE,
    w=filters(),
    options=HALF,
)
case(
    "fp16/large_factor",
    lambda x, w: F.relu(F.conv2d(x, w)) * 1e5,
    x=IMAGE,
    w=filters(),
    options=HALF,
)
case(
    "fp16/coordinates",
    lambda x, w, size: F.sigmoid(paddle.matmul(x, w)) * size,
    x=T([2, 3]),
    w=filters(3, 2),
    size=V([[1e5, 3e5]]),
    options=HALF,
)
case(
    "fp16/weight_overflows",
    paddle.matmul,
    x=T([2, 2]),
    y=weight(V([[1.0, 7e4], [2.0, 3.0]])),
    options=HALF,
    warns="fp16-overflow",
    nodes={"Cast": 0},
)
case(
    "fp16/embedding",
    F.embedding,
    x=T([-1, 3], "int64", (0, 64)),
    weight=filters(65, 64),
    options=HALF,
    nodes={"Cast": 1},
    only="pir",
)
case(
    "fp16/sequence_first",
    lambda x, w: paddle.matmul(paddle.matmul(x, w).transpose([1, 0, 2]), w),
    x=T([-1, 3, 4]),
    w=filters(4, 4),
    options=HALF,
)
