"""Converts an export, and compares the file's results with Paddle's."""

from __future__ import annotations

import tempfile
from pathlib import Path

from converters import PADDLE2ONNX_2
from line_server import LineServer
from models import converter, description, discovery, reference, verdict
from models.converter import MismatchError, RefusedError
from outcomes import DIFFERS, FAILS, FIRST_ONLY, MATCHES, REFUSED


def input_sizes(folder: Path) -> str:
    [model] = discovery.find(folder / "export")
    return verdict.summary(model, reference.load(model.cache))[0]


def _judge_file(
    model: discovery.Model, path: Path, most_runs: int | None = None
) -> tuple[str, str]:
    found = reference.load(model.cache)
    runs = [reference.load_run(model.cache, index) for index in range(most_runs or found.run_count)]
    try:
        results = converter.run_onnx(path, [run.feed for run in runs])
    except MismatchError as error:
        return FAILS, str(error)
    try:
        errors = [verdict.error_of("17", found, *pair) for pair in zip(results, runs, strict=True)]
        return MATCHES, f"{max(errors):.0e}" if max(errors) else "0"
    except MismatchError as error:
        return DIFFERS, str(error)


def _judge_by_layer(model: discovery.Model) -> tuple[str, str] | None:
    """A quantised model's bound is wide, so the reference run's check of each layer is added."""
    if not description.is_quantized(reference.load(model.cache).operators):
        return None
    failures = verdict.judge(model, ["17"]).failures
    return (DIFFERS, failures[0]) if failures else None


def judge_ours(folder: Path) -> tuple[str, str]:
    """The result, and the largest error or what went wrong."""
    [model] = discovery.find(folder / "export")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "model.onnx"
        try:
            converter.convert(converter.files_of(model, reference.load(model.cache)), path, [])
        except RefusedError as refusal:
            return REFUSED, str(refusal)
        except MismatchError as error:
            return FAILS, str(error)
        result = _judge_file(model, path)
    return _judge_by_layer(model) or result


def _judge_peer_with(flags: list[str], folder: Path, peer: LineServer) -> tuple[str, str]:
    [model] = discovery.find(folder / "export")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "model.onnx"
        words = PADDLE2ONNX_2.command(converter.files_of(model, reference.load(model.cache)), path)
        failure = peer.ask(list(map(str, [*words, *flags, folder / "peer.txt"])))
        if not path.exists():
            return REFUSED, failure or "no file"
        result, detail = _judge_file(model, path)
        is_partly_right = result != MATCHES and _judge_file(model, path, 1)[0] == MATCHES
        return FIRST_ONLY if is_partly_right else result, detail


def judge_peer(folder: Path, peer: LineServer) -> tuple[str, str]:
    """The same of Paddle2ONNX, whose file need not pass ONNX's checker.

    Its constant folding takes minutes on transformers, so it runs only where it might mend a file.
    """
    plain = _judge_peer_with(["--optimize_tool", "None"], folder, peer)
    if plain[0] in (MATCHES, FIRST_ONLY, REFUSED):
        return plain
    folded = _judge_peer_with([], folder, peer)
    return plain if folded[0] == REFUSED else folded
