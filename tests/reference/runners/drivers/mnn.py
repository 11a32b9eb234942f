"""MNN's converter, and then MNN on the CPU, in float32."""

from __future__ import annotations

import tempfile

import numpy as np

from runners.drivers import NUMPY, Feed, Run

TARGETS = {"mnn": ["mnn==3.6.1", NUMPY]}
_WINOGRAD_MEMORY_LEVEL = 3


def load() -> tuple[str, Run]:
    # The mnnconvert command would also report usage to its maker.
    import _tools
    import MNN
    from MNN import expr

    def tensor(array: np.ndarray) -> object:
        kind, dtype = (expr.float, "float32") if array.dtype.kind == "f" else (expr.int, "int32")
        return expr.const(array.astype(dtype, order="C"), list(array.shape), expr.NCHW, kind)

    def run(path: str, feed: Feed, outputs: list[str]) -> list[np.ndarray]:
        settings = {"backend": 0, "precision": "high", "numThread": 1}
        with tempfile.NamedTemporaryFile(suffix=".mnn") as file:
            _tools.mnnconvert(["", "-f", "ONNX", "--modelFile", path, "--MNNModel", file.name])
            manager = MNN.nn.create_runtime_manager((settings,))
            manager.set_hint(_WINOGRAD_MEMORY_LEVEL, 0)  # large tiles round by up to 2e-3
            net = MNN.nn.load_module_from_file(file.name, [*feed], outputs, runtime_manager=manager)
            results = net.forward([tensor(array) for array in feed.values()])
        if len(results) != len(outputs):
            raise RuntimeError("MNN did not run the model")
        results = [expr.convert(each, expr.NCHW) for each in results]
        return [np.array(each.read()) if each.size else np.zeros(each.shape) for each in results]

    return MNN.version(), run
