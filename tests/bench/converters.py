"""Our command and its peers, and the files that they make of real models."""

from __future__ import annotations

import functools
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import environments
from environments import CACHE, ROOT, digest
from models import collection, discovery, reference
from models.converter import files_of
from recorder.cache import is_selected
from stopwatch import Command, CommandError, measure

OURS = "p2o-wasm"
OPSET = 17


@dataclass(frozen=True)
class Subject:
    """A real model, with the weights and inputs of the reference run."""

    name: str
    is_pir: bool
    files: list[Path]
    cache: Path


def subjects(folder: Path, only: str) -> list[Subject]:
    models = [
        model
        for model in discovery.find(folder)
        if is_selected(model.name, only) and not model.must_be_refused
    ]
    collection.ask_paddle(models, fresh=False)
    return [
        Subject(model.name, model.is_pir, files_of(model, found), model.cache)
        for model in models
        if (found := reference.load(model.cache)) and found.run_count
    ]


def our_command(files: list[Path], output: Path, *flags: str) -> Command:
    return ["node", ROOT / "dist" / "cli.cjs", *files, "--output", output, *flags]


def our_file(subject: Subject, scratch: Path, *flags: str) -> Path:
    output = scratch / f"model{''.join(flags)}.onnx"
    measure(our_command(subject.files, output, *flags))
    return output


def _paddle2onnx(programs: Path, files: list[Path], output: Path) -> Command:
    weights = ["--params_filename", files[1]] if files[1:] else []
    model = ["--model_dir", files[0].parent, "--model_filename", files[0].name, *weights]
    return [programs / "paddle2onnx", *model, "--save_file", output, "--opset_version", OPSET]


def _p2o(programs: Path, files: list[Path], output: Path) -> Command:
    weights = files[1] if files[1:] else os.devnull
    return [programs / "p2o", files[0], weights, output, "--opset", OPSET]


@dataclass(frozen=True)
class Peer:
    name: str
    reads_pir: bool
    environment: str
    packages: tuple[str, ...]
    words: Callable[[Path, list[Path], Path], Command]

    @functools.cached_property
    def _programs(self) -> Path | None:
        try:
            return Path(environments.python(self.environment, list(self.packages))).parent
        except subprocess.CalledProcessError:
            return None

    def command(self, files: list[Path], output: Path) -> Command:
        if not self._programs:
            raise CommandError("it does not install")
        return self.words(self._programs, files, output)

    def converted(self, subject: Subject) -> Path:
        """The peer's file of a model. It is cached, and so is a failure to make it."""
        folder = CACHE / "peers" / digest(*self.packages)[:8] / subject.cache.name
        output, outcome = folder / "model.onnx", folder / "outcome.txt"
        command = self.command(subject.files, output)
        if not outcome.exists():
            folder.mkdir(parents=True, exist_ok=True)
            try:
                measure(command)
                outcome.write_text("" if output.exists() else "it writes no file")
            except CommandError as error:
                outcome.write_text(str(error))
        if failure := outcome.read_text():
            raise CommandError(failure)
        return output


PADDLE2ONNX_1 = Peer(
    "paddle2onnx 1.3.1",
    reads_pir=False,
    environment="paddle2onnx-1",
    packages=(
        *("paddle2onnx==1.3.1", "paddlepaddle==2.6.2", "setuptools==65.5.0", "numpy==2.4.6"),
        *("protobuf==7.37.1", "packaging==26.4", "six==1.17.0"),
    ),
    words=_paddle2onnx,
)
PADDLE2ONNX_2 = Peer(
    "paddle2onnx 2.1.0",
    reads_pir=True,
    environment="paddle2onnx-2",
    packages=(
        *("paddle2onnx==2.1.0", "paddlepaddle==3.2.2", "setuptools==65.5.0", "packaging==26.4"),
        # It would install these by itself during its first conversion.
        *("onnx_graphsurgeon==0.6.1", "onnxruntime==1.32.0", "sympy==1.14.0"),
    ),
    words=_paddle2onnx,
)
P2O = Peer("p2o 0.1.2", reads_pir=True, environment="p2o", packages=("p2o==0.1.2",), words=_p2o)
PEERS = [PADDLE2ONNX_1, PADDLE2ONNX_2, P2O]


def peers_files(subject: Subject) -> tuple[dict[Peer, Path], dict[str, str]]:
    """The files of the peers for the model's dialect, and why the rest of them made none."""
    files, failures = {}, {}
    for peer in PEERS:
        if peer.reads_pir == subject.is_pir:
            try:
                files[peer] = peer.converted(subject)
            except CommandError as error:
                failures[peer.name] = str(error)
    return files, failures
