"""PIR operators that Paddle's Python functions export in another form, mostly the in-place one."""

from table import T, case, pir, weight

import paddle


def batch_norm(x, mean, variance, scale, bias):
    settings = (True, 0.9, 1e-3, "NCHW", True, False)
    return paddle._C_ops.batch_norm(x, mean, variance, scale, bias, *settings)[0]


def synchronised(program):
    """Only a GPU build has this operator, which at inference is batch_norm."""
    for operator in program["program"]["regions"][0]["blocks"][0]["ops"]:
        if operator["#"] == "1.batch_norm":
            operator["#"] = "1.sync_batch_norm"


def empty_like(x):
    return paddle.ones_like(paddle._C_ops.empty_like(x, paddle.int64, paddle.CPUPlace()))


STATISTICS = {
    name: weight(T([3], "float32", (0.5, 2))) for name in ("mean", "variance", "scale", "bias")
}
case("batch_norm", batch_norm, x=T([-1, 3, 2]), **STATISTICS, only="pir")
case(
    "sync_batch_norm",
    batch_norm,
    x=T([-1, 3, 2]),
    **STATISTICS,
    only="pir",
    edit_after=synchronised,
)
case("empty_like", empty_like, x=T([-1, 2]), only="pir")
pir("increment", "increment", T([1], "int64"), 2.0)
