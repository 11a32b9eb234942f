"""Keeps other people's code off the network, and within a time and a size."""

from __future__ import annotations

import gc
import importlib.abc
import importlib.machinery
import json
import os
import resource
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

from recorder import isolation

_MOST_BYTES = 10 << 30


def _forbid_network() -> None:
    """A config that still names pretrained weights fails here, before it looks for their host."""

    def check(event: str, _: object) -> None:
        if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
            raise RuntimeError("the zoo downloads nothing")

    sys.addaudithook(check)


def mock_packages(names: list[str]) -> None:
    class Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
        def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
            if any(f"{name}.".startswith(f"{mocked}.") for mocked in names):
                return importlib.machinery.ModuleSpec(name, self, is_package=True)
            return None

        def exec_module(self, module: Any) -> None:
            def attribute(name: str) -> MagicMock:
                if name.startswith("__"):
                    raise AttributeError(name)
                return MagicMock()

            module.__version__ = "99.0"
            module.__getattr__ = attribute

    sys.meta_path.insert(0, Finder())


def questions() -> Iterator[tuple[Any, Callable[[Any], None]]]:
    """Serves a LineServer. Whatever else is printed from here on goes to the standard error."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    isolation.set_up()
    _forbid_network()

    def answer(value: Any) -> None:
        print(json.dumps(value), file=answers, flush=True)

    return ((json.loads(line), answer) for line in sys.stdin)


def attempt(work: Callable[[], None], log: Path, seconds: int) -> str | None:
    """Works in a fork, with `seconds` of processor time. Returns why it failed, if it did."""
    failure = log.with_name("failure.txt")
    failure.unlink(missing_ok=True)

    def limited() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGXCPU, signal.SIG_DFL)
        with log.open("a") as file:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(file.fileno(), stream.fileno())
        try:
            work()
        except Exception as error:
            traceback.print_exc(limit=100)
            failure.write_text(isolation.reason(error))

    # Otherwise each collection in the fork walks, and so copies, all that was imported.
    gc.freeze()
    crash = isolation.in_child(limited)
    if crash and "SIGXCPU" in crash:
        return f"it takes over {seconds} s"
    return crash or (failure.read_text() if failure.exists() else None)
