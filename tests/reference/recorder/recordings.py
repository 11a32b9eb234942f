"""The files in tests/operators/recorded: a line of JSON per case, each line its own gzip member.

Compressing cases one by one keeps an unchanged case's bytes, so that Git stores small deltas.
"""

from __future__ import annotations

import json
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from environments import ROOT, TARGETS, run_in_paddle, write_whole

from recorder import cache
from recorder.tensors import Json, decode

FOLDER = ROOT / "tests" / "operators" / "recorded"
_GZIP = 31
_LARGEST_CASE = 40_000
# How far Paddle on one CPU may be from Paddle on another: (relative, absolute).
_TOLERANCES = {"float16": (2e-3, 2e-3), "bfloat16": (2e-2, 2e-2)}
_USUAL_TOLERANCE = (5e-5, 5e-6)


def _path(family: str) -> Path:
    return FOLDER / f"{family}.jsonl.gz"


def read(family: str) -> dict[str, tuple[Json, bytes]]:
    """Each recorded case, with its compressed bytes."""
    rest = _path(family).read_bytes() if _path(family).exists() else b""
    cases = {}
    while rest:
        member = zlib.decompressobj(_GZIP)
        case = json.loads(member.decompress(rest))
        cases[case["name"]] = (case, rest[: len(rest) - len(member.unused_data)])
        rest = member.unused_data
    return cases


def _compress(case: Json) -> bytes:
    return zlib.compress(json.dumps(case, separators=(",", ":")).encode() + b"\n", 9, _GZIP)


def agrees(old: Any, new: Any) -> bool:
    """Equal, but for the rounding of floats."""
    if old == new:
        return True
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(agrees, old, new))
    if not (isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys()):
        return isinstance(old, float) and isinstance(new, float) and np.isclose(old, new)
    if "float" in str(old.get("dtype")) and "data" in old and old | {"data": new["data"]} == new:
        tolerance = _TOLERANCES.get(old["dtype"], _USUAL_TOLERANCE)
        return np.allclose(decode(old), decode(new), *tolerance, equal_nan=True)
    return all(agrees(old[key], new[key]) for key in old)


def _listing(family: str, target: str) -> Json | None:
    return cache.load(cache.listing_path(family, target))


def _is_cached(family: str, target: str, pattern: str) -> bool:
    listing = _listing(family, target)
    return listing is not None and all(
        cache.result_path(entry["fingerprint"], target).exists()
        for name, entry in listing.items()
        if target in entry["targets"] and cache.is_selected(name, pattern)
    )


def _ask_paddle(target: str, families: list[str], pattern: str) -> None:
    if stale := [family for family in families if not _is_cached(family, target, pattern)]:
        worker = run_in_paddle(target, "recorder.worker", target, pattern, *stale)
        if worker.returncode:
            sys.exit(f"The table does not load for {target}:\n{worker.stdout[-2000:]}")


def _fill_cache(families: list[str], pattern: str) -> None:
    """The first target's listing tells which of the others are needed at all."""
    first, second = "legacy", "pir"

    def needing(target: str) -> list[str]:
        return [
            family
            for family in families
            if any(
                target in entry["targets"] and cache.is_selected(name, pattern)
                for name, entry in _listing(family, first).items()
            )
        ]

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda target: _ask_paddle(target, families, pattern), [first, second]))
        list(pool.map(lambda target: _ask_paddle(target, needing(target), pattern), TARGETS))


def _from_paddle(family: str, pattern: str, problems: list[str]) -> dict[str, Json | None]:
    """Every case of the table: what Paddle gives for it, or None if it is not selected."""
    listings = {target: _listing(family, target) for target in TARGETS}
    cases: dict[str, Json | None] = dict.fromkeys(listings["legacy"])
    for name, entry in listings["legacy"].items():
        if not cache.is_selected(name, pattern):
            continue
        cases[name] = {"name": name, "expect": entry["expect"], "targets": {}}
        for target in entry["targets"]:
            result = cache.load(cache.result_path(listings[target][name]["fingerprint"], target))
            if "error" in result:
                problems.append(f"{family} {name} [{target}]: Paddle rejects it: {result['error']}")
            else:
                cases[name]["targets"][target] = result
    return cases


def _bring_up_to_date(family: str, pattern: str, problems: list[str]) -> tuple[bytes, list[str]]:
    """The bytes that a family's file should have, and the cases in which it differs from them."""
    recorded = read(family)
    current = _from_paddle(family, pattern, problems)
    members = {name: member for name, (_, member) in recorded.items() if name in current}
    changed = [name for name in recorded if name not in current]
    for name, case in current.items():
        if case is None or (name in recorded and agrees(recorded[name][0], case)):
            continue
        changed.append(name)
        members[name] = _compress(case)
        if (size := len(members[name])) > _LARGEST_CASE:
            problems.append(f"{family} {name}: {size} bytes is too much; use smaller tensors")
            del members[name]
    return b"".join(members[name] for name in sorted(members)), changed


def record(families: list[str], pattern: str = "") -> list[str]:
    """Rewrite the recordings, and return what went wrong."""
    _fill_cache(families, pattern)
    problems: list[str] = []
    for family in families:
        data, changed = _bring_up_to_date(family, pattern, problems)
        write_whole(_path(family), data)
        print(f"{family}: {len(changed)} cases changed; the recording has {len(data) // 1000} kB")
    return problems


def confirm(families: list[str]) -> list[str]:
    """Return every way in which the recordings are not what Paddle gives."""
    _fill_cache(families, "")
    tables = {_path(family) for family in cache.families()}
    problems = [f"{path.name} has no table" for path in set(FOLDER.glob("*.gz")) - tables]
    for family in families:
        _, changed = _bring_up_to_date(family, "", problems)
        problems += [f"{family} {name}: the recording differs from Paddle" for name in changed]
    return problems


def with_dynamic_axes(family: str, target: str) -> dict[str, Json]:
    """The recordings of one target whose inputs change size from run to run, by case."""

    def varies(runs: list[Json]) -> bool:
        return len({str([each["shape"] for each in run["inputs"].values()]) for run in runs}) > 1

    return {
        name: case["targets"][target]
        for name, (case, _) in read(family).items()
        if varies(case["targets"].get(target, {}).get("runs", []))
        and "random" not in case["expect"]
    }


def record_edges(families: list[str]) -> None:
    """Rewrite what Paddle gives for the recorded programs at sizes 0 and 1."""
    for target in TARGETS:
        wanted = [
            each for family in families for each in with_dynamic_axes(family, target).values()
        ]
        if not all(cache.edges_path(recorded, target).exists() for recorded in wanted):
            worker = run_in_paddle(target, "recorder.edges", target, *families)
            if worker.returncode:
                sys.exit(f"The edge runs fail for {target}:\n{worker.stdout[-2000:]}")
    for family in families:
        rows = [
            {"name": name, "target": target, "runs": cache.load(cache.edges_path(recorded, target))}
            for target in TARGETS
            for name, recorded in with_dynamic_axes(family, target).items()
        ]
        text = "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
        write_whole(FOLDER / "edges" / _path(family).name, zlib.compress(text.encode(), 9, _GZIP))
