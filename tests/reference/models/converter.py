"""Runs the p2o-wasm command, and ONNX Runtime on what it writes."""

from __future__ import annotations

import json
import subprocess
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from environments import ROOT
from recorder.onnx_checks import checker_complaint

from models.discovery import Model
from models.reference import Reference, Run

Report = dict[str, Any]


class MismatchError(Exception):
    """The converter did not do what it should."""


class RefusedError(MismatchError):
    def __init__(self, report: Report) -> None:
        self.errors = [item for item in report["diagnostics"] if item["severity"] == "error"]
        super().__init__(describe(self.errors))

    def is_only(self, code: str) -> bool:
        return all(error["code"] == code for error in self.errors)


def describe(diagnostics: list[dict[str, Any]]) -> str:
    return "; ".join(f"[{item['code']}] {item['message']}" for item in diagnostics)


def files_of(model: Model, found: Reference) -> list[Path]:
    """The program and, if there is one, the weights file, as the command takes them."""
    program = model.cache / found.program if found.program else model.program
    weights = model.cache / found.weights if found.weights else model.combined_weights
    return [program, weights] if weights else [program]


def flags_of(variant: str, first: Run) -> list[str]:
    if variant == "static":
        shapes = {name: ",".join(map(str, a.shape)) for name, a in first.feed.items() if a.ndim}
        return [f"--input-shape={name}={shape}" for name, shape in shapes.items()]
    named = {"plain": "--no-optimize", "fp16": "--fp16", "float": "--dequantize"}
    return [named.get(variant, f"--opset={variant}")]


def command(*arguments: object) -> Report:
    words = ["node", ROOT / "dist" / "cli.cjs", *arguments, "--json", "--quiet"]
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    if not done.stdout.startswith("{"):
        raise MismatchError(f"exit code {done.returncode}: {' '.join(done.stderr.split())[:400]}")
    report = json.loads(done.stdout)
    if done.returncode:
        raise RefusedError(report)
    return report


def convert(files: list[Path], output: Path, flags: list[str]) -> Report:
    """Convert, and require a file that passes the full checker, with no argument left unread."""
    report = command(*files, "--output", output, *flags)
    if unread := [item for item in report["diagnostics"] if item["code"] == "unread-argument"]:
        raise MismatchError(describe(unread))
    if complaint := checker_complaint(output):
        raise MismatchError(f"ONNX's checker: {complaint}")
    return report


def _run_here(path: Path, feeds: list[dict[str, np.ndarray]]) -> list[list[np.ndarray]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        names = [value.name for value in session.get_inputs()]
        return [session.run(None, {name: feed[name] for name in names}) for feed in feeds]
    except Exception as error:
        raise MismatchError(f"ONNX Runtime: {' '.join(str(error).split())[:400]}") from error


def run_onnx(path: Path, feeds: list[dict[str, np.ndarray]]) -> list[list[np.ndarray]]:
    """Runs in a process of its own, so that a crash fails only this file."""
    with ProcessPoolExecutor(1) as pool:
        try:
            return pool.submit(_run_here, path, feeds).result()
        except BrokenProcessPool as error:
            raise MismatchError("ONNX Runtime crashed") from error
