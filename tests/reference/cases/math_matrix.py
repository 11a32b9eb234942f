"""Matrix products, einsum and other linear algebra."""

import numpy as np
from table import T, V, case, legacy, pir, weight

import paddle

PRODUCTS = {
    "vectors": ([3], [3], False, False),
    "vectors/transposed": ([3], [3], True, True),
    "vector_matrix": ([3], [2, 4, 3], False, True),
    "matrix_vector": ([-1, 3, 2], [3], True, False),
    "matrices": ([3, -1], [2, 3], True, True),
    "broadcast": ([-1, 1, 2, 3], [2, 3, 2], False, False),
}
for name, (x, y, turn_x, turn_y) in PRODUCTS.items():
    case(
        f"matmul/{name}",
        lambda x, y, turns=(turn_x, turn_y): paddle.matmul(x, y, *turns),
        x=T(x),
        y=T(y),
        lowest=7,
    )
for dtype in ["float64", "int32", "int64"]:
    case(f"matmul/{dtype}", lambda x, y: x @ y, x=T([-1, 3], dtype), y=T([3, 2], dtype))
case(
    "matmul/weight",
    lambda x, y: paddle.matmul(x, y, False, True),
    x=T([-1, 2, 3]),
    y=weight(T([4, 3])),
)
case("matmul/empty", lambda x, y: x @ y, x=T([(0, 2), 3]), y=T([3, 2]), only="pir")
case("bmm", lambda x, y: paddle.bmm(x, y), x=T([-1, 2, 3]), y=T([-1, 3, 2]), nodes={"*": 1})
case("mv", lambda x, y: paddle.mv(x, y), x=T([-1, 3]), y=T([3]))

legacy("matmul/v1/defaults", "matmul", X=T([-1, 2, 3]), Y=T([3, 2]), nodes={"*": 1})
legacy(
    "matmul/v1/all",
    "matmul",
    X=T([2, 3, 2]),
    Y=T([2, 4, 3]),
    transpose_X=True,
    transpose_Y=True,
    alpha=0.25,
)
legacy("matmul/v1/vectors", "matmul", X=T([3]), Y=T([3]), any_rank=True)
legacy("matmul/v1/vector_matrix", "matmul", X=T([3]), Y=T([2, 3, 2]))
legacy("matmul/v1/matrix_vector", "matmul", X=T([2, 3]), Y=T([3]))
legacy("matmul/v1/outer", "matmul", X=T([3]), Y=T([2]), transpose_X=True, transpose_Y=True)


def as_legacy_matmul(program):
    """Paddle 3 writes this operator only when it translates an old program."""
    for op in program["program"]["regions"][0]["blocks"][0]["ops"]:
        if op["#"] == "1.matmul":
            op["#"] = "1.legacy_matmul"
            op["A"].append({"N": "alpha", "AT": {"#": "0.a_f32", "D": 0.5}})


pir("legacy_matmul", "matmul", T([3, 2]), T([3, 4]), True, False, edit=as_legacy_matmul)

legacy("mul/defaults", "mul", X=T([-1, 3]), Y=weight(T([3, 2])), nodes={"*": 1})
legacy("mul/flattens", "mul", X=T([-1, 3, 2, 1]), Y=T([6, 2]))
legacy("mul/leading", "mul", X=T([-1, -1, 3]), Y=T([3, 2]), x_num_col_dims=2, nodes={"*": 1})
legacy("mul/both", "mul", X=T([-1, 2, 2, 3]), Y=T([3, 2, 2, 2]), x_num_col_dims=2, y_num_col_dims=2)
pir("matmul_with_flatten", "matmul_with_flatten", T([-1, 2, 3]), T([6, 2]), 1, 1)
legacy("fc/plain", "fc", Input=T([-1, 2, 3]), W=weight(T([6, 2])))
legacy(
    "fc/all",
    "fc",
    Input=T([-1, 2, 3]),
    W=weight(T([3, 4])),
    Bias=weight(T([1, 4])),
    in_num_col_dims=2,
    activation_type="relu",
)
legacy("fc/padded", "fc", Input=T([2, 3]), W=T([7, 6]), Bias=T([2]), padding_weights=True)
pir("fc/pir", "fc", T([-1, 3]), T([3, 2]), T([2]), 1, "relu", False)
for transposed in (False, True):
    pir(
        f"linear_v2/{transposed}",
        "linear_v2",
        T([-1, 2, 3]),
        weight(T([3, 3])),
        T([3]),
        transposed,
        only="pir-3.3",
    )

for shape in ([2, 4], [1, 4], [2, 1], [4]):
    case(
        f"addmm/{'x'.join(map(str, shape))}",
        lambda bias, x, y: paddle.addmm(bias, x, y, beta=0.5, alpha=2.0),
        bias=T(shape),
        x=T([2, 3]),
        y=T([3, 4]),
        nodes={"Gemm": 1, "*": 1},
    )
legacy(
    "addmm/defaults",
    "addmm",
    Input=T([2, 2], "float64"),
    X=T([2, 3], "float64"),
    Y=T([3, 2], "float64"),
)

for dtype in ["float32", "int64"]:
    case(f"dot/vectors/{dtype}", lambda x, y: paddle.dot(x, y), x=T([-1], dtype), y=T([-1], dtype))
    case(
        f"dot/rows/{dtype}", lambda x, y: paddle.dot(x, y), x=T([-1, 3], dtype), y=T([-1, 3], dtype)
    )
    case(
        f"kron/{dtype}",
        lambda x, y: [x.kron(y), y.kron(x)],
        x=T([-1, 2], dtype),
        y=T([2, 1, 3], dtype),
    )
    case(
        f"cross/{dtype}",
        lambda x, y: [paddle.cross(x, y), paddle.cross(x, y, -1)],
        x=T([2, 3, 3], dtype),
        y=T([2, 3, 3], dtype),
    )
    case(
        f"trace/{dtype}",
        lambda x: [x.trace(), x.trace(1, -1, 0), x.trace(-1, 1, 2), x.trace(7)],
        x=T([-1, 3, 4], dtype),
    )
case("kron/0-D", lambda x, y: paddle.kron(x, y), x=T([]), y=T([]))
case("cross/dynamic", lambda x, y: paddle.cross(x, y, 1), x=T([-1, 3]), y=T([-1, 3]))
case("trace/matrix", lambda x: paddle.trace(x), x=T([3, 3]))


def invertible(batch, size, dtype):
    """Well conditioned, with a zero where elimination without pivoting would divide."""
    matrices = np.random.default_rng(size).uniform(-1, 1, (*batch, size, size))
    matrices += size * np.eye(size)[::-1]
    matrices[..., 0, 0] = size == 1
    return matrices.astype(dtype)


for size, batch, dtype in [(1, [], "float32"), (3, [2], "float32"), (6, [2, 1], "float64")]:
    case(
        f"inverse/{size}",
        lambda x: paddle.inverse(x),
        x=V(invertible(batch, size, dtype)),
        nodes={"Loop": int(size > 4)},
    )
case(
    "inverse/dynamic",
    lambda x: paddle.inverse(x),
    x=V(invertible([1], 2, "float32"), invertible([3], 5, "float32")),
)

EQUATIONS = {
    "bij,bjk->bik": [[-1, 2, 3], [-1, 3, 2]],
    "bhqd,bhkd->bhqk": [[-1, 2, 3, 2], [-1, 2, 2, 2]],
    "nctv,vw->nctw": [[-1, 2, 2, 3], [3, 2]],
    "nkctv,kvw->nctw": [[-1, 2, 2, 1, 3], [2, 3, 2]],
    "ij->ji": [[2, 3]],
    "ij->": [[-1, 3]],
    "ii->i": [[3, 3]],
    "iji->j": [[2, 3, 2]],
    "i,i": [[3], [3]],
    "i,j->ij": [[-1], [3]],
    "ij,ij->ij": [[2, 3], [2, 3]],
    "kj,ji": [[2, 3], [3, 4]],
    "ij,kl->li": [[2, 3], [2, 4]],
    "Ab,bC->CA": [[2, 3], [3, 4]],
    "...ij,...jk->...ik": [[2, 1, 2, 3], [3, 3, 2]],
    "i...,i...": [[2, 3], [2, 3]],
    "ab,bc,cd->ad": [[-1, 3], [3, 2], [2, 2]],
}
for equation, shapes in EQUATIONS.items():
    case(
        f"einsum/{equation.replace(',', '+')}",
        lambda xs, equation=equation: paddle.einsum(equation, *xs),
        xs=[T(shape) for shape in shapes],
        lowest=7,
    )
case("einsum/float64", lambda x: paddle.einsum("ij,kj->ik", x, x), x=T([2, 3], "float64"))

for name, left, right in [
    ("matrix", [3, 3], [3, 2]),
    ("vector", [2, 2], [2]),
    ("batch_of_vectors", [3, 2, 2], [3, 2]),
    ("broadcast", [2, 1, 2, 2], [3, 2, 1]),
    ("dynamic", [(2, 1), (5, 3), (5, 3)], [(2, 1), (5, 3), (2, 4)]),
]:
    case(
        f"solve/{name}",
        lambda x, y: paddle.linalg.solve(x + 8 * paddle.diag(paddle.ones(paddle.shape(x)[-1:])), y),
        x=T(left),
        y=T(right),
    )
for name, left, right, turns in [
    ("batch", [-1, 2, 3, 2], [3, 4, 2], (False, False)),
    ("transposed", [3, 2, 2], [4, 3, 2], (True, True)),
    ("vectors", [3, 2], [3, 2], (False, False)),
]:
    case(
        f"matmul/complex/{name}",
        lambda x, y, turns=turns: paddle.as_real(
            paddle.matmul(paddle.as_complex(x), paddle.as_complex(y), *turns)
        ),
        x=T(left),
        y=T(right),
    )
