"""Has Paddle export and run a case, and holds the converter to the result."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import environments
from line_server import LineServer
from recorder import isolation, saved_model
from recorder.export import record
from recorder.tensors import encode
from table import Case


@dataclass
class Verdict:
    outcome: str
    """One of matches, refused, wrong, ill-conditioned, aliased, and rejected (by Paddle)."""
    detail: str = ""
    operators: list[str] = field(default_factory=list)


class Judge:
    """Start it before forking, so that a crash of Paddle does not cost new servers."""

    def __init__(self) -> None:
        self.replay = LineServer("node", Path(__file__).with_name("judge.js"))
        self.checker = LineServer(environments.python("onnx"), "-m", "generated.checker")

    def __call__(self, case: Case, opset: int, nearby: Sequence[Any] = ()) -> Verdict:
        """`nearby` holds, for each run, lists of outputs that Paddle could as well have given."""
        try:
            recording = record(case)
        except Exception as error:  # whatever Paddle raises
            return Verdict("rejected", isolation.reason(error))
        as_users_save = recording.pop("eager", None)
        verdict = self._judge(recording, case, opset, nearby)
        if as_users_save and verdict.outcome == "matches":
            return self._judge(as_users_save, case, opset, nearby)
        return verdict

    def _judge(self, recording: Any, case: Case, opset: int, nearby: Sequence[Any]) -> Verdict:
        for run, others in zip(recording["runs"], nearby, strict=False):
            run["nearby"] = [list(map(encode, outputs)) for outputs in others]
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
