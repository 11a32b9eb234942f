"""What the zoo knows of a toolkit, and where its code and its exports are kept."""

from __future__ import annotations

import importlib
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import environments
from environments import CACHE, PACKAGES, TARGETS, digest

_MODULES = [
    "clas",
    "detection",
    "segmentation",
    "ocr",
    "nlp",
    "speech",
    "time_series",
    "slim",
    "native",
]
_COMMON_WHEELS = ["pyyaml==6.0.5", "scipy==1.17.1", "six==1.17.0", "packaging==26.4"]


def _installed(wheel: str, target: str) -> Path:
    folder = CACHE / "zoo" / "libraries" / wheel.replace("==", "-")
    if not (folder / "ready").exists():
        pip = [environments.python(TARGETS[target]), "-m", "pip", "--disable-pip-version-check"]
        flags = ["--quiet", "--no-deps", "--no-compile", "--upgrade", "--target", str(folder)]
        subprocess.run([*pip, "install", "--root-user-action=ignore", *flags, wheel], check=True)
        (folder / "ready").touch()
    return folder


@dataclass(frozen=True)
class Toolkit:
    name: str
    version: str
    """Of the wheel, or the commit of the checkout."""
    models: dict[str, Any]
    """By the toolkit's own names: what `export` needs to know of each."""
    export: Callable[[str, Any, Path], None]
    """Takes a model's name, its entry and a folder. It runs in the toolkit's folder."""
    route: str
    """For the page: how the models are built and exported."""
    imports: str
    """The modules to import once for all models."""
    wheels: str = ""
    """Installed without their dependencies, whose pins contradict each other and Paddle's."""
    unused: str = ""
    """Packages that it imports for training, data and downloads. Mocks stand for them."""
    needs_checkout: bool = False
    keeps_weights: bool = False
    """Its exports are not given seeded weights afterwards."""
    sizes: tuple[tuple[int, int, int], ...] = ((64, 64, 7), (64, 96, 12))
    """Heights, widths and lengths to try before those of models/inputs.py."""
    in_slice: str = ""
    """The models that CI runs."""
    targets: tuple[str, ...] = ("pir", "legacy")

    def libraries(self, target: str) -> list[Path]:
        """A folder for each of its wheels, which is installed first if need be."""
        return [_installed(wheel, target) for wheel in [*_COMMON_WHEELS, *self.wheels.split()]]

    def folder(self, model: str, target: str) -> Path:
        key = digest(self.version, str(self.models[model]), *PACKAGES[TARGETS[target]])
        return CACHE / "zoo" / target / self.name / f"{model}-{key[:8]}"


def toolkits() -> dict[str, Toolkit]:
    found = (importlib.import_module(f"toolkits.{name}").TOOLKIT for name in _MODULES)
    return {toolkit.name: toolkit for toolkit in found}


def override(config: Any, **values: Any) -> None:
    """Sets these keys wherever a nested config has them."""
    if isinstance(config, dict):
        config.update({key: value for key, value in values.items() if key in config})
        config = list(config.values())
    for inner in config if isinstance(config, list) else []:
        override(inner, **values)


def config_file(name: str) -> str:
    return str(min(Path("configs").rglob(f"{name}.y*ml"), key=lambda path: (len(path.parts), path)))
