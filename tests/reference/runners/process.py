"""Keeps a runner alive from model to model, and replaces it after a failure."""

from __future__ import annotations

import contextlib
import hashlib
import json
import subprocess
import threading
from pathlib import Path

import numpy as np
from models.converter import MismatchError

from runners import ANSWER, pack, unpack

_PATIENCE_SECONDS = 1800


class Runner:
    def __init__(self, command: list[str], kept: Path | None = None) -> None:
        """`kept` is a folder of this runtime's earlier answers, by the file and the inputs."""
        self.version = "not run"
        self.remark = ""
        self._command = command
        self._kept = kept
        self._process: subprocess.Popen[str] | None = None

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def _ask(self, request: object) -> str:
        process = self._process = self._process or subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        watchdog = threading.Timer(_PATIENCE_SECONDS, process.kill)
        watchdog.start()
        printed = ""
        try:
            with contextlib.suppress(BrokenPipeError):
                print(json.dumps(request), file=process.stdin, flush=True)
            for line in process.stdout:
                if line.startswith(ANSWER):
                    return line.removeprefix(ANSWER)
                printed += line
        finally:
            watchdog.cancel()
        return json.dumps({"error": f"ended with status {process.wait()}: {printed[-300:]}"})

    def run(
        self, model: Path, feeds: list[dict[str, np.ndarray]], outputs: dict[str, str]
    ) -> list[list[np.ndarray]]:
        packed = [{name: pack(array) for name, array in feed.items()} for feed in feeds]
        digest = hashlib.sha1(model.read_bytes() + json.dumps(packed).encode()).hexdigest()
        earlier = self._kept / digest if self._kept else None
        request = {"model": str(model), "feeds": packed, "outputs": outputs}
        text = earlier.read_text() if earlier and earlier.exists() else self._ask(request)
        answer = json.loads(text)
        self.version = answer.get("version", self.version)
        self.remark = answer.get("remark", "")
        if "error" in answer:
            self.close()
            raise MismatchError(" ".join(answer["error"].split()))
        if earlier:
            earlier.parent.mkdir(parents=True, exist_ok=True)
            earlier.write_text(text)
        return [list(map(unpack, results)) for results in answer["results"]]
