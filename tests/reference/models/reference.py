"""What Paddle gives for a model, as it is kept in the model's cache folder."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from environments import write_whole

# A newer Paddle gets a model that the usual one cannot run.
FALLBACKS = {"legacy": "legacy-3.2", "pir": "pir-3.3"}


@dataclass
class Run:
    feed: dict[str, np.ndarray]
    outputs: list[np.ndarray]
    sensitivity: float = 0


@dataclass
class Reference:
    target: str
    error: str | None = None
    operators: list[str] = field(default_factory=list)
    # Operators that Paddle itself does not have, and for some a program that stands in.
    custom_operators: list[str] = field(default_factory=list)
    replacements: dict[str, str] = field(default_factory=dict)
    # Files in the cache folder that take the place of the model's own.
    program: str | None = None
    weights: str | None = None
    run_count: int = 0
    # How far a quantised model's outputs move in Paddle, for slight noise on its inputs.
    sensitivity: float = 0
    notes: list[str] = field(default_factory=list)


def save(folder: Path, reference: Reference, runs: list[Run]) -> None:
    for index, run in enumerate(runs):
        np.savez(folder / f"run-{index}.npz", list(run.feed), *run.feed.values(), *run.outputs)
    reference.run_count = len(runs)
    write_whole(folder / "reference.json", json.dumps(asdict(reference), indent=1).encode())


def load(folder: Path) -> Reference | None:
    path = folder / "reference.json"
    return Reference(**json.loads(path.read_bytes())) if path.exists() else None


def load_run(folder: Path, index: int) -> Run:
    with np.load(folder / f"run-{index}.npz") as file:
        names, *arrays = file.values()
    return Run(dict(zip(names.tolist(), arrays, strict=False)), arrays[len(names) :])


def save_unrounded(folder: Path, outputs: list[np.ndarray]) -> None:
    np.savez(folder / "unrounded.npz", *outputs)


def load_unrounded(folder: Path) -> list[np.ndarray] | None:
    """A quantised model's outputs in the first run, had its activations not been rounded."""
    path = folder / "unrounded.npz"
    return list(np.load(path).values()) if path.exists() else None


def is_wanted_from(folder: Path, target: str) -> bool:
    """Whether a target should try: nobody has, or its predecessor could not run the model."""
    found = load(folder)
    if found is None:
        return target not in FALLBACKS.values()
    return bool(found.error) and FALLBACKS.get(found.target) == target
