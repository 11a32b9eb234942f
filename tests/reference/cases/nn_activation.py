"""Softmax and its kin, dropout, prelu and maxout."""

from cases._edits import pir_operators
from cases._nn import call
from table import T, V, legacy, pir, weight

ONE = {"*": 1}

for function in ("softmax", "log_softmax"):
    call("last", function, {"x": T([-1, -1])}, lowest=7)
    call("inner", function, {"x": T([2, -1, 2, 3])}, axis=1, lowest=7)
    call("first", function, {"x": T([3, 2], "float64")}, axis=-2)
    call("0-D", function, {"x": T([])})
    call("far_apart", function, {"x": V([[1000.0, 990.0, 0.0, -1e9, float("-inf")]])})
call("one_node", "softmax", {"x": T([2, 3])}, nodes={11: ONE, 17: ONE})
call("empty", "softmax", {"x": T([(0, 2), 3])})
legacy("softmax/defaults", "softmax", X=T([2, 2, 3]))

LOSS = "softmax_with_cross_entropy"
call(
    "hard", LOSS, {"logits": T([-1, 4]), "label": T([-1, 1], "int64", (0, 3))}, return_softmax=True
)
call(
    "ignored", LOSS, {"logits": T([3, 4]), "label": V([[1], [255], [3]], "int32")}, ignore_index=255
)
call("inner_axis", LOSS, {"logits": T([2, 3, 2]), "label": T([2, 1, 2], "int64", (0, 2))}, axis=1)
call(
    "soft",
    LOSS,
    {"logits": T([2, 3, 2]), "label": T([2, 3, 2], "float32", (0, 1))},
    soft_label=True,
    axis=1,
)
call("far_apart", LOSS, {"logits": V([[100.0, 0.0]]), "label": V([[1]])})
call(
    "chances",
    "cross_entropy",
    {"input": V([[0.2, 0.8], [0.0, 1.0], [0.4, 0.6]]), "label": V([1, 0, -100])},
    use_softmax=False,
    reduction="none",
)
call("mean", "cross_entropy", {"input": T([3, 4]), "label": V([1, 0, 3])})

for mode in ("upscale_in_train", "downgrade_in_infer"):
    legacy(
        f"dropout/{mode}",
        "dropout",
        X=T([-1, 3]),
        dropout_prob=0.3,
        is_test=True,
        dropout_implementation=mode,
        seed=3,
        fix_seed=True,
    )
    pir(
        f"dropout/{mode}_pir",
        "dropout",
        T([-1, 3], "float64"),
        None,
        0.3,
        True,
        mode,
        0,
        False,
        out=[0],
    )
legacy("dropout/defaults", "dropout", X=T([2, 3]), is_test=True)


def in_training(program):
    for operator in pir_operators(program):
        for attribute in operator["A"]:
            if attribute["N"] == "is_test":
                attribute["AT"]["D"] = False


pir(
    "dropout/training",
    "dropout",
    T([2, 3]),
    None,
    0.0,
    False,
    "upscale_in_train",
    0,
    False,
    out=[0],
    warns="training-mode",
    edit=in_training,
)

call("all", "prelu", {"x": T([-1, 3]), "weight": weight(T([1]))}, nodes=ONE, lowest=7)
call("channel", "prelu", {"x": T([-1, 3, 2, -1]), "weight": weight(T([3]))}, nodes=ONE)
call("matrix", "prelu", {"x": T([2, 3]), "weight": weight(T([3]))})
call(
    "nhwc_float64",
    "prelu",
    {"x": T([1, 2, 2, 3], "float64"), "weight": T([3], "float64")},
    data_format="NHWC",
)
call("0-D", "prelu", {"x": V(-1.5), "weight": T([1])})
legacy("prelu/element", "prelu", X=T([-1, 2, 3]), Alpha=weight(T([1, 2, 3])), mode="element")
legacy(
    "prelu/shaped_channel",
    "prelu",
    X=T([1, 2, 2, 3]),
    Alpha=weight(T([1, 2, 1, 1])),
    mode="channel",
)
legacy("prelu/defaults", "prelu", X=T([2, 3]), Alpha=T([1]))
pir("prelu/element_pir", "prelu", T([2, 2, 3]), T([1, 2, 3]), "NCHW", "element")

call("plain", "maxout", {"x": T([-1, 6, 2, -1])}, groups=3)
call("last_axis", "maxout", {"x": T([1, 2, 2, 4], "float64")}, groups=2, axis=-1)
