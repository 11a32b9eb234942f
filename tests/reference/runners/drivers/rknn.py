"""RKNN-Toolkit2's build for an RK3588, and then its simulator. It is not quantised, so it computes
in float16."""

from __future__ import annotations

import contextlib
import tempfile
from importlib.metadata import version

import numpy as np

from runners.drivers import Feed, Run

# The toolkit imports torch, and PyPI's would bring gigabytes of CUDA.
TARGETS = {
    "rknn": [
        *("conda:python=3.11", "conda:pytorch=2.4.0=cpu_generic*", "conda:numpy=1.26.4"),
        *("protobuf==4.25.4", "numpy==1.26.4", "onnx==1.18.0", "onnxruntime<1.24", "psutil"),
        *("ruamel.yaml", "scipy", "tqdm", "fast-histogram", "opencv-python-headless<4.12"),
        *("setuptools<80", "--no-deps", "rknn-toolkit2==2.5.0"),
    ]
}
PRECISION = "float16"


def load() -> tuple[str, Run]:
    from rknn.api import RKNN

    def run(path: str, feed: Feed, outputs: list[str]) -> list[np.ndarray]:
        # The toolkit leaves files where it runs.
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            net = RKNN()
            net.config(target_platform="rk3588")
            if net.load_onnx(path) or net.build(do_quantization=False) or net.export_rknn("m.rknn"):
                raise RuntimeError("RKNN did not build the model")
            if net.init_runtime():
                raise RuntimeError("RKNN did not start its simulator")
            results = net.inference([*feed.values()], data_format=["nchw"] * len(feed))
            net.release()
        return results[: len(outputs)]

    return version("rknn-toolkit2"), run
