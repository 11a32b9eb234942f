"""Writes docs/models.md from the outcomes that runs have left."""

from __future__ import annotations

import re
from collections.abc import Iterator

import outcomes
from causes import CAUSES
from environments import ROOT
from outcomes import FIRST_ONLY, MATCHES, REFUSED, Outcome
from toolkit import Toolkit

PAGE = ROOT / "docs" / "models.md"
_MARK = "<!-- tests/zoo/run.py --write-page writes what follows. -->"


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _table(*heads: str) -> str:
    return f"{_row(*heads)}\n{'|---' * len(heads)}|"


def _found(toolkit: Toolkit, target: str) -> dict[str, Outcome]:
    every = {name: outcomes.load(toolkit.folder(name, target)) for name in toolkit.models}
    return {name: each for name, each in every.items() if each and (each.obstacle or each.result)}


def _cell(outcome: Outcome | None) -> str:
    if not outcome or outcome.obstacle:
        return "no reference" if outcome else ""
    return outcome.detail if outcome.result == MATCHES else f"**{outcome.result}**"


def _brief(obstacle: str) -> str:
    """Without Paddle's or the toolkit's own message."""
    return re.split(r": (?=[A-Z])", obstacle.replace("RuntimeError: it ", "it "))[0]


def _counts(label: str, found: list[Outcome]) -> str:
    compared = [each for each in found if each.result]
    peers = [each.peer_result for each in compared if each.peer_result]
    files = len(peers) - peers.count(REFUSED)
    matches = sum(each.result == MATCHES for each in compared)
    right = map(peers.count, (MATCHES, FIRST_ONLY))
    return _row(label, len(compared), matches, len(peers), files, *right)


def _summary(toolkits: list[Toolkit]) -> Iterator[str]:
    yield "## Counts\n"
    heads = ["Compared", "Match", "Given to Paddle2ONNX 2.1.0", "It converts", "Its file matches"]
    yield _table("Toolkit", *heads, "On the first input only")
    for target, paddle in (("pir", "3.2.2"), ("legacy", "2.6.2")):
        found = {each.name: list(_found(each, target).values()) for each in toolkits}
        yield from (_counts(name, some) for name, some in found.items() if some)
        yield _counts(f"**All, from Paddle {paddle}**", sum(found.values(), []))


def _section(toolkit: Toolkit) -> Iterator[str]:
    pir, legacy = _found(toolkit, "pir"), _found(toolkit, "legacy")
    source = f"Commit {toolkit.version[:8]}" if toolkit.needs_checkout else toolkit.version
    yield f"\n## {toolkit.name}\n\n{source}. {toolkit.route}\n"
    yield _table("Model", "Inputs", "Paddle 3", "Paddle 2.6", "Paddle2ONNX 2.1.0")
    notes = []
    for name in sorted(pir | legacy, key=str.lower):
        both = [found.get(name) for found in (pir, legacy)]
        compared = [each for each in both if each and each.result]
        if not compared:
            obstacle = _brief(next(filter(None, both)).obstacle)
            notes.append(f"- `{name}` is not compared. {obstacle}.")
            continue
        inputs = compared[0].inputs.replace(" ", ", ")
        yield _row(name, inputs, *map(_cell, both), compared[0].peer_result)
        if failed := [each for each in compared if each.result != MATCHES]:
            cause = CAUSES.get(f"{toolkit.name}/{name}", failed[0].detail)
            notes.append(f"- `{name}`: {cause}")
    if unrun := [name for name in toolkit.models if name not in pir | legacy]:
        notes.append(f"- Not run: {', '.join(unrun)}.")
    yield from ["", *notes] if notes else []


def write(toolkits: list[Toolkit]) -> None:
    lines = [*_summary(toolkits), *(line for each in toolkits for line in _section(each))]
    PAGE.write_text("\n".join([PAGE.read_text().split(_MARK)[0] + _MARK, "", *lines, ""]))
