"""One driver for each runtime. `TARGETS` gives each target's packages, and `load()` the version
and a function that runs a file. Only `load` imports the runtime, which has its own environment.
A driver in JavaScript is named for its target, and is a whole runner."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

import environments
import numpy as np

Feed = dict[str, np.ndarray]
# From the path, the inputs in the graph's order, and the outputs' names, to the outputs.
Run = Callable[[str, Feed, list[str]], list[np.ndarray]]
NUMPY = "numpy==2.4.6"
# The drivers that run another's file: onnxruntime-web's two back ends in Node.
_FLAGS = {"web": [], "dawn": ["--target=webgpu"]}
_SCRIPTS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.js"))}


def by_target() -> dict[str, ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    drivers = [importlib.import_module(f"{__name__}.{name}") for name in names]
    return {target: driver for driver in drivers for target in driver.TARGETS}


def names() -> list[str]:
    return [*by_target(), *_SCRIPTS]


def flags_for(name: str) -> list[str]:
    return _FLAGS.get(name, [f"--target={name}"])


def command_for(target: str) -> list[str]:
    if target in _SCRIPTS:
        return ["node", str(_SCRIPTS[target])]
    python = environments.python(target, by_target()[target].TARGETS[target])
    return [python, "-m", "runners.native", target]


def computes_in_half(target: str) -> bool:
    return getattr(by_target().get(target), "PRECISION", None) == "float16"
