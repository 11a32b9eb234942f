"""The runner for OpenVINO and OpenCV DNN: `python -m runners.native openvino` or `opencv`."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable

import numpy as np

from runners import ANSWER, pack, unpack

Feed = dict[str, np.ndarray]
Dtypes = dict[str, str]
Run = Callable[[str, Feed, Dtypes], list[np.ndarray]]


def _openvino() -> tuple[str, Run]:
    # Importing openvino loads its own converter if it can, and that reports usage to its maker.
    sys.modules.update(dict.fromkeys(["openvino.tools.ovc", "openvino_telemetry"]))
    import openvino

    core = openvino.Core()
    # The default is bfloat16 on a CPU that has it.
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}

    def run(path: str, feed: Feed, outputs: Dtypes) -> list[np.ndarray]:
        results = core.compile_model(path, "CPU", settings)(feed)
        return [results[name] for name in outputs]

    return openvino.__version__.split("-")[0], run


def _opencv() -> tuple[str, Run]:
    import cv2

    cv2.setNumThreads(1)

    def run(path: str, feed: Feed, outputs: Dtypes) -> list[np.ndarray]:
        net = cv2.dnn.readNetFromONNX(path)
        for name, array in feed.items():
            net.setInput(array, name)
        results = net.forward(list(outputs))
        # OpenCV 4 holds integers as float32.
        pairs = zip(results, outputs.values(), strict=True)
        return [array.astype(dtype) for array, dtype in pairs]

    return cv2.__version__, run


def main() -> None:
    version, run = {"openvino": _openvino, "opencv": _opencv}[sys.argv[1]]()
    for request in map(json.loads, sys.stdin):
        feeds = [{name: unpack(each) for name, each in feed.items()} for feed in request["feeds"]]
        try:
            results = [run(request["model"], feed, request["outputs"]) for feed in feeds]
            answer = {"results": [list(map(pack, outputs)) for outputs in results]}
        except Exception as error:
            answer = {"error": str(error)}
        print(f"\n{ANSWER}{json.dumps({'version': version, **answer})}", flush=True)


if __name__ == "__main__":
    main()
