"""Has Paddle export and run a case, and holds the converter to the result."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import environments
from recorder import isolation, saved_model
from recorder.export import record
from table import Case


@dataclass
class Verdict:
    outcome: str
    """One of matches, refused, wrong, ill-conditioned, and rejected (by Paddle)."""
    detail: str = ""
    operators: list[str] = field(default_factory=list)


class _Server:
    """A process that answers a line of JSON with a line of JSON."""

    def __init__(self, *command: str | Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def ask(self, question: Any) -> Any:
        print(json.dumps(question), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


class Judge:
    """Start it before forking, so that a crash of Paddle does not cost new servers."""

    def __init__(self) -> None:
        self.replay = _Server("node", Path(__file__).with_name("judge.js"))
        self.checker = _Server(environments.python("onnx"), "-m", "generated.checker")

    def __call__(self, case: Case, opset: int) -> Verdict:
        try:
            recording = record(case)
        except Exception as error:  # whatever Paddle raises
            return Verdict("rejected", isolation.reason(error))
        settings = {"opset": opset, "isPir": saved_model.IS_PIR, "expect": case.expect}
        answer = self.replay.ask(recording | settings)
        if complaint := self.checker.ask(answer.pop("models", [])):
            return Verdict("wrong", f"ONNX's checker: {complaint}")
        return Verdict(**answer)


def _log_each(names: Sequence[str], attempt: Callable[[str], Verdict], log: IO[str]) -> None:
    for name in names:
        print(json.dumps(vars(attempt(name))), file=log, flush=True)


def try_each(names: Sequence[str], attempt: Callable[[str], Verdict]) -> dict[str, Verdict]:
    """Work in a child process, and go on in a new one whenever a name brings Paddle down."""
    verdicts: list[Verdict] = []
    while len(verdicts) < len(names):
        with TemporaryFile("w+") as log:
            crash = isolation.in_child(partial(_log_each, names[len(verdicts) :], attempt, log))
            log.seek(0)
            verdicts += [Verdict(**json.loads(line)) for line in log]
        if crash:
            # An exit code, unlike a signal, is a fault of these scripts or of their servers.
            verdicts.append(Verdict("wrong" if "exit code" in crash else "rejected", crash))
    return dict(zip(names, verdicts, strict=True))
