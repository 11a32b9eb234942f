"""RMS normalization, under the names that Paddle 3's releases give it."""

from pathlib import Path

from cases._edits import pir_operators
from table import T, legacy, pir, weight

import paddle

CPU_INFO = Path("/proc/cpuinfo")
HAS_KERNEL = CPU_INFO.exists() and "avx512f" in CPU_INFO.read_text()
VECTOR = weight(T([16]))
UNQUANTIZED = (-1.0, 0, 0.0, 0.0)


def without_kernel(formula):
    """The recordings are from Paddle's kernel, which needs AVX-512. Other CPUs use the formula."""
    return None if HAS_KERNEL else formula


def normalized(x, scale, epsilon):
    return x * paddle.pow(paddle.mean(x * x, -1, True) + epsilon, -0.5) * scale


def with_residual(x0, x1, x2, x3, x4):
    total = x0 + x1 + x2
    return [normalized(total, x3, 1e-6) + x4, total]


def as_plain_rms_norm(program):
    """Paddle 3.3's own rms_norm has no CPU kernel, so the fused one computes for it."""
    operator = next(op for op in pir_operators(program) if "rms_norm" in op["#"])
    epsilon = next(attribute for attribute in operator["A"] if attribute["N"] == "epsilon")
    shape = {"AT": {"#": "0.a_array", "D": [{"#": "0.a_i64", "D": 16}]}, "N": "normalized_shape"}
    operands = [operator["I"][0], operator["I"][3]]
    operator.update({"#": "1.rms_norm", "A": [shape, epsilon], "I": operands})


# The operands are x, bias, residual, scale and shift.
pir(
    "rms_norm/plain",
    "rms_norm",
    *(T([-1, 2, 16]), None, None, VECTOR, None, 0.1, 2, *UNQUANTIZED),
    out=[0],
    computed_by=without_kernel(lambda x0, x3: normalized(x0, x3, 0.1)),
)
pir(
    "rms_norm/residual",
    "rms_norm",
    *(T([2, 16]), VECTOR, T([2, 16]), VECTOR, VECTOR, 1e-6, 1, *UNQUANTIZED),
    out=[0, 1],
    computed_by=without_kernel(with_residual),
)
pir(
    "rms_norm/bias",
    "rms_norm",
    *(T([2, 16]), VECTOR, None, VECTOR, None, 1e-6, 1, *UNQUANTIZED),
    out=[0],
    # Without a residual, the kernel leaves the bias out.
    computed_by=without_kernel(lambda x0, x1, x3: normalized(x0, x3, 1e-6)),
)
pir(
    "rms_norm/quantized",
    "rms_norm",
    *(T([2, 16]), None, None, VECTOR, None, 1e-6, 1, 0.5, 0, 127.0, -127.0),
    out=[0],
    refuses=("unsupported-argument", "quant_scale"),
)
legacy(
    "rms_norm/legacy",
    "rms_norm",
    x=T([2, 16]),
    norm_weight=VECTOR,
    epsilon=1e-6,
    begin_norm_axis=1,
    quant_scale=-1.0,
    quant_round_type=0,
    quant_max_bound=0.0,
    quant_min_bound=0.0,
    only="legacy-3.2",
    computed_by=without_kernel(lambda x, norm_weight: normalized(x, norm_weight, 1e-6)),
)
for name, edit in (("fused", None), ("unfused", as_plain_rms_norm)):
    pir(
        f"rms_norm/{name}_3.3",
        "fused_rms_norm_quant",
        *(T([2, 2, 16]), None, None, VECTOR, None, 0.1, 2, *UNQUANTIZED),
        out=[0],
        only="pir-3.3",
        edit_after=edit,
        computed_by=without_kernel(lambda x0, x3: normalized(x0, x3, 0.1)),
    )
