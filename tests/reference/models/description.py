"""What the harness knows of a program, in either dialect."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

LINEAR_OPERATORS = re.compile(r"(depthwise_|deformable_)?conv.*|mul|matmul(_v2)?|fc|linear(_v2)?")
EMBEDDINGS = ("lookup_table", "lookup_table_v2", "embedding")

# Their results jump when two nearly equal numbers change places.
_SELECTING = re.compile(
    r"arg_?(max|min|sort)|top_?k.*|.*nms\d?|generate_proposals.*|.*_decod(e|ing)"
)
_QUANTIZING = re.compile(r".*quantize.*")
_USING_LOD = re.compile(r"sequence_(?!mask).*|lod_reset|lstm|gru|crf_decoding|ctc_align")
_SIZED_BY_DATA = re.compile(
    r".*nms\d?|generate_proposals.*|while|if|conditional_block|nonzero|where_index|masked_select"
    r"|unique.*|viterbi_decode|ctc_align|sequence_(mask|unpad)"
)


@dataclass
class Variable:
    """An input or a weight. `uses` holds each operator that reads it, with the lower-case slot."""

    name: str
    dtype: str
    shape: list[int]
    uses: list[tuple[str, str]] = field(default_factory=list)
    lod_level: int = 0
    vocabulary: int | None = None


def _any_of(pattern: re.Pattern[str], operators: Iterable[str]) -> bool:
    return any(pattern.fullmatch(operator) for operator in operators)


def selects(operators: Iterable[str]) -> bool:
    return _any_of(_SELECTING, operators)


def detects(operators: Iterable[str]) -> bool:
    return any("nms" in operator for operator in operators)


def is_quantized(operators: Iterable[str]) -> bool:
    return _any_of(_QUANTIZING, operators)


def rounds(operator: str) -> bool:
    """Whether it quantises, and does not only scale levels back."""
    return bool(re.search(r"(?<!de)quantize", operator))


def uses_lod(operators: Iterable[str]) -> bool:
    return _any_of(_USING_LOD, operators)


def is_sized_by_data(operators: Iterable[str]) -> bool:
    return _any_of(_SIZED_BY_DATA, operators)
