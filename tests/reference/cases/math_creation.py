"""Constants, ranges and random numbers."""

import numpy as np
from cases._edits import renamed
from cases._math import INF, NAN, doubles
from table import T, V, append, case, legacy, pir

import paddle

DTYPES = ["bool", "uint8", "int16", "int32", "int64", "float16", "float32", "float64"]
INT32, INT64, FLOAT64 = 2, 3, 6  # as legacy programs number them

case("full/dtypes", lambda: [paddle.full([2, 1], 3.7, dtype) for dtype in DTYPES])
case("full/shapes", lambda: [paddle.full(shape, 1.5) for shape in ([], [1], [0, 3])])
case(
    "full/special",
    lambda: [paddle.full([1], value) for value in (INF, -INF, NAN, 3e38)],
    only="legacy",
)
case("full/infinite", lambda: [paddle.full([1], INF), paddle.full([2], -INF, "float64")])
case("full/exact", lambda: [paddle.full([1], value, "int64") for value in (16777217, -(2**53) + 1)])
case("full/large", lambda x: (paddle.full([600, 600], 0.5) * x).sum(), x=V([2.0]))
for dtype in ["float32", "int64", "bool"]:
    case(
        f"full/shape_tensor/{dtype}",
        lambda s, dtype=dtype: paddle.full(s, 1, dtype),
        s=V([2, 3], [0, 1]),
    )
case("full/shape_list", lambda n: paddle.full([2, n], 0.5), n=V([3], [1], "int32"))
case("full/value_tensor", lambda v: [paddle.full([2], v), paddle.full([], v, "int32")], v=V([2.5]))
case("full/both_tensors", lambda s, v: paddle.full(s, v, "int64"), s=V([2, 1], [1, 3]), v=V([7]))
legacy("fill_constant/defaults", "fill_constant", shape=[2])
legacy(
    "fill_constant/no_text",
    "fill_constant",
    shape=[2],
    value=2.5,
    dtype=INT32,
    out={"Out": "int32"},
)
legacy(
    "fill_constant/text",
    "fill_constant",
    shape=[1],
    value=1.0,
    str_value="1e-3",
    dtype=FLOAT64,
    out={"Out": "float64"},
)
pir("full_int_array", "full_int_array", [3, -1, 2**60 + 1], paddle.int64, paddle.CPUPlace())

case(
    "full_like",
    lambda x: [
        paddle.full_like(x, 2.5),
        paddle.ones_like(x, "int64"),
        paddle.zeros_like(x, "bool"),
    ],
    x=T([(0, 2), 3]),
)
case("full_like/integers", lambda x: paddle.full_like(x, 7), x=T([-1], "int32"))
case("full_like/0-D", lambda x: paddle.full_like(x, -INF), x=T([]))
pir("full_like/tensor", "full_like", T([-1, 2]), V([1.5]), paddle.float32, paddle.CPUPlace())
legacy("fill_any_like/defaults", "fill_any_like", X=T([-1], "int64"))
legacy("fill_zeros_like", "fill_zeros_like", X=T([-1, 2], "int32"))
legacy(
    "fill_constant_batch_size_like",
    "fill_constant_batch_size_like",
    Input=T([-1, 3]),
    shape=[-1, 2],
    value=1.5,
)
legacy(
    "fill_constant_batch_size_like/axes",
    "fill_constant_batch_size_like",
    Input=T([2, -1]),
    shape=[2, 1, -1],
    input_dim_idx=1,
    output_dim_idx=2,
    str_value="5",
    dtype=INT64,
    out={"Out": "int64"},
)
legacy(
    "fill_constant_batch_size_like/sequence",
    "fill_constant_batch_size_like",
    Input=T([-1, 3], lod=True),
    shape=[-1, 2],
    value=1.0,
    warns="one-sequence-per-call",
)
pir(
    "full_batch_size_like",
    "full_batch_size_like",
    T([-1, 3]),
    [2, -1],
    paddle.int32,
    4,
    0,
    1,
    paddle.CPUPlace(),
)

# Paddle leaves the elements unset, so only the shape and the dtype can be compared.
case(
    "empty",
    lambda s: [paddle.ones_like(paddle.empty(s, "int32")), paddle.empty([0, 2])],
    s=V([2, 3], [1, 1]),
)
case("empty_like", lambda x: paddle.ones_like(paddle.empty_like(x, "int64")), x=T([-1, 2]))

for dtype in ["bool", "int32", "int64", "float32"]:
    case(
        f"assign_value/{dtype}",
        lambda dtype=dtype: paddle.assign(np.array([[0, 1.5, -2]], dtype)),
        only=["legacy", "pir", "legacy-3.2"],
    )
case(
    "assign_value/special",
    lambda: paddle.assign(np.array([INF, -INF, NAN, 1e-30], "float32")),
    only="legacy",
)
case("assign_value/0-D", lambda: paddle.assign(np.array(2.5, "float32")))
legacy(
    "assign_value/float64",
    "assign_value",
    shape=[2],
    dtype=FLOAT64,
    fp64_values=[0.1, 2.0],
    out={"Out": "float64"},
)
pir("assign_value/exact", "assign_value", [2], paddle.int64, [2**60 + 1, -1], paddle.CPUPlace())

for dtype in ["int32", "int64", "float32", "float64"]:
    case(
        f"arange/{dtype}",
        lambda dtype=dtype: [
            paddle.arange(*ends, dtype=dtype) for ends in [(4,), (7, -2, -3), (2, 2)]
        ],
    )
    case(
        f"arange/tensors/{dtype}",
        lambda start, end, step, dtype=dtype: paddle.arange(start, end, step, dtype),
        start=V([1], [9], dtype),
        end=V([8], [2], dtype),
        step=V([3], [-2], dtype),
    )
case(
    "arange/size",
    lambda x: paddle.arange(paddle.shape(x)[0], dtype="int64"),
    x=T([-1, 2]),
    nodes={"Range": 1},
)
case(
    "arange/fractions",
    lambda: [
        paddle.arange(0, end, step, "float32") for end, step in [(0.6, 0.2), (1, 0.1), (2.1, 0.3)]
    ],
)
case(
    "arange/fractions/tensor",
    lambda end: paddle.arange(0, end, 0.2, "float32"),
    end=V([0.6], [1.0], [1.3]),
)
case(
    "arange/large",
    lambda start: paddle.arange(start, start + 3, dtype="int64"),
    start=V([2**40 + 1]),
)

for dtype in ["float32", "float64", "int32", "int64"]:
    case(
        f"linspace/{dtype}",
        lambda dtype=dtype: [
            paddle.linspace(*row, dtype) for row in [(0, 10, 4), (9, -4, 7), (3, 5, 1), (0, 1, 2)]
        ],
    )
    case(
        f"linspace/tensors/{dtype}",
        lambda start, stop, count, dtype=dtype: paddle.linspace(start, stop, count, dtype),
        start=V([-3], dtype),
        stop=V([20], dtype),
        count=V([1], [6], [11], "int32"),
    )

case(
    "eye",
    lambda: [paddle.eye(2), paddle.eye(2, 3, "int64"), paddle.eye(3, 1, "float64"), paddle.eye(0)],
)
case(
    "eye/tensors",
    lambda n, m: [paddle.eye(n), paddle.eye(n, m, "int32")],
    n=V([2], [3]),
    m=V([4], [1]),
)
legacy("eye/defaults", "eye", num_rows=2)

MANY = 4000
DRAWS = {
    "gaussian": lambda shape: paddle.normal(2.0, 0.5, shape),
    "gaussian/float64": lambda shape: paddle.randn(shape, "float64"),
    "uniform": lambda shape: paddle.uniform(shape, min=-3, max=5),
    "uniform/seed": lambda shape: paddle.uniform(shape, "float64", seed=7),
    "randint": lambda shape: paddle.randint(-2, 3, shape),
    "randint/int32": lambda shape: paddle.randint(0, 1000, shape, "int32"),
}
RANDOM = {"random": True, "warns": "random-output"}
for name, draw in DRAWS.items():
    case(name, lambda draw=draw: draw([2, MANY]), **RANDOM)
    case(f"{name}/shape_tensor", draw, shape=V([MANY, 1], [2, MANY]), **RANDOM)
case(
    "uniform/bounds",
    lambda a, b: paddle.uniform([MANY], min=a, max=b),
    a=V([1.0]),
    b=V([4.0]),
    **RANDOM,
)
case("uniform/independent", lambda: paddle.rand([MANY]) - paddle.rand([MANY]), **RANDOM)
case(
    "uniform/independent/dynamic",
    lambda shape: paddle.rand(shape) - paddle.rand(shape),
    shape=V([MANY]),
    **RANDOM,
)
case("uniform/0-D", lambda: paddle.floor(paddle.uniform([], min=3, max=3.5)), warns="random-output")
legacy("gaussian_random/defaults", "gaussian_random", shape=[MANY], **RANDOM)
legacy("uniform_random/defaults", "uniform_random", shape=[MANY], **RANDOM)
case(
    "uniform_random/diagonal",
    lambda: paddle.floor(
        append(
            "uniform_random", shape=[4, 3], min=0.0, max=0.5, diag_num=2, diag_step=3, diag_val=5.0
        )
    ),
    only="legacy",
    warns="random-output",
)
legacy(
    "uniform_random_batch_size_like",
    "uniform_random_batch_size_like",
    Input=T([-1, 1]),
    shape=[-1, MANY],
    min=2.0,
    max=3.0,
    **RANDOM,
)
pir(
    "uniform_random_batch_size_like/pir",
    "uniform_random_batch_size_like",
    T([-1, 1]),
    [MANY, -1],
    0,
    1,
    2.0,
    3.0,
    0,
    0,
    0,
    1.0,
    paddle.float32,
    **RANDOM,
)

# Only Paddle 1 has this operator, with the same input and `shape` as the uniform one.
case(
    "gaussian_random_batch_size_like",
    lambda x: append("uniform_random_batch_size_like", Input=x, shape=[-1, MANY]),
    x=T([-1, 1]),
    only="legacy",
    edit_after=renamed("uniform_random_batch_size_like", "gaussian_random_batch_size_like"),
    computed_by=lambda x: paddle.randn([paddle.shape(x)[0], MANY]),
    **RANDOM,
)

WEIGHTS = [1.0, 0.0, 6.0, 3.0]
case("multinomial/replacement", lambda x: paddle.multinomial(x, MANY, True), x=V(WEIGHTS), **RANDOM)
case(
    "multinomial/replacement/rows",
    lambda x: paddle.multinomial(x, MANY, True),
    x=V(doubles(*WEIGHTS * 2).reshape(2, 4)),
    **RANDOM,
)
for count in (1, 2):
    case(
        f"multinomial/{count}",
        lambda x, count=count: paddle.multinomial(paddle.tile(x, [MANY, 1]), count),
        x=V([WEIGHTS]),
        **RANDOM,
    )
