"""What the math tables share."""

from collections.abc import Callable
from typing import Any

import numpy as np

INF = float("inf")
NAN = float("nan")
BIG = 2**60 + 1


def doubles(*values: float) -> np.ndarray:
    return np.array(values, "float64")


def written_by(version: int) -> Callable[[Any], None]:
    """An edit that stamps a legacy program with another release."""

    def edit(program: Any) -> None:
        program.version.version = version

    return edit
