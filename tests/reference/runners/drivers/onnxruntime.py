"""The oldest ONNX Runtime that the default target is for."""

from __future__ import annotations

import numpy as np

from runners.drivers import Feed, Run

TARGETS = {"onnxruntime": ["onnxruntime==1.16.3", "numpy==1.26.4"]}


def load() -> tuple[str, Run]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1

    def run(path: str, feed: Feed, outputs: list[str]) -> list[np.ndarray]:
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        return session.run(outputs, feed)

    return onnxruntime.__version__, run
