"""Convolutions that are large enough for Winograd's form, and those that must not get it."""

import numpy as np
import paddle.nn.functional as F
from table import T, V, case, weight

ON_CPU = {"target": "onnxruntime"}
ANY_SIZE = T([(1, 2), 2, (13, 24), (9, 5)])


def filters(*shape):
    """They repeat, so that the recording stays small."""
    values = np.resize(np.random.default_rng(0).normal(size=211), shape)
    return weight(V(np.float32(values / np.sqrt(np.prod(shape[1:])))))


def layer(name, shape, x=ANY_SIZE, count=1, options=ON_CPU, only=("legacy", "pir"), **settings):
    stride = settings.pop("input_stride", 1)

    def network(x, widening, w, bias, narrowing):
        y = F.conv2d(F.relu(F.conv2d(x, widening, stride=stride)), w, bias, **settings)
        return F.conv2d(F.relu(y), narrowing)

    case(
        name,
        network,
        x=x,
        widening=filters(shape[1] * settings.get("groups", 1), 2, 1, 1),
        w=filters(*shape),
        bias=filters(shape[0]),
        narrowing=filters(2, shape[0], 1, 1),
        options=options,
        only=list(only),
        nodes={"Einsum": count},
        **({"warns": "fitted-to-cpu"} if count else {}),
    )


layer("3x3", [64, 64, 3, 3], padding=1)
layer("5x5/unpadded", [40, 32, 5, 5])
layer("4x4/uneven", [64, 48, 4, 4], padding=[0, 3, 2, 1])
layer("9x9", [24, 24, 9, 9], padding=4)
layer("11x5/odd_channels", [27, 33, 11, 5], padding=[5, 2])
layer("along_width", [160, 160, 3, 3], T([(1, 2), 2, 3, (7, 18)]), padding=1)
layer("dilated", [48, 48, 5, 5], T([1, 2, 23, (7, 10)]), padding=6, dilation=3)
layer("dilated/long", [32, 32, 9, 5], T([2, 2, 31, 8]), padding=[8, 3], dilation=[2, 1])
layer("empty_batch", [32, 32, 5, 5], T([(1, 0), 2, 16, 16]), only=["pir"], padding=2)

layer("left/unnamed", [32, 32, 5, 5], count=0, options={}, padding=2)
layer("left/strided", [32, 32, 5, 5], count=0, padding=2, stride=[1, 2])
layer("left/grouped", [64, 32, 5, 5], count=0, padding=2, groups=2)
layer("left/narrow", [16, 16, 3, 3], count=0, padding=1)
layer("left/far_down", [64, 64, 3, 3], T([1, 2, (33, 40), (9, 5)]), 0, input_stride=32, padding=1)
