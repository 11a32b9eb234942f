"""The parts that measure generated models: large weights, and many operators."""

from __future__ import annotations

import math
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from converters import our_command
from programs import LegacyProgram, PirProgram, weight_header
from real_models import EMPTY_NODE
from stopwatch import interleaved, measure

Rows = Iterator[tuple[str, dict[str, Any]]]

COPY = "dd bs=4M"
SIZES = {"100 MB": 10**8, "1 GB": 10**9, "5 GB": 5 * 10**9}
OPERATOR_COUNTS = [10_000, 100_000]

_LAYER_WIDTH = 1024
_ROWS_AT_A_TIME = 256
_STATISTICS = ["mean", "variance", "scale", "shift"]  # in the order of batch_norm's operands
_EPSILON = 1e-5


def _network(layers: int, width: int, *, normalizes: bool) -> bytes:
    """1x1 convolutions. Both forms declare all the weights, and so share one file."""
    program = PirProgram([1, width, 1, 1])
    value = program.x
    for layer in range(layers):
        kernel = program.weight(f"{layer:05}.kernel", [width, width, 1, 1])
        statistics = [program.weight(f"{layer:05}.{name}", [width]) for name in _STATISTICS]
        value = program.op("conv2d", [value, kernel], strides=[1, 1], paddings=[0, 0], groups=1)
        if normalizes:
            value = program.op("batch_norm", [value, *statistics], is_test=True, epsilon=_EPSILON)
    return program.finish(value)


def _write_weights(path: Path, layers: int, width: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Gives an input, and NumPy's output for each form. No two blocks of a kernel are the same."""
    random = np.random.default_rng(0)
    block_size = _ROWS_AT_A_TIME * width
    pool = random.standard_normal(block_size + 2**22, np.float32) / np.float32(math.sqrt(width))
    x = random.standard_normal(width, np.float32)
    plain_and_normalized = np.stack([x, x])
    with path.open("wb") as file:
        for _ in range(layers):
            file.write(weight_header([width, width, 1, 1]))
            parts = []
            for row in range(0, width, _ROWS_AT_A_TIME):
                block = pool[random.integers(2**22) :][:block_size].reshape(-1, width)[
                    : width - row
                ]
                file.write(block.data)
                parts.append(plain_and_normalized @ block.T)
            plain, result = np.concatenate(parts, axis=1)
            mean, shift = random.uniform(-0.01, 0.01, (2, width)).astype(np.float32)
            scale, variance = random.uniform(0.95, 1.05, (2, width)).astype(np.float32)
            for values in (mean, scale, shift, variance):  # the file is in order of name
                file.write(weight_header([width]) + values.tobytes())
            normalized = (result - mean) / np.sqrt(variance + _EPSILON) * scale + shift
            plain_and_normalized = np.stack([plain, normalized])
        file.flush()
        os.fsync(file.fileno())
    return x, dict(zip(["plain", "batch norms"], plain_and_normalized, strict=True))


def _error(path: Path, x: np.ndarray, expected: np.ndarray) -> float:
    """ONNX Runtime's largest error, as a share of the largest output."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    [y] = session.run(None, {"x": x.reshape(1, -1, 1, 1)})
    return float(np.abs(y.ravel() - expected).max() / np.abs(expected).max())


def _weights_row(layers: int, width: int, repeats: int, scratch: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        weights, plain, normalized = (Path(folder, name) for name in ["w", "a.json", "b.json"])
        plain.write_bytes(_network(layers, width, normalizes=False))
        normalized.write_bytes(_network(layers, width, normalizes=True))
        x, expected = _write_weights(weights, layers, width)
        output = scratch / "model.onnx"
        commands = {
            COPY: ["dd", f"if={weights}", f"of={output}", f"bs={4 << 20}"],
            "plain": our_command([plain, weights], output),
            "--fp16": our_command([plain, weights], output, "--fp16"),
            "--int8-weights": our_command([plain, weights], output, "--int8-weights"),
            "batch norms": our_command([normalized, weights], output),
        }
        usage = interleaved(commands, repeats, scratch)
        errors = {}
        for name, values in expected.items():
            measure(commands[name])
            errors[name] = _error(output, x, values)
            for path in scratch.iterdir():
                path.unlink()
    return {"usage": usage, "errors": errors}


def weights(labels: list[str], repeats: int, scratch: Path) -> Rows:
    for label in labels:
        count = SIZES[label] // 4
        layouts = {
            "many tensors": (math.ceil(count / _LAYER_WIDTH**2), _LAYER_WIDTH),
            "one tensor": (1, math.isqrt(count)),
        }
        for layout, (layers, width) in layouts.items():
            yield f"{label}, {layout}", _weights_row(layers, width, repeats, scratch)


def _chain(program: PirProgram | LegacyProgram, count: int) -> bytes:
    value = program.x
    for index in range(count):
        value = program.leaky_relu(value, 1 - index / 1e6)
    return program.finish(value)


def _wide(program: PirProgram | LegacyProgram, count: int) -> bytes:
    branches = [program.leaky_relu(program.x, index / 1e6) for index in range(1, count)]
    return program.finish(program.sum(branches))


def operators(repeats: int, scratch: Path) -> Rows:
    dialects = [("legacy", LegacyProgram, "pdmodel"), ("PIR", PirProgram, "json")]
    for dialect, program_type, ending in dialects:
        for shape, build in [("chain", _chain), ("wide", _wide)]:
            with tempfile.TemporaryDirectory() as folder:
                commands = {EMPTY_NODE: ["node", os.devnull]}
                for count in OPERATOR_COUNTS:
                    path = Path(folder, f"{count}.{ending}")
                    path.write_bytes(build(program_type([1, 8]), count))
                    commands[str(count)] = our_command([path], scratch / "model.onnx")
                yield f"{dialect}, {shape}", {"usage": interleaved(commands, repeats, scratch)}
