"""pnnx, and then ncnn on the CPU, in float32. ncnn has no batch axis, so the batch is 1."""

from __future__ import annotations

import importlib.util
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from runners.drivers import NUMPY, Feed, Run

# pnnx's command needs none of its package's dependencies, which include torch.
TARGETS = {"ncnn": ["--no-deps", "ncnn==1.0.20261020", "pnnx==20261020", NUMPY]}


def load() -> tuple[str, Run]:
    import ncnn

    pnnx = Path(importlib.util.find_spec("pnnx").origin).with_name("pnnx")

    def run(path: str, feed: Feed, outputs: list[str]) -> list[np.ndarray]:
        shapes = ",".join(str(list(array.shape)).replace(" ", "") for array in feed.values())
        with tempfile.TemporaryDirectory() as folder, ncnn.Net() as net:
            shutil.copy(path, f"{folder}/m.onnx")
            subprocess.run(
                [pnnx, "m.onnx", f"inputshape={shapes}", "fp16=0"], cwd=folder, check=True
            )
            net.opt.num_threads = 1
            for feature in ("fp16_packed", "fp16_storage", "fp16_arithmetic", "bf16_storage"):
                setattr(net.opt, f"use_{feature}", False)
            if net.load_param(f"{folder}/m.ncnn.param") or net.load_model(f"{folder}/m.ncnn.bin"):
                raise RuntimeError("ncnn did not load the model")
            with net.create_extractor() as extractor:
                for index, array in enumerate(feed.values()):
                    extractor.input(f"in{index}", ncnn.Mat(array[0]).clone())
                results = [extractor.extract(f"out{index}") for index in range(len(outputs))]
                if any(status for status, _ in results):
                    raise RuntimeError("ncnn did not run the model")
                return [np.array(each)[None] for _, each in results]

    return ncnn.__version__, run
