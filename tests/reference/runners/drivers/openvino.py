"""OpenVINO on the CPU, in float32."""

from __future__ import annotations

import sys

import numpy as np

from runners.drivers import NUMPY, Feed, Run

TARGETS = {"openvino": ["openvino==2026.5.1", NUMPY]}


def load() -> tuple[str, Run]:
    # Importing openvino loads its own converter if it can, and that reports usage to its maker.
    sys.modules.update(dict.fromkeys(["openvino.tools.ovc", "openvino_telemetry"]))
    import openvino

    core = openvino.Core()
    # The default is bfloat16 on a CPU that has it.
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}

    def run(path: str, feed: Feed, outputs: list[str]) -> list[np.ndarray]:
        compiled = core.compile_model(path, "CPU", settings)
        read = {name for each in compiled.inputs for name in each.names}
        results = compiled({name: array for name, array in feed.items() if name in read})
        return [results[name] for name in outputs]

    return openvino.__version__.split("-")[0], run
