"""Runs ONNX files in other runtimes, each in a process of its own.

A runner reads a line of JSON, `{model, feeds, outputs}`, and prints ANSWER before one more,
`{version, results}`, perhaps with a `remark` for the table, or `{version, error}`.
`outputs` maps names to dtypes, and a tensor is
`{dtype, shape, data}`, in base64.
"""

from __future__ import annotations

import base64
from typing import Any

import numpy as np

# Runtimes print things of their own.
ANSWER = "answer: "


def pack(array: np.ndarray) -> dict[str, Any]:
    data = base64.b64encode(array.tobytes()).decode()
    return {"dtype": array.dtype.name, "shape": array.shape, "data": data}


def unpack(tensor: dict[str, Any]) -> np.ndarray:
    data = bytearray(base64.b64decode(tensor["data"]))
    return np.frombuffer(data, tensor["dtype"]).reshape(tensor["shape"])
