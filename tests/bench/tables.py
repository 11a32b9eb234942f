"""The results as Markdown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

import summary
from converters import OURS
from summary import Rows


def _table(title: str, rows: list[dict[str, str]]) -> str:
    if not rows:
        return ""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    cells = [[row.get(column, "").replace("|", "\\|") for column in columns] for row in rows]
    lines = [f"| {' | '.join(line)} |" for line in [columns, ["---"] * len(columns), *cells]]
    return "\n".join([f"## {title}", "", *lines, "", ""])


def _usage_rows(rows: Rows, describe: Callable[[dict[str, float]], str]) -> list[dict[str, str]]:
    return [
        {"Model": model} | {name: describe(usage) for name, usage in row["usage"].items()}
        for model, row in rows.items()
        if row["usage"]
    ]


def _time_and_memory(usage: dict[str, float]) -> str:
    return f"{usage['seconds'] * 1e3:,.0f} ms, {usage['bytes'] / 2**20:,.0f} MiB"


def _load_and_run(usage: dict[str, float]) -> str:
    return f"{usage['load'] * 1e3:,.0f} ms, {usage['run'] * 1e3:,.2f} ms"


def _node_row(model: str, counts: dict[str, Any]) -> dict[str, str]:
    def total(types: dict[str, int] | None) -> str:
        return "fails" if types is None else str(sum(types.values()))

    row = {"Model": model}
    ours = Counter(counts[OURS]["written"])
    for name, types in counts.items():
        row[name] = f"{total(types['written'])}, {total(types['slimmed'])}"
        theirs = Counter(types["slimmed"])
        if name != OURS and 0 < theirs.total() < ours.total():
            kinds = [kind for kind in sorted(ours | theirs) if ours[kind] != theirs[kind]]
            row["Where we have more"] = " ".join(f"{k}{ours[k] - theirs[k]:+}" for k in kinds)
    return row


def _node_summary(models: list[dict[str, Any]]) -> list[dict[str, str]]:
    """Our nodes as written, against what onnxslim leaves of each converter's."""
    rows = []
    for name in dict.fromkeys(name for counts in models for name in counts):
        pairs = [
            (sum(counts[OURS]["written"].values()), sum(counts[name]["slimmed"].values()))
            for counts in models
            if name in counts and counts[name]["slimmed"] is not None
        ]
        rows.append(
            {
                "onnxslim after": name,
                "Models": str(len(pairs)),
                "Its nodes": f"{sum(theirs for _, theirs in pairs):,}",
                "Ours as written": f"{sum(ours for ours, _ in pairs):,}",
                "Models where we have more": str(sum(ours > theirs for ours, theirs in pairs)),
            }
        )
    return rows


def markdown(results: dict[str, Rows]) -> str:
    figures = [{"Measure": name, "Result": value} for name, value in summary.figures(results)]
    failures = {
        (model, name, reason): {"Model": model, "Converter": name, "Failure": reason}
        for rows in results.values()
        for model, row in rows.items()
        for name, reason in row.get("failures", {}).items()
    }
    large = results.get("weights", {}) | results.get("huge", {})
    timed = {
        "The commands: time, peak memory": (results.get("commands", {}), _time_and_memory),
        **{
            f"{runtime}: load time, latency": (results.get(part, {}), _load_and_run)
            for part, runtime in summary.RUNTIMES.items()
        },
        "Large weights: time, peak memory": (large, _time_and_memory),
        "Many operators: time, peak memory": (results.get("operators", {}), _time_and_memory),
    }
    nodes = {model: row["counts"] for model, row in results.get("nodes", {}).items()}
    nodes = {model: counts for model, counts in nodes.items() if counts}
    return "".join(
        [
            *(_table(title, _usage_rows(*source)) for title, source in timed.items()),
            _table("Nodes: as written, after onnxslim", [_node_row(*row) for row in nodes.items()]),
            _table("Nodes in all", _node_summary(list(nodes.values()))),
            _table("Failures", list(failures.values())),
            _table("Summary", figures),
        ]
    )
