"""Finds the models in a folder, and says where each one's reference results are cached."""

from __future__ import annotations

import functools
import json
from dataclasses import dataclass
from pathlib import Path

from environments import CACHE, PACKAGES, digest

# Raise this after any change to how weights and inputs are made.
_RECIPE = "2"
_COMBINED_WEIGHTS = ["__params__", "params", "__model__.pdiparams"]


@dataclass(frozen=True)
class Model:
    name: str
    program: Path
    whole_loops: bool = False

    def to_argument(self) -> str:
        return json.dumps([self.name, str(self.program), self.whole_loops])

    @classmethod
    def from_argument(cls, argument: str) -> Model:
        name, program, whole_loops = json.loads(argument)
        return cls(name, Path(program), whole_loops)

    @property
    def is_pir(self) -> bool:
        return self.program.suffix == ".json"

    @property
    def must_be_refused(self) -> bool:
        return self.name.startswith("neg-")

    @property
    def combined_weights(self) -> Path | None:
        named = [self.program.with_name(name) for name in _COMBINED_WEIGHTS]
        candidates = [self.program.with_suffix(".pdiparams"), *named]
        return next((path for path in candidates if path.is_file()), None)

    @functools.cached_property
    def cache(self) -> Path:
        files = sorted(path for path in self.program.parent.iterdir() if path.is_file())
        contents = [path.read_bytes() for path in files if path.stat().st_size < 50_000_000]
        sizes = [f"{path.name} {path.stat().st_size}" for path in files]
        key = digest(
            _RECIPE, str(PACKAGES), str(self.whole_loops), self.program.name, *sizes, *contents
        )
        return CACHE / "models" / f"{self.name.replace('/', '_')}-{key[:12]}"


def _is_program(path: Path) -> bool:
    if not path.is_file():
        return False
    if path.suffix == ".json":
        with path.open("rb") as file:
            return b'"base_code"' in file.read(200)
    return path.suffix == ".pdmodel" or path.name in ("__model__", "model")


def find(folder: Path) -> list[Model]:
    """Every program at any depth, named after its folder, and its file where it has company."""
    folder = folder.resolve()
    programs = sorted(filter(_is_program, [*folder.glob("*"), *folder.glob("*/**/*")]))
    models = []
    for program in programs:
        is_alone = sum(other.parent == program.parent for other in programs) == 1
        named = program.parent if is_alone else program
        name = folder.name if named == folder else named.relative_to(folder).as_posix()
        models.append(Model(name, program))
    return models
