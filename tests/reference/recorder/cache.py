"""Where Paddle's answers are kept. Every name is a hash of what the answer rests on."""

from __future__ import annotations

import fnmatch
import functools
import json
from pathlib import Path
from typing import Any

from environments import CACHE, HERE, PACKAGES, TARGETS, digest, write_whole

TABLES = HERE / "cases"
_EXPORTING_CODE = ["export", "layers", "raw_operator", "saved_model", "specs", "tensors"]


def families() -> list[str]:
    return sorted(path.stem for path in TABLES.glob("[!_]*.py"))


def is_selected(name: str, pattern: str) -> bool:
    """A pattern is a part of a name. `*` stands for any text, and commas separate alternatives."""
    return any(fnmatch.fnmatchcase(name, f"*{part}*") for part in pattern.split(","))


@functools.cache
def _recorder_version(target: str) -> str:
    code = [(HERE / "recorder" / f"{name}.py").read_bytes() for name in _EXPORTING_CODE]
    return digest(target, *PACKAGES[TARGETS[target]], *code)


def listing_path(family: str, target: str) -> Path:
    """The names, expectations and fingerprints of a table's cases."""
    sources = [TABLES / f"{family}.py", HERE / "table.py", *sorted(TABLES.glob("_*.py"))]
    key = digest(_recorder_version(target), *(path.read_bytes() for path in sources))
    return CACHE / "listings" / f"{key}.json"


def result_path(fingerprint: str, target: str) -> Path:
    """A case's recording for one target, or the reason why Paddle rejects it."""
    return CACHE / "cases" / f"{digest(_recorder_version(target), fingerprint)}.json"


def edges_path(recorded: Any, target: str) -> Path:
    """Paddle's outputs for a recording at sizes 0 and 1."""
    code = (HERE / "recorder" / "edges.py").read_bytes()
    return CACHE / "edges" / f"{digest(target, code, json.dumps(recorded))}.json"


def load(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else None


def store(path: Path, value: Any) -> None:
    write_whole(path, json.dumps(value).encode())
