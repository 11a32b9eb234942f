"""Recurrent layers, the sequence operators of Paddle 1.x, and decoders."""

import paddle.nn.functional as F
from table import T, V, append, case, legacy, made, pir, weight

import paddle

ONE = {"warns": "one-sequence-per-call"}


def recurrent(kind, x, states=None, lengths=None, **settings):
    layer = made(getattr(paddle.nn, kind), 3, 2, **settings)
    if states:
        states = tuple(states) if kind == "LSTM" else states[0]
    return paddle.utils.flatten(layer(x, states, lengths))


for kind, node in (("LSTM", "LSTM"), ("GRU", "GRU"), ("SimpleRNN", "RNN")):
    case(
        f"rnn/{kind}",
        lambda x, kind=kind: recurrent(kind, x, time_major=True)[0],
        x=T([-1, -1, 3]),
        nodes={node: 1, "*": 2},
        lowest=7,
    )
    case(
        f"rnn/{kind}/deep",
        lambda x, kind=kind: recurrent(kind, x, num_layers=2, direction="bidirect", dropout=0.5),
        x=T([-1, -1, 3]),
        nodes={node: 2},
    )
    for direction, cells in (("forward", 2), ("bidirect", 4)):
        case(
            f"rnn/{kind}/lengths_{direction}",
            lambda x, states, lengths, kind=kind, direction=direction: recurrent(
                kind, x, states, lengths, num_layers=2, direction=direction
            ),
            x=T([3, 4, 3]),
            states=[T([cells, 3, 2])] * (2 if kind == "LSTM" else 1),
            lengths=V([4, 1, 2], [3, 0, 2]),
        )
case(
    "rnn/relu",
    lambda x: recurrent("SimpleRNN", x, activation="relu", direction="bidirect"),
    x=T([2, -1, 3]),
)


def rows(*shape, dtype="float32", lengths=(4, 1)):
    return T([lengths, *shape], dtype, lod=True)


def parameter(*shape):
    return weight(T(list(shape), "float32", (-1, 1)))


for name, settings in {
    "defaults": {},
    "reverse": {"is_reverse": True, "H0": T([1, 2]), "C0": T([1, 2])},
    "no_peepholes": {"use_peepholes": False, "Bias": parameter(1, 8)},
    "activations": {"candidate_activation": "relu", "cell_activation": "sigmoid"},
    "identity": {"gate_activation": "tanh", "cell_activation": "identity"},
    "cell": {"is_reverse": True, "H0": T([1, 2]), "C0": T([1, 2]), "out": ["Hidden", "Cell"]},
}.items():
    usual = {"Input": rows(8), "Weight": parameter(2, 8), "Bias": parameter(1, 14)}
    legacy(f"lstm/{name}", "lstm", **(usual | settings), **ONE)
for name, settings in {
    "defaults": {},
    "origin": {"origin_mode": True, "H0": T([1, 2]), "Bias": None},
    "reverse": {"is_reverse": True, "activation": "relu", "H0": T([1, 2])},
    "other_gate": {"is_reverse": True, "gate_activation": "tanh", "activation": "identity"},
}.items():
    usual = {"Input": rows(6), "Weight": parameter(2, 6), "Bias": parameter(1, 6)}
    legacy(f"gru/{name}", "gru", **(usual | settings), out="Hidden", **ONE)
case(
    "gru/after_linear",
    lambda x, w, b, u: append("gru", Input=append("mul", X=x, Y=w) + b, Weight=u, out="Hidden"),
    x=rows(3),
    w=parameter(3, 6),
    b=parameter(6),
    u=parameter(2, 6),
    only="legacy",
    nodes={"GRU": 1, "*": 3},
    **ONE,
)
for name, settings in {
    "defaults": {},
    "origin": {"origin_mode": True, "activation": 3, "gate_activation": 2, "Bias": parameter(1, 6)},
}.items():
    legacy(
        f"gru_unit/{name}",
        "gru_unit",
        Input=T([-1, 6]),
        HiddenPrev=T([-1, 2]),
        Weight=parameter(2, 6),
        out=["Hidden", "ResetHiddenPrev", "Gate"],
        **settings,
    )

for kind in (None, "SUM", "SQRT", "MAX", "FIRST", "LAST"):
    legacy(f"sequence_pool/{kind}", "sequence_pool", X=rows(2, 2), pooltype=kind, lowest=7, **ONE)
# Paddle takes an empty sequence only beside others, and gives it the pad value.
for kind, pool in (("MAX", lambda x: x.max(0, keepdim=True)), ("LAST", lambda x: x[-1:])):
    legacy(
        f"sequence_pool/empty_{kind}",
        "sequence_pool",
        X=rows(2, lengths=(0, 2)),
        pooltype=kind,
        pad_value=-9.0,
        computed_by=lambda X, pool=pool: pool(paddle.concat([paddle.full([1, 2], -9.0), X])),
        **ONE,
    )
for start, length in ((-1, 3), (0, 2), (1, 2), (-3, 2)):
    legacy(
        f"sequence_conv/{start}",
        "sequence_conv",
        X=rows(2),
        Filter=parameter(2 * length, 3),
        contextStart=start,
        contextLength=length,
        **ONE,
    )
legacy(
    "sequence_conv/learnt_padding",
    "sequence_conv",
    X=rows(2),
    Filter=parameter(8, 3),
    PaddingData=parameter(3, 2),
    paddingTrainable=True,
    contextStart=-2,
    contextLength=4,
    **ONE,
)
legacy("sequence_reverse", "sequence_reverse", X=rows(2, dtype="int64"), **ONE)
legacy("sequence_softmax", "sequence_softmax", X=rows(1), **ONE)
legacy("sequence_expand/row", "sequence_expand", X=T([1, 2]), Y=rows(1), ref_level=0, **ONE)
legacy("sequence_expand/sequence", "sequence_expand", X=rows(2, lengths=(2, 3)), Y=rows(1), **ONE)
legacy("sequence_expand_as", "sequence_expand_as", X=T([1, 2]), Y=rows(1), **ONE)
PADDED = {"Out": "float32", "Length": "int64"}
legacy("sequence_pad/longest", "sequence_pad", X=rows(2), PadValue=T([1]), out=PADDED, **ONE)
legacy(
    "sequence_pad/row",
    "sequence_pad",
    X=rows(2),
    PadValue=T([2]),
    padded_length=4,
    out=PADDED,
    **ONE,
)
legacy("sequence_unpad", "sequence_unpad", X=T([-1, 3, 2]), Length=V([3, 1], [2, 0, 1]))
legacy("sequence_unpad/numbers", "sequence_unpad", X=T([2, 3]), Length=V([1, 2]))
legacy("lod_reset/like", "lod_reset", X=T([(4, 1), 2]), Y=rows(1))
legacy("lod_reset/attribute", "lod_reset", X=T([3, 2]), target_lod=[0, 3])
legacy("lod_reset/tensor", "lod_reset", X=T([3, 2]), Y=V([0, 3], "int32"))
legacy(
    "lod_reset/any_offsets",
    "lod_reset",
    X=T([(3, 1), 2]),
    Y=V([0, 3], [0, 1], "int32", shape=[-1]),
    **ONE,
)
legacy("lod_reset/append", "lod_reset", X=rows(2, lengths=(1, 1)), target_lod=[0, 1], append=True)
legacy(
    "lod_reset/several",
    "lod_reset",
    X=T([3, 2]),
    target_lod=[0, 1, 3],
    refuses=("unsupported-argument", "several sequences"),
)
case(
    "sequence_mask",
    lambda x: [F.sequence_mask(x), F.sequence_mask(x, 4, "float32"), F.sequence_mask(x, 2, "bool")],
    x=V([[3, 0], [1, 2]], [[5, 1]]),
    lowest=7,
)
case(
    "sequence_mask/tensor",
    lambda x, n: F.sequence_mask(x, n),
    x=V([1, 3], "int32"),
    n=V([2], [4], "int32"),
)

for ends in (True, False):
    case(
        f"viterbi_decode/{ends}",
        lambda x, table, n, ends=ends: paddle.text.viterbi_decode(x, table, n, ends),
        x=T([(3, 3, 1), (5, 4, 1), 4]),
        table=parameter(4, 4),
        n=V([5, 1, 3], [2, 0, 3], [1]),
        lowest=7,
    )
PATH = {"ViterbiPath": "int64"}
TAGS = parameter(5, 3)
legacy(
    "crf_decoding",
    "crf_decoding",
    Emission=rows(3, lengths=(6, 1)),
    Transition=TAGS,
    out=PATH,
    **ONE,
)
legacy(
    "crf_decoding/labels",
    "crf_decoding",
    Emission=rows(3, lengths=(6, 2)),
    Transition=TAGS,
    Label=T([(6, 2), 1], "int64", (0, 2), lod=True),
    out=PATH,
    **ONE,
)
for name, labels in (("padded", None), ("padded_labels", T([3, 4], "int64", (0, 2)))):
    legacy(
        f"crf_decoding/{name}",
        "crf_decoding",
        Emission=T([3, 4, 3]),
        Transition=TAGS,
        Length=V([4, 1, 2], [3, 0, 3]),
        Label=labels,
        out=PATH,
    )

LABELS = V([[0, 1, 1, 0, 1, 2], [2, 2, 0, 0, 3, 3]], "int32")
LENGTHS = V([[6], [5]], [[1], [0]], "int32")
for name, settings in {
    "defaults": {},
    "settings": {"blank": 2, "merge_repeated": False, "padding_value": 7},
}.items():
    legacy(
        f"ctc_align/{name}",
        "ctc_align",
        Input=LABELS,
        InputLength=LENGTHS,
        out=["Output", "OutputLength"],
        **settings,
    )
pir("ctc_align/pir", "ctc_align", LABELS, LENGTHS, 0, True, -1)
legacy(
    "ctc_align/sequence",
    "ctc_align",
    Input=V([[0], [1], [1], [0], [1]], [[0], [0]], lod=True),
    **ONE,
)
case(
    "gather_tree",
    lambda ids, parents: F.gather_tree(ids, parents),
    ids=T([(4, 1), -1, 3], "int32"),
    parents=T([(4, 1), -1, 3], "int32", (0, 2)),
    lowest=7,
)

for label, x, settings in (("rows", T([-1, 4], lod=True), ONE), ("batch", T([2, (1, 5), 4]), {})):
    legacy(f"row_conv/{label}", "row_conv", X=x, Filter=weight(T([3, 4])), **settings)
    legacy(f"position/{label}", "add_position_encoding", X=x, alpha=0.5, beta=2.0, **settings)
legacy("position/narrow", "add_position_encoding", X=T([1, 3, 2]))
pir("position/pir", "add_position_encoding", T([1, (40, 2), 6]), 2.0, 0.5)
legacy("concat", "sequence_concat", X=[T([-1, 2], lod=True), T([(1, 4), 2], lod=True)], **ONE)
legacy("reshape", "sequence_reshape", X=T([-1, 6], lod=True), new_dim=2, **ONE)
legacy(
    "slice",
    "sequence_slice",
    X=T([(5, 3), 2], lod=True),
    Offset=V([[1]], [[0]]),
    Length=V([[3]], [[2]]),
    **ONE,
)
