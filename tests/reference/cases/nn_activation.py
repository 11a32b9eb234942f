"""Softmax and its kin, dropout, prelu, maxout and attention."""

import copy

from cases._edits import pir_operators
from cases._nn import call
from table import T, V, case, legacy, pir, weight

import paddle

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


def flash_settings(causal):
    return {"dropout": 0.1, "causal": causal, "return_softmax": False, "is_test": True}


def put_in_legacy(program, causal):
    operators = program.blocks[0].ops
    feeds = [operator for operator in operators if operator.type == "feed"]
    fetch = operators[-1]
    fused = type(fetch)(type="flash_attn")
    for feed in feeds:
        name = feed.outputs[0].arguments[0]
        fused.inputs.add(parameter=name, arguments=[name])
    fused.outputs.add(parameter="out", arguments=fetch.inputs[0].arguments)
    for name, value in flash_settings(causal).items():
        typed = (
            {"type": "BOOLEAN", "b": value}
            if type(value) is bool
            else {"type": "FLOAT", "f": value}
        )
        fused.attrs.add(name=name, **typed)
    kept = copy.deepcopy([*feeds, fused, fetch])
    del operators[:]
    operators.extend(kept)


def put_in_pir(program, causal):
    operators = pir_operators(program)
    inputs = {op["A"][0]["AT"]["D"]: op for op in operators if op["#"] == "1.data"}
    fetch = operators[-1]
    ids = {name: op["O"][0]["%"] for name, op in inputs.items()}
    kinds = {bool: "0.a_bool", float: "0.a_f32"}
    fused = {
        "#": "1.flash_attn",
        "A": [
            {"AT": {"#": kinds[type(value)], "D": value}, "N": name}
            for name, value in flash_settings(causal).items()
        ],
        "I": [{"%": ids.get(name, 0)} for name in ("q", "k", "v", "seed", "attn_mask")],
        "O": [{"%": fetch["I"][0]["%"], "TT": inputs["q"]["O"][0]["TT"]}],
    }
    operators[:] = [*inputs.values(), fused, fetch]


def attention(name, causal, **tensors):
    """A CPU wheel can neither run nor export flash_attn.

    So Paddle computes its definition with plain operators, and it takes their place in the file.
    """

    def plain(q, k, v, attn_mask=None):
        shared = q.shape[2] // k.shape[2]
        k, v = (paddle.repeat_interleave(x, shared, 2) for x in (k, v))
        scores = paddle.einsum("bqhd,bkhd->bhqk", q, k) / q.shape[3] ** 0.5
        if attn_mask is not None:
            scores = scores + attn_mask
        seen = paddle.ones_like(scores)
        if causal:
            seen = paddle.tril(seen, k.shape[1] - q.shape[1])
        weights = paddle.nn.functional.softmax(scores + (seen - 1) * 1e9) * seen
        return paddle.einsum("bhqk,bkhd->bqhd", weights, v)

    def fuse(program):
        (put_in_pir if isinstance(program, dict) else put_in_legacy)(program, causal)

    case(f"flash_attn/{name}", plain, edit_after=fuse, **tensors)


def heads(queries, keys, key_heads=2):
    keyed = [-1, keys, key_heads, 4]
    return {"q": T([-1, queries, 2, 4]), "k": T(keyed), "v": T(keyed)}


attention("plain", False, **heads(-1, -1))
attention("masked", False, **heads(2, 3), attn_mask=T([-1, 1, 2, 3]))
attention("causal", True, **heads(3, 3))
attention("causal_with_cache_and_shared_heads", True, **heads(2, 4, 1))
attention("causal_with_few_keys", True, **heads(3, 2))
