"""A program loaded into Paddle: what both dialects have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import numpy as np
from recorder import saved_model

import paddle
from models.description import Variable
from models.inputs import Feed

# Keeping every feature map of a large image would take many gigabytes.
LARGEST_TRACED = 1_000_000


class PaddleProgram(ABC):
    """Weights live in Paddle's global scope, so a process holds one of these."""

    program: Any
    fetches: list[Any]
    inputs: list[Variable]
    weights: list[Variable]
    operators: list[str]
    has_made_up_weights = False

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.executor = saved_model.executor()

    def tensor(self, name: str) -> Any:
        return paddle.static.global_scope().var(name).get_tensor()

    def get(self, name: str) -> np.ndarray:
        return np.array(self.tensor(name))

    def set(self, name: str, array: np.ndarray) -> None:
        self.tensor(name).set(array, paddle.CPUPlace())

    def with_lod(self, feed: Feed) -> dict[str, Any]:
        return {
            variable.name: saved_model.with_lod(feed[variable.name], variable.lod_level > 0)
            for variable in self.inputs
        }

    def run(self, feed: Feed, fetches: list[Any] | None = None) -> list[np.ndarray]:
        if "while" in self.operators:
            # An executor's second run would meet the tensor arrays of its first.
            self.executor = saved_model.executor()
        results = self.executor.run(
            self.program, self.with_lod(feed), fetches or self.fetches, return_numpy=False
        )
        return [np.array(result) for result in results]

    @abstractmethod
    def load_weights(self, folder: Path, combined: str | None) -> None:
        """Read a combined file, or with None a file per weight."""

    @abstractmethod
    def save_weights(self, path: Path) -> None: ...

    @abstractmethod
    def calibrate(self, feed: Feed, kept: set[str]) -> None:
        """Rescale all weights but the kept ones, as models/weights.py describes."""

    @abstractmethod
    def intermediates(self) -> list[tuple[str, str, Any]]:
        """The top block's results: the converter's name, the operator, and what to fetch."""
