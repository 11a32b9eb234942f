"""Paddle 1.x operators that no current release can run.

Paddle runs the operators that replaced each one, and the recording gets the old one in their place.
"""

import paddle.nn.functional as F
from table import T, V, append, case

INT, FLOAT, STRING, INTS = range(4)


def add_attribute(operator, name, value):
    if isinstance(value, str):
        operator.attrs.add(name=name, type=STRING, s=value)
    elif isinstance(value, list):
        operator.attrs.add(name=name, type=INTS, ints=value)
    elif isinstance(value, float):
        operator.attrs.add(name=name, type=FLOAT, f=value)
    else:
        operator.attrs.add(name=name, type=INT, i=value)


def old(name, function, attributes, **inputs):
    """A case whose program is the one operator that `name` starts with. Inputs are its slots."""

    def replace_operators(program):
        operators = program.blocks[0].ops
        for index in reversed(range(len(operators) - 1)):
            if operators[index].type != "feed":
                del operators[index]
        operator = operators[-1].__class__(type=name.split("/")[0])
        for slot in inputs:
            operator.inputs.add(parameter=slot, arguments=[slot])
        operator.outputs.add(parameter="Out", arguments=operators[-1].inputs[0].arguments)
        for key, value in attributes.items():
            add_attribute(operator, key, value)
        operators.insert(len(operators) - 1, operator)

    case(name, function, edit_after=replace_operators, only="legacy", **inputs)


old("squeeze", lambda X: X.squeeze([1, -1]), {"axes": [1, -1]}, X=T([-1, 1, 2, 1]))
old("unsqueeze", lambda X: X.unsqueeze([0, 2]), {"axes": [0, 2]}, X=T([-1, 2]))
old("flatten", lambda X: append("flatten2", X=X, axis=2), {"axis": 2}, X=T([-1, 3, 2]))
old("one_hot", lambda X: F.one_hot(X.squeeze(1), 3), {"depth": 3}, X=V([[2], [0]]))
old(
    "one_hot/outside",
    lambda X: F.one_hot(X.squeeze(1) + 1, 5)[:, 1:4].cast("int64"),
    {"depth": 3, "allow_out_of_range": 1, "dtype": 3},
    X=V([[2], [-1], [3]]),
)

# pad2d lists top, bottom, left, right; its successor lists left, right, top, bottom.
for mode, new_mode, layout in (
    ("constant", "constant", "NHWC"),
    ("reflect", "reflect", "NCHW"),
    ("edge", "replicate", "NHWC"),
):
    old(
        f"pad2d/{mode}",
        lambda X, mode=new_mode, layout=layout: F.pad(X, [2, 1, 1, 0], mode, 3.0, layout),
        {"paddings": [1, 0, 2, 1], "mode": mode, "pad_value": 3.0, "data_format": layout},
        X=T([1, (2, 3), 3, 3]),
    )
old(
    "pad2d/tensor",
    lambda X, Paddings: F.pad(X, Paddings.roll(2)),
    {"paddings": [0, 0, 0, 0]},
    X=T([1, 1, 2, 2]),
    Paddings=V([1, 0, 0, 2], [0, 1, 1, 0], "int32"),
)
old(
    "expand_as",
    lambda X, target_tensor: X.tile([1, 2]) + 0 * target_tensor,
    {},
    X=T([1, 2]),
    target_tensor=T([-1, 4]),
)
old("diag", lambda Diagonal: append("diag_v2", X=Diagonal), {}, Diagonal=T([-1]))
