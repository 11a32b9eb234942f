"""Remembers which recordings Paddle has confirmed, so that a quick run asks only about the rest.

A recording does not depend on the converter. It can only go stale when it, its table, the recorder
or the pinned Paddle changes.
"""

from __future__ import annotations

import json

from environments import HERE, PACKAGES, digest
from recorder import cache, recordings

_PATH = HERE / "confirmed.json"
_NOT_RECORDING = {"onnx_checks.py", "show.py"}


def _stamp(family: str) -> str:
    recorder = [path for path in HERE.glob("recorder/*.py") if path.name not in _NOT_RECORDING]
    tables = [HERE / "table.py", cache.TABLES / f"{family}.py", *cache.TABLES.glob("_*.py")]
    paths = sorted([*recorder, *tables, *recordings.FOLDER.glob(f"**/{family}.*")])
    return digest(str(PACKAGES), *(path.read_bytes() for path in paths))


def confirm(*, quick: bool) -> list[str]:
    """Return every way in which the recordings are not what Paddle gives."""
    stamps = {family: _stamp(family) for family in cache.families()}
    known = json.loads(_PATH.read_bytes()) if quick and _PATH.exists() else {}
    families = [family for family, stamp in stamps.items() if known.get(family) != stamp]
    print(f"Confirming {len(families)} of {len(stamps)} families of cases against Paddle")
    problems = recordings.confirm(families)
    if not (quick or problems):
        _PATH.write_text(f"{json.dumps(stamps, indent=2)}\n")
    return problems
