"""Nodes that the simplifier removes, joins or shares, and those that it must keep."""

import paddle.nn.functional as F
from cases._simplify import IMAGE, both, filters
from table import T, V, case, const, weight

import paddle

# Nodes that change nothing

case(
    "needless/identities",
    lambda x, ones: F.relu(paddle.assign(x) * ones + 0).cast("float32"),
    x=IMAGE,
    ones=weight(V([1.0] * 6)),
    nodes={"*": 1},
)
case(
    "needless/ones_that_broaden",
    lambda x, ones: x * ones,
    x=T([2, 1]),
    ones=weight(V([1.0] * 3)),
    nodes={"Mul": 1},
)
case("needless/dead", lambda x: [F.sigmoid(x), F.relu(x)][1], x=IMAGE, nodes={"*": 1})
case("needless/double_negation", lambda x: (~~x).cast("int32"), x=T([5], "bool"), nodes={"Not": 0})
case(
    "constants/folded",
    lambda x, c: x + paddle.sqrt(c.abs()).t() / 2,
    x=T([-1, 3, 2]),
    c=const(T([2, 3])),
    nodes={"*": 1},
)
case(
    "casts/widened_and_back",
    lambda x: F.relu(x.cast("float64").cast("float32")),
    x=T([5]),
    nodes={"Cast": 0},
)
case("casts/truncated", lambda x: x.cast("int32").cast("float32"), x=T([5]), nodes={"Cast": 2})
case(
    "casts/rounded",
    lambda x: x.cast("float32").cast("int32"),
    x=V([2**24 + 1], "int32"),
    nodes={"Cast": 2},
)
case(
    "casts/unsigned",
    lambda x: x.cast("uint8").cast("int32"),
    x=V([-3, 4], "int16"),
    nodes={"Cast": 2},
)
case("scalings/exact", lambda x: x * 0.5 * 3, x=T([5]), nodes={"Mul": 1})
case(
    "scalings/rounded_twice",
    lambda x: paddle.floor(x * 0.1 * 30),
    x=V([1.0, 3.0, 7.0, 9.0, 13.0]),
    nodes={"Mul": 2},
)

# Chains that move elements

case(
    "reshapes/chain",
    lambda x: x.flatten(2).unsqueeze(1).reshape([0, 12, 10]),
    x=IMAGE,
    nodes={"*": 1},
)
case(
    "reshapes/there_and_back",
    lambda x: F.relu(x.unsqueeze([0, 2]).squeeze([0, 2])),
    x=T([-1, -1]),
    nodes={"*": 1},
)
case(
    "reshapes/zero_means_the_middle",
    lambda x: x.reshape([-1, 20, 6]).reshape([0, 0, 2, 3]),
    x=IMAGE,
    nodes={"*": 1},
)
case(
    "reshapes/two_open_sizes",
    lambda x, w: F.conv2d(x, w).unsqueeze(0).reshape([0, 0, 0, 0, 2, 3]),
    x=T([-1, 2, -1, 6]),
    w=weight(T([2, 2, 1, 1])),
    nodes={"Reshape": 1, "Unsqueeze": 1},
)
case(
    "reshapes/output",
    lambda x: both(x.reshape([0, 20, 6]), lambda y: y.reshape([0, 120])),
    x=IMAGE,
    nodes={"*": 2},
)
case(
    "reshapes/open_axis_is_checked",
    lambda x: F.relu(x.squeeze(0).unsqueeze(1)),
    x=T([(1, 1), -1]),
    only="pir",
    nodes={"Squeeze": 1, "Unsqueeze": 1},
)
case(
    "transposes/chain",
    lambda x: x.transpose([0, 2, 3, 1]).transpose([1, 0, 2, 3]),
    x=IMAGE,
    nodes={"*": 1},
)
case(
    "transposes/across_arithmetic",
    lambda x, c: F.relu(x.transpose([0, 2, 3, 1]) + c).transpose([0, 3, 1, 2]),
    x=IMAGE,
    c=filters(6, 4),
    nodes={"Transpose": 0},
)
case(
    "transposes/output",
    lambda x: both(x.t(), lambda y: F.relu(y).t()),
    x=T([2, 3]),
    nodes={"Transpose": 2},
)
case(
    "transposes/other_orders",
    lambda x, y: x.transpose([1, 2, 0]) + y.transpose([2, 0, 1]),
    x=T([3, 3, 3]),
    y=T([3, 3, 3]),
    nodes={"Transpose": 2},
)
case("slices/other_axes", lambda x: x[:, 1:3][:, :, :, ::2], x=IMAGE, nodes={"Slice": 1})
case("slices/same_axis", lambda x: x[:, 1:][:, 1:], x=IMAGE, nodes={"Slice": 2})
case(
    "concats/nested",
    lambda x, y: paddle.concat([paddle.concat([x, y], 1), x], 1),
    x=T([2, 3]),
    y=T([2, 3]),
    nodes={"*": 1},
)
case(
    "concats/other_axis",
    lambda x, y: paddle.concat([paddle.concat([x, x], 0), y], 1),
    x=T([2, 3]),
    y=T([4, 3]),
    nodes={"Concat": 2},
)

# Arithmetic on sizes


def reshaped_by(x, like, sizes):
    return x.reshape(sizes(paddle.shape(like)))


case(
    "sizes/batch",
    lambda x: reshaped_by(x, x, lambda s: [s[0], s[1] * s[2], s[3]]),
    x=IMAGE,
    nodes={"*": 1},
)
case(
    "sizes/one_open",
    lambda x, w: reshaped_by(y := F.conv2d(x, w), y, lambda s: [s[0], s[1], s[2] * s[3]]),
    x=T([-1, 4, -1, -1]),
    w=weight(T([4, 4, 1, 1])),
    nodes={"*": 2},
)
# A -1 beside an empty batch has no value, and only a convolution rules that batch out.
case(
    "sizes/one_open_may_be_empty",
    lambda x: reshaped_by(x, x, lambda s: [s[0], s[1], s[2] * s[3]]),
    x=T([-1, 4, -1, -1]),
    nodes={"Reshape": 1, "Mul": 1},
)
case(
    "sizes/of_another_tensor",
    lambda x, w: reshaped_by(
        F.conv2d(x, w).flatten(2).exp(), x, lambda s: [s[0], 2, 2, s[2], s[3]]
    ),
    x=T([-1, 4, -1, -1]),
    w=weight(T([4, 4, 1, 1])),
    nodes={"Shape": 1, "Gather": 1, "Concat": 1, "Cast": 0, "Unsqueeze": 0},
)
case(
    "sizes/static",
    lambda x: reshaped_by(x, x, lambda s: [s[3], s[2], s[1] * s[0]]),
    x=T([2, 4, 5, 6]),
    nodes={"*": 1},
)
case("sizes/output", lambda x: paddle.shape(x)[1:] * 2, x=T([-1, -1, 3]), nodes={"Shape": 1})
case(
    "sizes/may_be_empty",
    lambda x: (lambda rows: rows.reshape([paddle.shape(rows)[0], 1, 1]).cast("float32"))(
        paddle.nonzero(x > 0)
    ),
    x=V([1.0, -1.0, 2.0], [-1.0, -2.0]),
)

# Common subexpressions

case(
    "shared/same",
    lambda x: F.sigmoid(x * 3) + F.sigmoid(x * 3),
    x=IMAGE,
    nodes={"Mul": 1, "Sigmoid": 1},
)
case(
    "shared/both_outputs",
    lambda x: [F.relu(x), F.relu(x)],
    x=IMAGE,
    nodes={"Relu": 1, "Identity": 1},
)
case(
    "shared/other_attribute",
    lambda x: F.softmax(x, 1) + F.softmax(x, 2),
    x=IMAGE,
    nodes={"Softmax": 2},
)
case(
    "shared/never_random",
    lambda x: x + paddle.rand([4000]) - paddle.rand([4000]),
    x=V([0.0]),
    random=True,
)
case(
    "shared/not_across_branches",
    lambda x, c: paddle.static.nn.cond(c, lambda: F.sigmoid(x) + 1, lambda: F.sigmoid(x) * 2),
    x=T([-1, 3]),
    c=V([True], [False]),
    nodes={"Sigmoid": 2},
)
