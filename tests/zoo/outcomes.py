"""What became of each model. It is kept beside the export, so that a run can resume."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from environments import write_whole

MATCHES, DIFFERS, REFUSED, FAILS = "matches", "differs", "refused", "fails to run"
# Of the peer, whose NMS takes one image: the second input is a batch of 2 where the export allows.
FIRST_ONLY = "first input only"


@dataclass
class Outcome:
    obstacle: str | None = None
    """Why Paddle gives no reference. Such a model says nothing about a converter."""
    inputs: str = ""
    converter: str = ""
    """A digest of the build that `result` is of."""
    result: str = ""
    detail: str = ""
    peer_result: str = ""
    peer_detail: str = ""

    def save(self, folder: Path) -> None:
        write_whole(folder / "outcome.json", json.dumps(asdict(self), indent=1).encode())


def load(folder: Path) -> Outcome | None:
    path = folder / "outcome.json"
    return Outcome(**json.loads(path.read_bytes())) if path.exists() else None
