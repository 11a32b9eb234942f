"""Measure the command beside its peers, and print the results."""

from __future__ import annotations

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parent.parent / "reference"))

import environments

_PACKAGES = [*environments.PACKAGES["onnx"], "onnxslim==0.1.98"]
_LATENCY_PARTS = ["latency", "web", "openvino"]
_REAL_PARTS = ["commands", *_LATENCY_PARTS, "nodes"]
_PARTS = [*_REAL_PARTS, "weights", "huge", "operators"]


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="npm run bench --", description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, nargs="?", help="real models, at any depth; default: the example")
    add("--only", default="", metavar="PATTERN", help="just these real models")
    add("--parts", default=",".join(_PARTS), help="default: %(default)s")
    add("--repeats", type=int, default=3, help="runs of each command; default: %(default)s")
    add("--keep", action="store_true", help="add to the last results instead of starting afresh")
    add("--results", type=Path, default=environments.ROOT / "build" / "bench", metavar="FOLDER")
    options = parser.parse_args()
    options.folder = options.folder or environments.ROOT / "examples" / "model"
    options.parts = [part for part in options.parts.split(",") if part]
    if unknown := [part for part in options.parts if part not in _PARTS]:
        parser.error(f"{unknown[0]} is not one of {', '.join(_PARTS)}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    return options


def _rows(part: str, options: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, Any]]:
    import converters
    import generated_models
    import latency
    import real_models

    if part in _REAL_PARTS:
        subjects = converters.subjects(options.folder, options.only)
        if not subjects:
            sys.exit(f"There is no such model that Paddle runs in {options.folder}")
        module = latency if part in _LATENCY_PARTS else real_models
        for subject in subjects:
            try:
                row = getattr(module, part)(subject, options.repeats, scratch)
            except converters.CommandError as error:
                row = {"usage": {}, "counts": {}, "failures": {"a command": str(error)}}
            yield subject.name, row
    elif part == "weights":
        yield from generated_models.weights(["100 MB", "1 GB"], options.repeats, scratch)
    elif part == "huge":
        yield from generated_models.weights(["5 GB"], 1, scratch)
    else:
        yield from generated_models.operators(options.repeats, scratch)


def main() -> None:
    environments.enter("bench", _PACKAGES)
    import chart
    import tables

    options = _options()
    options.folder, options.results = options.folder.resolve(), options.results.resolve()
    saved = options.results / "results.json"
    results = json.loads(saved.read_text()) if options.keep and saved.exists() else {}
    with tempfile.TemporaryDirectory() as current:
        os.chdir(current)  # some of the tools leave files there
        for part in options.parts:
            with tempfile.TemporaryDirectory() as scratch:
                for name, row in _rows(part, options, Path(scratch)):
                    print(f"{part}: {name}", file=sys.stderr)
                    results.setdefault(part, {})[name] = row
                    environments.write_whole(saved, json.dumps(results).encode())

    text = tables.markdown(results)
    environments.write_whole(options.results / "results.md", text.encode())
    if "commands" in results:
        (options.results / "commands.svg").write_text(chart.svg(results["commands"]))
    print(text)
    print(f"The figures and the chart are in {options.results}", file=sys.stderr)


if __name__ == "__main__":
    main()
