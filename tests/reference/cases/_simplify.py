"""What the tables of the simplifier and of half precision share."""

import paddle.nn.functional as F
from table import T, made, weight

import paddle

IMAGE = T([-1, 4, 5, 6])


def filters(*shape):
    return weight(T(list(shape or (6, 4, 3, 3))))


def norm(x, **layout):
    layer = made(paddle.nn.BatchNorm, x.shape[-1 if layout else 1], is_test=True, **layout)
    return layer(x)


def both(value, then):
    """Keeps the value as an output too, so that nothing may be folded into its layer."""
    return [value, then(value)]


def looped(x, w, c):
    def body(i, y):
        return i + 1, F.relu(F.conv2d(y, w, padding=1) * c + c)

    return paddle.static.nn.while_loop(lambda i, _: i < 3, body, [paddle.zeros([1], "int64"), x])[1]


LOOPED = {"x": IMAGE, "w": weight(T([4, 4, 3, 3], "float32", (-0.2, 0.2))), "c": filters(4, 1, 1)}
