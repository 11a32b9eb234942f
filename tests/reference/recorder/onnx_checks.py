"""Replays recordings through the converter, and gives each ONNX file to ONNX's full checker."""

from __future__ import annotations

import base64
import functools
import json
import os
import subprocess
import tempfile
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import onnx
from environments import ROOT, run_in_paddle

from recorder import recordings
from recorder.tensors import decode


def checker_complaint(model: bytes | Path) -> str | None:
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        return " ".join(str(error).split())[:400]
    return None


def _print_recording(family: str, name: str, target: str) -> None:
    recorded = recordings.read(family)[name][0]["targets"][target]
    with tempfile.NamedTemporaryFile() as file:
        program = recorded["program"]
        Path(file.name).write_bytes(
            program.encode() if "pir" in target else base64.b64decode(program)
        )
        print(
            f"\n=== {name} [{target}]\n{run_in_paddle(target, 'recorder.show', file.name).stdout}"
        )
    for run in recorded["runs"]:
        outputs = {f"output {i}": tensor for i, tensor in enumerate(run["outputs"])}
        for label, tensor in (run["inputs"] | outputs).items():
            values = decode(tensor).ravel()[:12] if "data" in tensor else "(random)"
            print(f"{label}: {tensor['dtype']}{tensor['shape']} {values}")


def _check_saved(lines: Iterable[bytes], dump: str | None = None) -> list[str]:
    problems: dict[str, str] = {}
    for line in lines:
        family, name, target, variants = json.loads(line)
        if dump:
            _print_recording(family, name, target)
        for variant, encoded in variants.items():
            model = base64.b64decode(encoded)
            if dump == variant:
                print(onnx.printer.to_text(onnx.load_from_string(model)))
            label = f"{family} {name} [{target}]"
            if label not in problems and (complaint := checker_complaint(model)):
                problems[label] = f"{label} {variant}: ONNX's checker: {complaint}"
    return list(problems.values())


def replay(families: list[str], flags: list[str], dump: str | None = None) -> list[str]:
    """Run the replay with `flags`, and return the problems. `dump` names the variant to print."""
    with tempfile.NamedTemporaryFile() as models:
        script = ROOT / "tests" / "operators" / "replay-command.js"
        command = ["node", script, "--family", ",".join(families), "--save", models.name, *flags]
        has_failed = subprocess.run(command, check=False).returncode != 0
        return ["The replay failed; see above."] * has_failed + _check_saved(models, dump)


def _check_dialect(families: list[str], dialect: str) -> list[str]:
    folder = os.environ.get("P2O_REPLAYED")
    if folder and (saved := Path(folder) / f"{dialect}.jsonl").exists():
        with saved.open("rb") as lines:
            return _check_saved(lines)
    return replay(families, ["--no-run", f"--target={dialect}"])


def check_all(families: list[str]) -> list[str]:
    """The checker on every case: on the files that `npm test` kept, or else on new ones."""
    with ProcessPoolExecutor(2) as pool:
        results = pool.map(functools.partial(_check_dialect, families), ["legacy", "pir"])
        return [problem for problems in results for problem in problems]
