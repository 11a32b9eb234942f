"""Fused attention. A CPU wheel can neither run nor export most of these operators.

So Paddle computes their definitions with plain ones, and they take that place in the file.
"""

import copy

from cases._edits import pir_operators
from table import T, case

import paddle


def put_in_legacy(program, kind, slots, out, settings):
    operators = program.blocks[0].ops
    feeds = [operator for operator in operators if operator.type == "feed"]
    fetch = operators[-1]
    fused = type(fetch)(type=kind)
    for feed in feeds:
        name = feed.outputs[0].arguments[0]
        fused.inputs.add(parameter=slots.get(name, name), arguments=[name])
    fused.outputs.add(parameter=out, arguments=fetch.inputs[0].arguments)
    for name, value in settings.items():
        typed = (
            {"type": "BOOLEAN", "b": value}
            if type(value) is bool
            else {"type": "FLOAT", "f": value}
        )
        fused.attrs.add(name=name, **typed)
    kept = copy.deepcopy([*feeds, fused, fetch])
    del operators[:]
    operators.extend(kept)


def put_in_pir(program, kind, operands, settings):
    operators = pir_operators(program)
    inputs = {op["A"][0]["AT"]["D"]: op for op in operators if op["#"] == "1.data"}
    fetch = operators[-1]
    ids = {name: op["O"][0]["%"] for name, op in inputs.items()}
    kinds = {bool: "0.a_bool", float: "0.a_f32"}
    fused = {
        "#": f"1.{kind}",
        "A": [
            {"AT": {"#": kinds[type(value)], "D": value}, "N": name}
            for name, value in settings.items()
        ],
        "I": [{"%": ids.get(name, 0)} for name in operands],
        "O": [{"%": fetch["I"][0]["%"], "TT": inputs[operands[0]]["O"][0]["TT"]}],
    }
    operators[:] = [*inputs.values(), fused, fetch]


def fusing(kind, operands, slots, out, **settings):
    def fuse(program):
        if isinstance(program, dict):
            put_in_pir(program, kind, operands.split(), settings)
        else:
            put_in_legacy(program, kind, slots, out, settings)

    return fuse


def softmax_up_to(scores, diagonal):
    seen = paddle.ones_like(scores)
    if diagonal is not None:
        seen = paddle.tril(seen, diagonal)
    return paddle.nn.functional.softmax(scores + (seen - 1) * 1e9) * seen


def attention(q, k, v, attn_mask=None, diagonal=None, scale=-1.0):
    shared = q.shape[2] // k.shape[2]
    k, v = (paddle.repeat_interleave(x, shared, 2) for x in (k, v))
    scores = paddle.einsum("bqhd,bkhd->bhqk", q, k) * (scale if scale > 0 else q.shape[3] ** -0.5)
    if attn_mask is not None:
        scores = scores + attn_mask
    return paddle.einsum("bhqk,bkhd->bqhd", softmax_up_to(scores, diagonal), v)


def flash(name, causal, **tensors):
    def plain(q, k, v, attn_mask=None):
        return attention(q, k, v, attn_mask, k.shape[1] - q.shape[1] if causal else None)

    settings = {"dropout": 0.1, "causal": causal, "return_softmax": False, "is_test": True}
    fuse = fusing("flash_attn", "q k v seed attn_mask", {}, "out", **settings)
    case(f"flash_attn/{name}", plain, edit_after=fuse, **tensors)


def efficient(name, causal, scale=-1.0, **tensors):
    def plain(q, k, v, attn_mask=None):
        return attention(q, k, v, attn_mask, 0 if causal else None, scale)

    kind, operands = "memory_efficient_attention", "q k v attn_mask - - - -"
    slots = {"q": "query", "k": "key", "v": "value", "attn_mask": "bias"}
    settings = {"dropout_p": 0.1, "causal": causal, "scale": scale, "is_test": True}
    fuse = fusing(kind, operands, slots, "output", max_seqlen_q=-1.0, max_seqlen_k=-1.0, **settings)
    case(f"{kind}/{name}", plain, edit_after=fuse, **tensors)


def heads(queries, keys, key_heads=2):
    keyed = [-1, keys, key_heads, 4]
    return {"q": T([-1, queries, 2, 4]), "k": T(keyed), "v": T(keyed)}


for fused in (flash, efficient):
    fused("plain", False, **heads(-1, -1))
    fused("masked", False, **heads(2, 3), attn_mask=T([-1, 1, 2, 3]))
    fused("causal", True, **heads(3, 3))
    fused("causal_with_few_keys", True, **heads(3, 2))
flash("causal_with_cache_and_shared_heads", True, **heads(2, 4, 1))
efficient("causal_with_many_keys", True, **heads(2, 4))
efficient("scale", False, 0.7, **heads(2, 3))

case(
    "fused_softmax_mask_upper_triangle",
    lambda x: softmax_up_to(x, 0),
    edit_after=fusing("fused_softmax_mask_upper_triangle", "x", {"x": "X"}, "Out"),
    x=T([1, 2, (3, 5), (3, 5)]),
)
case(
    "fused_softmax_mask",
    lambda x, mask: paddle.incubate.softmax_mask_fuse(x, mask),
    x=T([2, 2, 3, 4]),
    mask=T([2, 1, 3, 4]),
    only=["pir", "legacy-3.2"],
)
