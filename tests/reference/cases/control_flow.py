"""Branches, loops and writes in place."""

from cases._edits import renamed
from paddle.static.nn import cond, while_loop
from table import T, V, append, case, made, weight

import paddle

EITHER = V([1.0, 2.0], [-3.0, 1.0])


def count(value, shape=()):
    return paddle.full(list(shape), value, "int64")


def is_positive(x):
    return x.sum() > 0


case(
    "if/two_results",
    lambda x: cond(is_positive(x), lambda: (x * 2, x + 1), lambda: (x - 3, x * x)),
    x=EITHER,
    nodes={"If": 1},
    lowest=7,
)
case(
    "if/sizes_differ",
    lambda x, y: cond(is_positive(x), lambda: y[:1], lambda: paddle.concat([y, y])),
    x=EITHER,
    y=T([-1, 3]),
)
case(
    "if/outer_values",
    lambda x, y, w: cond(is_positive(x), lambda: (y, w), lambda: (w, y)),
    x=EITHER,
    y=T([3], "int32"),
    w=weight(T([3], "int32")),
)
case(
    "if/condition_of_one_element",
    lambda c, x: cond(c, lambda: x + 1, lambda: x - 1),
    c=V([True], [False]),
    x=T([2]),
)
case(
    "if/constant_condition",
    lambda x: cond(paddle.shape(x)[0] > 2, lambda: x + 1, lambda: x * 3),
    x=T([2, -1]),
    nodes={"If": 0},
)
case(
    "if/nested",
    lambda n, x: cond(n > 0, lambda: cond(n > 5, lambda: x * 2, lambda: x * 3), lambda: x * 4),
    n=V(9, 3, -1),
    x=T([2]),
    nodes={"If": 2},
)
case(
    "if/switch_case",
    lambda n, x: paddle.static.nn.switch_case(
        n, {0: lambda: x + 1, 2: lambda: x * 2}, default=lambda: x - 5
    ),
    n=V([0], [2], [7]),
    x=T([2]),
)


def early_return(x):
    if x.sum() > 0:
        return x * 2
    y = x - 1
    return y * y


def defined_on_one_path(x):
    if x.sum() > 0:
        y = paddle.stack([x, x])
    if x.sum() > 0:
        x = y.sum(0) + 1
    return x


def python_numbers(x):
    k = 5
    if x.sum() > 0:
        k = 2
    return x * paddle.cast(k, "float32")


def write_in_branch(x):
    y = x * 1
    if x.sum() > 0:
        y[0] = 7.0
    return y + x


for function in (early_return, python_numbers, write_in_branch):
    case(f"if/{function.__name__}", function, x=EITHER, to_static=True)
case("if/defined_on_one_path", defined_on_one_path, x=EITHER, to_static=True, only="legacy")


def assign_in_branch(x):
    outer = x * 10

    def overwrite():
        paddle.assign(x + 1, outer)

    before = outer + 0.5
    cond(is_positive(x), overwrite, None)
    return before, outer * 1


case("if/assign_without_else", assign_in_branch, x=EITHER)


def counted(n, x, shape=()):
    return while_loop(
        lambda i, y: i < n, lambda i, y: (i + 1, y * 0.5 + x), [count(0, shape), x * 1]
    )


case("while/0-D_counter", counted, n=V(3, 0, 1), x=T([2]), nodes={"Loop": 1}, lowest=7)
case("while/1-D_counter", lambda n, x: counted(n, x, [1]), n=V([4], [0]), x=T([-1, 2]))
case("while/many_trips", counted, n=V(1500, 1025), x=T([2]))
case("while/never", lambda x: counted(count(0), x), x=T([2]), nodes={"Loop": 0})
case("while/fp16", counted, n=V(3, 0), x=T([2]), options={"fp16": True})


def growing(n, x):
    y = x * 1
    for _ in range(n):
        y = paddle.concat([y, y[-1:] * 2])
    return y


def shrinking(x):
    while paddle.shape(x)[0] > 1:
        x = x[1:] + x[:-1]
    return x


def swapping(n, x):
    a, b = x * 1, x * 3
    for _ in range(n):
        a, b = b + 0, a + b
    return a, b


def if_in_while(n, x):
    total = paddle.zeros_like(x)
    for i in range(n):
        if i % 2 == 0:
            total = total + x
        else:
            x = x * 2
    return total, x


def while_in_while(n, x):
    for i in range(n):
        for _ in range(i):
            x = x * 0.5 + 1
        x = x - 0.25
    return x


def while_in_if(n, x):
    if n > 1:
        for _ in range(n):
            x = x * 2
    else:
        x = -x
    return x


def break_and_continue(n, x):
    for i in range(n):
        if i == 1:
            continue
        x = x + 1
        if i > 2:
            break
    return x


def write_in_loop(n, x):
    rows = paddle.zeros([6, 2])
    for i in range(n):
        rows[i] = x[0] * paddle.cast(i, "float32")
    return rows


for function in (
    growing,
    swapping,
    if_in_while,
    while_in_while,
    while_in_if,
    break_and_continue,
):
    case(f"while/{function.__name__}", function, n=V(5, 0, 1), x=T([(1, 2, 3), 2]), to_static=True)
case("while/write_in_loop", write_in_loop, n=V(5, 1), x=T([-1, 2]), to_static=True)
case("while/shrinking", shrinking, x=T([(4, 1), 2]), to_static=True)


def first_set_in_loop(n, x):
    for _ in range(n):
        x = x + 1
        y = paddle.stack([x, x * 2])
    return y


case("while/first_set_in_loop", first_set_in_loop, n=V(3, 1), x=T([-1, 2]), to_static=True)


def outer_variable(n, x):
    total = x * 1
    steps = paddle.zeros([1], "int32")

    def body(i):
        paddle.assign(total * 2 + 1, total)
        paddle.increment(steps, 2)
        return [i + 1]

    last = while_loop(lambda i: i < n, body, [count(0)])[0]
    return total * 1, steps + 1, last


case("while/outer_variable", outer_variable, n=V(3, 0), x=T([2]))


def batch_norm_in_loop(n, x):
    norm = made(paddle.nn.BatchNorm2D, 2)
    return while_loop(lambda i, y: i < n, lambda i, y: (i + 1, norm(y)), [count(0), norm(x)])[1]


case("while/batch_norm", batch_norm_in_loop, n=V(2, 0), x=T([1, 2, 2, 2]))


def operand_read_after_write(x):
    y = x * 1
    before = y + 1
    paddle.assign(x * 5, y)
    paddle.increment(y, 2.0)
    return before, y * 1


case("in_place/operand_read_after_write", operand_read_after_write, x=T([1]))


def raw_in_place(c, x):
    y, z = x * 1, x * 2
    paddle._C_ops.relu_(y)
    chosen = paddle._C_ops.where_(c, z, y)
    paddle._C_ops.add_(y, z)
    return y * 1, z * 1, chosen * 1


case("in_place/raw", raw_in_place, c=T([4], "bool"), x=T([4]), only="pir")

case(
    "select_input/three",
    lambda mask, xs: append("select_input", X=xs, Mask=mask),
    mask=V([0], [1], [2], dtype="int32"),
    xs=[T([2], "int32"), T([2], "int32"), T([2], "int32")],
    only="legacy",
)


def select_output(mask, x):
    outputs = [x * 2, x * 3]
    paddle.static.nn.control_flow.select_output(x, outputs, mask)
    return [output + 1 for output in outputs]


case("select_output", select_output, mask=V([0], [1], dtype="int32"), x=T([2]), only="legacy")


def unless_empty(x, y):
    out = y * 2
    with paddle.static.nn.control_flow.ConditionalBlock([x], is_scalar_condition=False).block():
        paddle.assign(y + x.sum(), out)
    return out * 1


case("conditional_block/unless_empty", unless_empty, x=T([(0, 3)]), y=T([2]), only="legacy")


case(
    "conditional_block/infer",
    lambda x: cond(is_positive(x), lambda: x * 2, lambda: x - 3),
    x=EITHER,
    edit=renamed("conditional_block", "conditional_block_infer"),
    only="legacy",
)


def as_select_input(program):
    operators = program["program"]["regions"][0]["blocks"][0]["ops"]
    cast, where = (
        next(op for op in operators if op["#"] == name) for name in ("1.cast", "1.where")
    )
    where["#"] = "1.select_input"
    where["I"][0] = cast["I"][0]


# Only Paddle's translation of a legacy program makes this operator.
case(
    "select_input/translated",
    lambda mask, x, y: paddle.where(mask.cast("bool"), x, y),
    mask=V([0], [1], dtype="int32"),
    x=T([1]),
    y=T([1]),
    edit=as_select_input,
    only="pir",
)


def recurrent(x, y, first, w, reverse):
    """As StaticRNN built it, which Paddle 2.6 no longer has."""
    program = paddle.static.default_main_program()
    outer = program.current_block()
    block = program._create_block()
    x_step, y_step = (
        block.create_var(name=v.name, shape=v.shape[1:], dtype=v.dtype) for v in (x, y)
    )
    before = block.create_var(name="before", shape=first.shape, dtype=first.dtype)
    state = paddle.tanh(before @ w + x_step)
    steps = [state * y_step, paddle.assign(state)]
    program._rollback()
    stacks = [outer.create_var(name=v.name, shape=[-1, *first.shape], dtype=x.dtype) for v in steps]
    scopes = outer.create_var(type=paddle.base.core.VarDesc.VarType.STEP_SCOPES)
    outer.append_op(
        type="recurrent",
        inputs={"inputs": [x, y], "initial_states": [first], "parameters": [w]},
        outputs={"outputs": stacks, "step_scopes": [scopes]},
        attrs={
            "has_states": True,
            "ex_states": [before.name],
            "states": [state.name],
            "sub_block": block,
            "reverse": reverse,
        },
    )
    return [stack * 1 for stack in stacks]


for reverse in (False, True):
    case(
        f"recurrent/{'backwards' if reverse else 'forwards'}",
        lambda x, y, first, w, reverse=reverse: recurrent(x, y, first, w, reverse),
        x=T([(3, 1), (2, 3), 2]),
        y=T([(3, 1), (2, 3), 1]),
        first=T([(2, 3), 2]),
        w=weight(T([2, 2])),
        edit_after=renamed("assign", "rnn_memory_helper"),
        only="legacy",
        nodes={"Loop": 1},
    )


def return_in_loop(n, x):
    for _ in range(n):
        x = x * 2
        if x.sum() > 10:
            return x + 1
    return x - 1


case(
    "while/return_inside",
    return_in_loop,
    n=V(5, 0, 1),
    x=V([1.0, 2.0]),
    to_static=True,
    only="legacy",
)


def sum_from_number(n, x):
    total = 0.0
    for _ in range(n):
        total = total + x
    return total


for target, expectations in (("legacy", {}), ("pir", {"warns": "output-type-varies"})):
    case(
        f"while/sum_from_number/{target}",
        sum_from_number,
        n=V(3, 1),
        x=T([-1, 2]),
        to_static=True,
        only=target,
        **expectations,
    )


def attention_cache(n, x):
    keys = paddle.zeros([paddle.shape(x)[0], 0, 2])
    for _ in range(n):
        query = x.unsqueeze(1)
        keys = paddle.concat([keys, query], 1)
        scores = paddle.nn.functional.softmax(query @ keys.transpose([0, 2, 1]))
        x = (scores @ keys).squeeze(1) + 1
    return x, keys


case(
    "while/attention_cache",
    attention_cache,
    n=V(3, 0),
    x=T([-1, 2]),
    to_static=True,
    only=["legacy", "pir", "pir-3.3"],
)
case(
    "if/ranks_differ",
    lambda x, y: cond(is_positive(x), lambda: y[0], lambda: y * 2),
    x=EITHER,
    y=T([2, 2]),
    only="legacy",
    refuses=("unsupported-argument", "ONNX needs one type"),
)


def keeps_on_both_paths(x, y):
    same, other = cond(is_positive(x), lambda: (y, x + 1), lambda: (y, x - 1))
    return same * 2, other


case("if/same_on_both_paths", keeps_on_both_paths, x=EITHER, y=T([2]))
case(
    "if/0-D_against_one_element",
    lambda x: cond(is_positive(x), lambda: x.sum(), lambda: x.max(keepdim=True)),
    x=EITHER,
    only="legacy",
    any_rank=True,
)


def sum_into_vector(n, x):
    total = x[:1]

    def body(i):
        paddle.assign((x * total).sum(), total)
        return [i + 1]

    last = while_loop(lambda i: i < n, body, [count(0)])[0]
    return total * 1, last


case(
    "while/one_element_becomes_0-D",
    sum_into_vector,
    n=V(2, 0),
    x=T([3]),
    only="legacy",
    any_rank=True,
)
case(
    "select_input/constant_mask",
    lambda xs: append("select_input", X=xs, Mask=paddle.full([1], 1, "int32")),
    xs=[T([2]), T([2]), T([2])],
    only="legacy",
    nodes={"If": 0},
)


class Gate(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x, y):
        ctx.save_for_backward(y)
        return x * paddle.tanh(y), x + y

    @staticmethod
    def backward(ctx, first, second):
        return first * ctx.saved_tensor()[0], second


def gated(x, w):
    first, second = Gate.apply(x * w, x)
    return first - Gate.apply(second, w)[0]


case(
    "pylayer",
    gated,
    x=T([-1, 2]),
    w=weight(T([2])),
    to_static=True,
    only=["pir", "pir-3.3"],
)


class Swish(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x):
        return x * paddle.tanh(x)

    @staticmethod
    def backward(ctx, gradient):
        return gradient


def swished(x):
    return Swish.apply(x + 1) * 2


case("pylayer/one_result", swished, x=T([-1, 2]), to_static=True)
