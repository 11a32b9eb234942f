"""Tensor arrays, with constant indices and with indices that only a run tells."""

from paddle.static.nn import cond, while_loop
from paddle.tensor import array_length, array_read, array_write, create_array
from paddle.tensor.manipulation import tensor_array_to_tensor
from table import T, V, case, made, weight

import paddle

NO_CONTROL_FLOW = {"Loop": 0, "If": 0}


def index(value):
    return paddle.full([1], value, "int64")


def array_of(items):
    array = create_array(items[0].dtype)
    for position, item in enumerate(items):
        array_write(item, index(position), array)
    return array


def filled(n, item_at, dtype="float32"):
    """An array whose length only a run tells."""

    def body(i, array):
        array_write(item_at(i), i, array)
        return i + 1, array

    return while_loop(lambda i, _: i < n, body, [index(0), create_array(dtype)])[1]


def scaled(x):
    return lambda i: x * paddle.cast(i + 1, x.dtype).reshape([])


def rows_up_to(x, axis=0):
    return lambda i: paddle.slice(x, [axis], [0], [i + 1])


def constant_indices(x):
    array = array_of([x, x * 2, x * 3])
    first = array_read(array, index(0))
    array_write(x + 1, index(0), array)
    return first + array_read(array, index(0)), array_length(array)


case("constant_indices", constant_indices, x=T([-1, 2]), nodes={"Concat": 0, "Slice": 0}, lowest=7)
case(
    "read/sizes_differ",
    lambda i, xs: array_read(array_of(xs), i),
    i=V([0], [2], [1]),
    xs=[T([2, 3]), T([-1, 1]), T([1, 2])],
)
for dtype in ("int64", "bool", "float64"):
    case(
        f"read/{dtype}",
        lambda i, xs: array_read(array_of(xs), i),
        i=V([0], [1]),
        xs=[T([2], dtype), T([3], dtype)],
    )


def overwrite(i, xs, y):
    array = array_of(xs)
    array_write(y, i, array)
    return tensor_array_to_tensor(array, axis=0)[0], array_length(array)


POSITIONS = V([0], [1], [2])
case("write/anywhere", overwrite, i=POSITIONS, xs=[T([1, 2]), T([1, 2])], y=T([1, 2]))
# Paddle 3 joins only items of one shape.
case(
    "write/sizes_differ",
    overwrite,
    i=POSITIONS,
    xs=[T([2, 2]), T([1, 2])],
    y=T([3, 2]),
    only="legacy",
)


def backwards(n, x):
    def body(i, array):
        array_write(scaled(x)(i), i, array)
        return i - 1, array

    array = while_loop(lambda i, _: i >= 0, body, [n - 1, create_array("float32")])[1]
    return tensor_array_to_tensor(array, axis=0, use_stack=True)[0]


case("write/backwards", backwards, n=V([3], [1]), x=T([2]))
case("length/zero_trips", lambda n, x: array_length(filled(n, scaled(x))), n=V([0], [3]), x=T([2]))
case(
    "many_trips",
    lambda n, x: tensor_array_to_tensor(filled(n, scaled(x), "int32"), axis=0)[0][-3:],
    n=V([1100]),
    x=T([1], "int32"),
)

for stacks in (False, True):
    for axis in (0, 1, 2) if stacks else (0, 1):
        name = f"to_tensor/{'stack' if stacks else 'concat'}_{axis}"

        def joined(array, axis=axis, stacks=stacks):
            return tensor_array_to_tensor(array, axis, stacks)[0]

        case(
            f"{name}/list",
            lambda x, joined=joined: joined(array_of([x, x * 2])),
            x=T([-1, 3]),
            nodes=NO_CONTROL_FLOW,
        )
        case(
            f"{name}/loop",
            lambda n, x, joined=joined: joined(filled(n, scaled(x))),
            n=V([3], [1]),
            x=T([-1, 3]),
            nodes={"Loop": 1},
        )
for axis in (0, 1):
    case(
        f"to_tensor/sizes_differ_{axis}",
        lambda n, x, axis=axis: tensor_array_to_tensor(filled(n, rows_up_to(x, axis)), axis)[0],
        n=V([3], [1]),
        x=T([3, 3]),
        only="legacy",
    )
    # Paddle 2.6 never fills this output.
    case(
        f"to_tensor/item_sizes_{axis}",
        lambda n, x, axis=axis: tensor_array_to_tensor(filled(n, scaled(x)), axis),
        n=V([3], [1]),
        x=T([-1, 3]),
        only="pir",
    )
case(
    "to_tensor/0-D",
    lambda n, x: tensor_array_to_tensor(filled(n, scaled(x)), 0, True)[0],
    n=V([3], [1]),
    x=T([]),
)


def state_by_step(n, x):
    def body(i, states):
        state = array_read(states, i)
        array_write(state * 0.5 + x, i + 1, states)
        return i + 1, states

    last, states = while_loop(lambda i, _: i < n, body, [index(0), array_of([x])])
    return array_read(states, last)


case("state_by_step", state_by_step, n=V([3], [0]), x=T([-1, 2]))


def captured(n, x):
    array = create_array("float32")

    def body(i):
        array_write(scaled(x)(i), i, array)
        return [i + 1]

    last = while_loop(lambda i: i < n, body, [index(0)])[0]
    return array_read(array, last - 1), array_length(array)


case("written_from_an_inner_block", captured, n=V([3], [1]), x=T([2]))


def appended_in_branch(c, x):
    array = array_of([x])

    def grow():
        array_write(x * 2, array_length(array), array)
        return x + 1

    other = cond(c, grow, lambda: x - 1)
    return tensor_array_to_tensor(array, axis=0)[0], other


case("appended_in_branch", appended_in_branch, c=V(True, False), x=T([-1, 2]))


def append_and_pop(n, x):
    items = []
    for _ in range(n):
        x = x * 2
        items.append(x)
    last = items.pop()
    first = items.pop(0)
    return last, first, paddle.concat(items)


def append_when_odd(n, x):
    items = []
    for i in range(n):
        x = x + 1
        if i % 2 == 1:
            items.append(x)
    return paddle.stack(items)


def subscripts(n, x):
    items = []
    for _ in range(n):
        x = x * 2
        items.append(x)
    return items[0], items[-1], items[n - 2], paddle.concat(items[1:3]), paddle.concat(items[-2:])


for function in (append_and_pop, append_when_odd, subscripts):
    case(f"python_list/{function.__name__}", function, n=V(5, 3), x=T([-1, 2]), to_static=True)


def greedy_decoding(state, embedding, recurrent, projection):
    token = paddle.zeros([paddle.shape(state)[0]], "int64")
    tokens = []
    step = paddle.zeros([], "int64")
    finished = paddle.zeros([], "bool")
    while paddle.logical_and(step < 9, paddle.logical_not(finished)):
        state = paddle.tanh(state @ recurrent + paddle.gather(embedding, token))
        token = paddle.argmax(state @ projection, axis=-1)
        tokens.append(token)
        finished = paddle.all(token == 4)
        step = step + 1
    return paddle.stack(tokens, axis=1), state


case(
    "greedy_decoding",
    greedy_decoding,
    state=T([-1, 4]),
    embedding=weight(T([5, 4])),
    recurrent=weight(T([4, 4])),
    projection=weight(T([4, 5])),
    to_static=True,
)


def recurrent_layer(x):
    layer = made(lambda: paddle.nn.RNN(paddle.nn.GRUCell(2, 3)))
    return layer(x)


case("recurrent_layer", recurrent_layer, x=T([-1, -1, 2]))


def like(array):
    return tensor_array_to_tensor(paddle._C_ops.create_array_like(array, 1.5), axis=0)[0]


case("create_like/list", lambda xs: like(array_of(xs)), xs=[T([-1, 2]), T([-1, 2])], only="pir")
case(
    "create_like/loop",
    lambda n, x: like(filled(n, scaled(x))),
    n=V([3], [1]),
    x=T([3, 2]),
    only="pir",
)


def copied(x):
    array = array_of([x, x * 2])
    copy = paddle.assign(array)
    array_write(x * 5, index(2), array)
    return tensor_array_to_tensor(copy, axis=0)[0], tensor_array_to_tensor(array, axis=0)[0]


case("assign", copied, x=T([2]))
case(
    "slice/list",
    lambda x: [array_of([x, x * 2])[-1], paddle.concat(array_of([x, x * 2, x * 3])[1:])],
    x=T([2]),
)
case(
    "ranks_differ",
    lambda i, x, y: array_read(array_of([x, y]), i),
    i=V([0]),
    x=T([2]),
    y=T([2, 2]),
    only="legacy",
    refuses=("unsupported-argument", "differ in type or rank"),
)


def beam_search(state):
    # Not `made`: Paddle 2's eager decoder does not run with NumPy 2.
    decoder = paddle.nn.BeamSearchDecoder(
        paddle.nn.GRUCell(3, 3),
        start_token=0,
        end_token=1,
        beam_size=2,
        embedding_fn=paddle.nn.Embedding(5, 3),
        output_fn=paddle.nn.Linear(3, 5),
    )
    return paddle.nn.dynamic_decode(decoder, inits=state, max_step_num=4)[0]


case("beam_search", beam_search, state=T([-1, 3]), only="legacy")


def positives_by_row(x):
    kept = []
    for i in range(paddle.shape(x)[0]):
        places = paddle.nonzero(x[i] > 0)
        row = paddle.zeros([1])
        if paddle.shape(places)[0] > 0:
            row = paddle.gather_nd(x[i], places)
        kept.append(row)
    return paddle.concat(kept)


case(
    "python_list/positives_by_row",
    positives_by_row,
    x=V([[1.0, -1.0, 2.0], [-1.0, -1.0, -1.0]], [[1.0, 2.0, 3.0]]),
    to_static=True,
    only="legacy",
)


def replace_items(n, x):
    items = [x, x * 2]
    for i in range(n):
        items.append(x * 3)
        items[i] = items[i] + 1
    return paddle.concat(items)


case(
    "python_list/replace_items",
    replace_items,
    n=V(3, 0),
    x=T([-1, 2]),
    to_static=True,
    only=["pir", "pir-3.3"],
)


def popped(x):
    array = array_of([x, x * 2, x * 3])
    middle = array.pop(1)
    return middle, tensor_array_to_tensor(array, axis=0)[0]


case("pop/list", popped, x=T([-1, 2]), only="pir", nodes={"Slice": 0})


def reads_previous(n, x):
    """The first trip's array is empty, and a condition keeps it from being read."""
    array = create_array("float32")
    array.desc.set_shape(x.shape)

    def body(i):
        item = cond(i > 0, lambda: array_read(array, i - 1) * 2, lambda: x * 1)
        array_write(item, i, array)
        return [i + 1]

    last = while_loop(lambda i: i < n, body, [index(0)])[0]
    return array_read(array, last - 1)


case("read/guarded", reads_previous, n=V([3], [1]), x=T([-1, 2]), only="legacy")
