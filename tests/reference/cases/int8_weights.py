"""The option int8Weights, against Paddle's layers on weights that are rounded by a formula."""

import numpy as np
import paddle.nn.functional as F
from table import T, V, case, weight

import paddle

OPTIONS = {"int8Weights": True}


def rounded(w, axis):
    others = [other for other in range(w.ndim) if other != axis]
    step = paddle.clip(w.abs().max(others, keepdim=True) / 127, min=1e-30)
    return paddle.round(w / step) * step


def uneven(shape, axis):
    """Channels of very different sizes, of which one is all zeros."""
    sizes = np.geomspace(1e-3, 1, shape[axis]) * (np.arange(shape[axis]) != 1)
    sizes = np.expand_dims(sizes, [other for other in range(len(shape)) if other != axis])
    return weight(V((np.random.default_rng(0).normal(size=shape) * sizes).astype("float32")))


LAYERS = {
    "conv": (F.conv2d, T([-1, 8, 3, 3]), [8, 8, 3, 3], 0),
    "conv_transpose": (F.conv2d_transpose, T([1, 8, 2, 2]), [8, 8, 3, 3], 1),
    "matmul": (paddle.matmul, T([-1, 2, 32]), [32, 16], 1),
    "matmul/large": (paddle.matmul, T([1, 67]), [67, 65], 1),
    "matmul/first": (lambda x, w: w @ x, T([32, 2]), [16, 32], 0),
    "linear": (lambda x, w: x @ w + paddle.ones([16]), T([-1, 32]), [32, 16], 1),
    "embedding": (F.embedding, T([-1], "int64", (0, 31)), [32, 16], 0),
    "shared": (lambda x, w: [x @ w, F.relu(x) @ w], T([2, 32]), [32, 16], 1),
}
for name, (layer, x, shape, axis) in LAYERS.items():
    case(
        name,
        lambda x, w, layer=layer: layer(x, w),
        x=x,
        w=uneven(shape, axis),
        computed_by=lambda x, w, layer=layer, axis=axis: layer(x, rounded(w, axis)),
        options=OPTIONS,
        nodes={"Cast": 1, "Mul": 1},
        only="pir",
    )

INFINITE = np.ones((32, 16), "float32")
INFINITE[3, 5] = np.inf
KEPT = {
    "small": (paddle.matmul, T([2, 16]), weight(T([16, 4]))),
    "infinite": (paddle.matmul, T([2, 32]), weight(V(INFINITE))),
    "no_layer": (paddle.add, T([32, 16]), weight(T([32, 16]))),
}
for name, (layer, x, w) in KEPT.items():
    case(
        f"kept/{name}",
        lambda x, w, layer=layer: layer(x, w),
        x=x,
        w=w,
        options=OPTIONS,
        nodes={"Cast": 0},
        only="pir",
    )
