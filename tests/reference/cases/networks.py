"""Whole networks as paddle.jit.save exports them, at their smallest."""

from cases._networks import (
    VOCABULARY,
    BertEncoder,
    CachedDecoder,
    GreedyDecoder,
    IfInWhile,
    SpeechFrontEnd,
)
from table import T, V, case

IDS = T([(1, 2), (3, 5)], "int64", (0, VOCABULARY - 1))
MASK = V([[1, 1, 0]], [[1, 1, 1, 1, 1], [1, 1, 0, 0, 0]])

case("greedy_decoder", GreedyDecoder, state=T([(1, 3), 8]), to_static=True)
case("if_in_while", IfInWhile, state=T([-1, 8]), to_static=True)
case("bert_encoder", BertEncoder, input_ids=IDS, attention_mask=MASK, to_static=True)
case("cached_decoder", CachedDecoder, input_ids=IDS, to_static=True)
case("speech_front_end", SpeechFrontEnd, waveform=T([(1, 2), (24, 41)]), to_static=True)
