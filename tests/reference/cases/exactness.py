"""Where a plain node would not give Paddle's result: empty tensors, NaN, wide numbers, aliases."""

import numpy as np
import paddle.nn.functional as F
from cases._math import BIG, INF, NAN, doubles, written_by
from table import T, V, append, case, made, weight

import paddle
from paddle import nn

PIR = ["pir", "pir-3.3"]
PADDLE_3 = ["legacy-3.2", "pir", "pir-3.3"]

for name, sizes, target in [
    ("by_other_size", [(3, 3, 0), (2, 0, 2)], lambda x: [paddle.shape(x)[1], -1]),
    ("swapped", [(3, 3, 0), (2, 0, 2)], lambda x: [paddle.shape(x)[1], paddle.shape(x)[0]]),
    ("kept_and_rest", [(2, 2, 0), (3, 0, 3), 2], lambda x: [0, -1]),
    ("kept_twice", [(2, 2, 0), (3, 0, 3), 4], lambda x: [0, 0, 2, 2]),
    ("batch_and_rest", [(2, 0), 2, 3], lambda x: [0, -1]),
    ("rest_first", [(2, 2, 0), (3, 0, 3), 2], lambda x: [-1, paddle.shape(x)[0], 2]),
]:
    case(
        f"empty_reshape/{name}",
        lambda x, target=target: x.reshape(target(x)),
        x=T(sizes),
        only=PIR,
    )
case(
    "empty_reshape/given_shape",
    lambda x, shape: x.reshape(shape),
    x=T([(2, 2, 2), (3, 0, 3)]),
    shape=V([0, -1], [0, 5], [3, 2]),
    only="pir",
)
case(
    "empty_reshape/after_convolution",
    lambda x, w: F.conv2d(x, w).reshape([0, 2, -1]),
    x=T([-1, 1, -1, -1]),
    w=weight(T([2, 1, 1, 1])),
    nodes={"*": 2},
)
case("empty_mean", lambda x: [x.mean(1), x.mean()], x=T([2, (3, 0)]), only=PIR)

for layout, shape in [("NCHW", [(1, 2, 1), 2, (1, 1, 3), 1]), ("NHWC", [1, 1, 1, 2])]:
    case(
        f"batch_statistics/one_value/{layout}",
        lambda x, layout=layout: made(
            nn.BatchNorm2D, 2, data_format=layout, use_global_stats=False
        )(x),
        x=T(shape),
        only=PIR,
    )

SOME_ONES = {"x": T([(1, 2, 1), (1, 1, 3), 1, 3]), "any_rank": True, "warns": "output-rank-varies"}
case("squeeze/then_elementwise", lambda x: F.sigmoid(x.squeeze() * 2).cast("float64"), **SOME_ONES)
case(
    "squeeze/then_classifier", lambda x: F.softmax(made(nn.Linear, 3, 2)(x.squeeze())), **SOME_ONES
)
case("squeeze/named_then_elementwise", lambda x: x.squeeze(1).exp() + 1, **SOME_ONES)
case("squeeze/then_argmax", lambda x: x.squeeze().argmax(-1), **SOME_ONES)
case("squeeze/then_gate", lambda x: (lambda y: y * y.tanh())(x.squeeze()), **SOME_ONES)
# Axis 1 is the last only if the squeeze takes place.
for name, function in {"softmax": F.softmax, "argmax": paddle.argmax}.items():
    case(
        f"squeeze/then_{name}_from_the_front",
        lambda x, function=function: function(x.squeeze(1), 1),
        x=T([-1, (1, 1), 3]),
        warns="squeeze-checked",
    )


def best_token_written(scores, tokens):
    """A step of ParseQ's decoder."""
    return paddle.static.setitem(tokens + 1, (slice(None), 1), scores.squeeze().argmax(-1))


case(
    "squeeze/then_written",
    best_token_written,
    scores=T([(1, 2, 1), (1, 1, 3), 5]),
    tokens=T([(1, 2, 3), 4], "int64"),
)
case(
    "squeeze/named_then_written",
    lambda x, y: paddle.static.setitem(y + 1, 0, x.squeeze(1) * 2),
    x=T([2, (1, 2), 3]),
    y=T([2, 2, 2, 3]),
)
case("squeeze/inside", lambda x: x.squeeze().sum(0), x=T([-1, 1, 3]), warns="squeeze-checked")

WITH_NAN = V([[1, NAN, 3], [NAN, 1, 3], [1, 3, NAN], [INF, -INF, 2], [4, 5, 6]])
for name in ("max", "min", "amax", "amin"):
    case(
        f"nan/{name}",
        lambda x, name=name: [getattr(paddle, name)(x, axis) for axis in (0, 1, None)],
        x=WITH_NAN,
        only=PIR if name.startswith("a") else PADDLE_3,
    )
case("nan/argmax", lambda x: [x.argmax(1), x.argmin(1), x.argmax()], x=WITH_NAN)
case("nan/topk", lambda x: [*x.topk(2), *x.topk(2, largest=False)], x=WITH_NAN)
case(
    "infinity/grid_sample",
    lambda x, grid: F.grid_sample(x, grid, align_corners=False),
    x=V([[[[INF, 1.0], [2.0, 3.0]]]]),
    grid=V([[[[-3.0, -3.0], [0.7, 0.7], [-0.7, -0.7]]]]),
)
case("infinity/fold", lambda x: F.fold(x, [2, 3], 2), x=V([[[INF, 1.0], [2, 3], [4, 5], [6, 7]]]))

case("int64/sum", lambda x: [x.sum(1), x.sum()], x=V([[BIG, 2, 5], [-BIG, -7, 3]]))
case("int64/prod", lambda x: x.prod(1), x=V([[3**20, 3**19, 1], [-7, 5**20, 11]]))
# The replay's bound is float32's, so these show what is left after the first seven digits.
for name, numbers in {
    "erf": doubles(0.1, -0.9, 2.5, 4.2, 7),
    "atan": doubles(0.1, -0.9, 30, -1e9, INF),
    "asin": doubles(0.1, -0.9, 0.9999, 1),
    "acos": doubles(0.1, -0.9, 0.9999, -1),
}.items():
    case(
        f"float64/{name}",
        lambda x, name=name: (y := getattr(paddle, name)(x) * 1e8) - y.floor(),
        x=V(numbers),
    )
case(
    "float64/conv",
    lambda x, w: (y := F.conv2d(x, w, None, [2, 1], [1, 0], [1, 2], 2) * 1e7) - y.floor(),
    x=T([-1, 4, 4, 5], "float64"),
    w=weight(T([2, 2, 3, 2], "float64")),
)
for name, settings in {
    "plain": {},
    "grouped": {"stride": [2, 3], "padding": [1, 0], "dilation": [1, 2], "groups": 2},
    "padded": {"stride": 2, "padding": [3, 0, 1, 2], "output_padding": [1, 0]},
    "same": {"stride": 2, "padding": "SAME"},
}.items():
    case(
        f"float64/conv_transpose/{name}",
        lambda x, w, settings=settings: (
            (y := F.conv2d_transpose(x, w, **settings) * 1e7) - y.floor()
        ),
        x=T([-1, 4, (3, 4), 2], "float64"),
        w=weight(T([4, 3, 3, 2], "float64")),
    )
case(
    "float64/conv_transpose/3d",
    lambda x, w: (y := F.conv3d_transpose(x, w, stride=[1, 2, 2]) * 1e7) - y.floor(),
    x=T([1, 2, 2, 1, 2], "float64"),
    w=weight(T([2, 1, 2, 2, 1], "float64")),
)
case(
    "float64/erfinv",
    paddle.erfinv,
    x=T([4], "float64", (-0.9, 0.9)),
    refuses=("precision-loss", "--allow precision-loss"),
)

HALF = {"options": {"fp16": True}}
case(
    "fp16/positions",
    lambda n, w: (paddle.arange(n - 4, n).cast("float32").unsqueeze(1) @ w) - 3000,
    n=V([3003]),
    w=weight(V([[1.0, 1.0005]])),
    **HALF,
)
case(
    "fp16/angles", lambda t, w: (t @ w).sin(), t=V([[3001.0], [977.5]]), w=weight(T([1, 3])), **HALF
)
case(
    "fp16/tiny_variance",
    lambda x, w, mean, variance, one: F.batch_norm(
        F.relu(x @ w), mean, variance, one, one, epsilon=1e-9
    ),
    x=T([3, 2], between=(1.0, 1.001)),
    w=weight(V([[1.0, 0.0], [0.0, 1.0]])),
    mean=weight(V([1.0, 1.0])),
    variance=weight(V([1e-7, 2e-7])),
    one=weight(V([1.0, 1.0])),
    **HALF,
)
case(
    "fp16/tiny_weight",
    paddle.matmul,
    x=T([2, 3]),
    y=weight(T([3, 2], between=(-1e-7, 1e-7))),
    **HALF,
)
LARGE = np.ones((2, 2100), "float32")
LARGE[1, -1] = 7e4
case(
    "fp16/large_weight_overflows",
    lambda x, w: (x @ w)[:, -2:],
    x=T([1, 2]),
    w=weight(V(LARGE)),
    warns="fp16-overflow",
    **HALF,
)


class Positions(nn.Layer):
    """Writes its table before it reads it, as PaddleSpeech's positional encodings do."""

    def __init__(self):
        super().__init__()
        self.register_buffer("table", paddle.zeros([1, 4]))

    def forward(self, x):
        paddle.assign(paddle.arange(4, dtype="float32").unsqueeze(0).sin() * x.mean(), self.table)
        return x + self.table


class Counter(Positions):
    def forward(self, x):
        paddle.assign(self.table + x[:1], self.table)
        return x + self.table


case("state/written_first", Positions, x=T([-1, 4]), to_static=True)
# Paddle 3 leaves such a write out of the export.
case(
    "state/kept",
    Counter,
    x=T([-1, 4]),
    to_static=True,
    only="legacy",
    refuses=("keeps-state", "rewrites"),
)


def second_name_in_loop(n, x):
    y = x * 2
    both = {"before": y}
    for i in range(n):
        y[i] = 1.0
    return both["before"], y.sum()


def second_name_read_in_loop(n, x):
    y = x * 2
    both = {"before": y}
    total = x.sum()
    for i in range(n):
        total = total + both["before"].sum()
        y[i] = 1.0
    return total, y


def second_name_from_branch(n, x):
    y, z = x * 2, x * 3
    chosen = paddle.static.nn.cond(n > 1, lambda: y, lambda: z)
    y[0] = 1.0
    return chosen, y


def cloned_before_loop(n, x):
    y = x * 2
    both = {"before": y.clone()}
    for i in range(n):
        y[i] = 1.0
    return both["before"], y.sum()


LOOPED = {"n": V(2, 0), "x": T([3]), "to_static": True}
for function in (second_name_in_loop, second_name_read_in_loop, second_name_from_branch):
    case(
        f"alias/{function.__name__}",
        function,
        **LOOPED,
        only="pir",
        refuses=("aliased-write", "clone"),
    )
case("alias/cloned_before_loop", cloned_before_loop, **LOOPED)


def number_or_tensor(n, x):
    total = 1
    for _ in range(n):
        total = total + x
    return total


case(
    "paths/output",
    number_or_tensor,
    **LOOPED | {"x": T([2, 3])},
    only="legacy",
    refuses=("output-type-varies", "single number"),
)

# Each reads a size off a shape that the export fixes, and is converted for another shape.
for name, build, shape in [
    ("batch_in_reshape", lambda x: F.softmax(x.reshape([x.shape[0], -1])), [2, 2, 4, 6]),
    ("width_in_reshape", lambda x: x.reshape([1, -1, x.shape[3]]), [1, 2, 4, 12]),
    ("swapped_in_reshape", lambda x: (x + 1).reshape([2, 4, 6]), [1, 2, 6, 4]),
    ("resize", lambda x: F.interpolate(F.max_pool2d(x, 2), x.shape[2:]), [1, 2, 8, 12]),
    ("pool", lambda x: F.avg_pool2d(x, x.shape[2:]), [1, 2, 8, 12]),
    ("slice", lambda x: x[:, :, :, : x.shape[3] // 2], [1, 2, 4, 12]),
    ("mean", lambda x: x.sum([2, 3]) / (x.shape[2] * x.shape[3]), [1, 2, 8, 12]),
    ("arange", lambda x: [x + 1, paddle.arange(x.shape[3])], [1, 2, 4, -1]),
]:
    case(
        f"fixed_size/{name}",
        build,
        x=T([1, 2, 4, 6]),
        options={"inputShape": {"x": shape}},
        refuses=("size-in-constant", "--input-shape"),
    )
for name, build in {
    "rest_takes_it": lambda x: x.reshape([-1, 2, 4 * 6]),
    "pooled_away": lambda x: F.adaptive_avg_pool2d(F.max_pool2d(x, 2), 1).reshape([-1, 2]),
    "margins": lambda x: x[:, :, 1:-1, 1:],
}.items():
    shape = [-1, 2, 4, 6] if name == "rest_takes_it" else [-1, 2, -1, -1]
    case(f"fixed_size/{name}", build, x=T([1, 2, 4, 6]), options={"inputShape": {"x": shape}})

ON_THRESHOLD = {"x": V([0.5, -0.5, 0.4, 0.6])}
case(
    "release/patch", F.hardshrink, **ON_THRESHOLD, only="legacy-3.2", edit_after=written_by(3001001)
)
case(
    "release/assumed",
    F.hardshrink,
    **ON_THRESHOLD,
    only="legacy",
    edit_after=written_by(0),
    warns="release-assumed",
)
case(
    "release/named",
    F.hardshrink,
    **ON_THRESHOLD,
    only="legacy-3.2",
    edit_after=written_by(2004002),
    options={"paddleVersion": "3.2.2"},
)


def pooled_sequences(x, lengths):
    rows = append("sequence_unpad", X=x, Length=lengths)
    return append("sequence_pool", X=rows, pooltype="SUM", is_test=True)


ONE = {"only": "legacy", "warns": "one-sequence-per-call"}
case("lod/unpadded", pooled_sequences, x=T([(1, 1), 3, 2]), lengths=V([2], [3], shape=[-1]), **ONE)
case(
    "lod/unpadded_batch",
    pooled_sequences,
    x=T([2, 3, 2]),
    lengths=V([2, 3]),
    only="legacy",
    refuses=("unsupported-argument", "batch size of 1"),
)
