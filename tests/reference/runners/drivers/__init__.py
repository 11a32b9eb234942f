"""One driver for each runtime. `TARGETS` gives each target's packages, and `load()` the version
and a function that runs a file. Only `load` imports the runtime, which has its own environment."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from types import ModuleType

import numpy as np

Feed = dict[str, np.ndarray]
# From the path, the inputs in the graph's order, and the outputs' names, to the outputs.
Run = Callable[[str, Feed, list[str]], list[np.ndarray]]
NUMPY = "numpy==2.4.6"


def by_target() -> dict[str, ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    drivers = [importlib.import_module(f"{__name__}.{name}") for name in names]
    return {target: driver for driver in drivers for target in driver.TARGETS}
