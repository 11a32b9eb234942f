"""OpenCV's DNN module."""

from __future__ import annotations

import numpy as np

from runners.drivers import NUMPY, Feed, Run

TARGETS = {
    "opencv4": ["opencv-python-headless==4.14.0.94", NUMPY],
    "opencv5": ["opencv-python-headless==5.1.0.95", NUMPY],
}


def load() -> tuple[str, Run]:
    import cv2

    cv2.setNumThreads(1)

    def run(path: str, feed: Feed, outputs: list[str]) -> list[np.ndarray]:
        net = cv2.dnn.readNetFromONNX(path)
        for name, array in feed.items():
            net.setInput(array, name)
        # The binding gives None for an empty result.
        return [np.zeros(0) if each is None else each for each in net.forward(outputs)]

    return cv2.__version__, run
