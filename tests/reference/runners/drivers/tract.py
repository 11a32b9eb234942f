"""tract, optimised for the inputs' shapes."""

from __future__ import annotations

import os

import numpy as np

from runners.drivers import NUMPY, Feed, Run

TARGETS = {"tract": ["tract==0.23.9", NUMPY]}


def load() -> tuple[str, Run]:
    os.environ["RUST_BACKTRACE"] = "0"  # one takes seconds to print
    import tract

    def run(path: str, feed: Feed, outputs: list[str]) -> list[np.ndarray]:
        net = tract.onnx().load(path)
        for index, array in enumerate(feed.values()):
            dtype = "bool" if array.dtype == bool else f"{array.dtype.kind}{8 * array.itemsize}"
            net.set_input_fact(index, ",".join([*map(str, array.shape), dtype]))
        for index in range(len(outputs)):
            net.set_output_fact(index, None)  # its named sizes would clash with the fixed ones
        return [each.to_numpy() for each in net.into_model().into_runnable().run([*feed.values()])]

    return tract.version(), run
