"""Tensors as the recordings store them: a dtype, a shape and little-endian bytes in base64."""

from __future__ import annotations

import base64
from typing import Any

import numpy as np

Json = dict[str, Any]


def to_storage(values: Any, dtype: str) -> np.ndarray:
    """An array as Paddle takes it. NumPy has no bfloat16, so that is the top half of a float32."""
    if dtype == "bfloat16":
        return np.array(np.array(values, np.float32).view(np.uint32) >> 16, np.uint16)
    return np.array(values).astype(dtype)


def encode_bytes(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _describe(array: np.ndarray) -> Json:
    dtype = "bfloat16" if array.dtype == np.uint16 else array.dtype.name
    return {"dtype": dtype, "shape": list(array.shape)}


def encode(array: np.ndarray) -> Json:
    return _describe(array) | {"data": encode_bytes(array.tobytes())}


def encode_distribution(array: np.ndarray) -> Json:
    """Of a random result only the percentiles are kept."""
    values = decode(encode(array)).astype(np.float64)
    percentiles = np.percentile(values, range(101), method="nearest") if values.size else []
    return _describe(array) | {"percentiles": [float(value) for value in percentiles]}


def decode(tensor: Json) -> np.ndarray:
    data = base64.b64decode(tensor["data"])
    if tensor["dtype"] == "bfloat16":
        values = (np.frombuffer(data, np.uint16).astype(np.uint32) << 16).view(np.float32)
    else:
        values = np.frombuffer(data, tensor["dtype"])
    return values.reshape(tensor["shape"])
