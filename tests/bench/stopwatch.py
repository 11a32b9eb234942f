"""Times whole processes.

Linux counts a parent's memory towards the peak of a child that it starts, so the children are
started by this file, run as a small process of its own.
"""

from __future__ import annotations

import functools
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

Command = list[Any]
Usage = dict[str, float]

_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
# A slow command is run fewer times: after this allowance is spent, it is not started again.
_SECONDS_PER_REPEAT = 1.5


class CommandError(Exception):
    """A command failed. The message gives its signal, or the last line that it printed."""


def _run(command: list[str]) -> dict[str, Any]:
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode < 0:
            return {"error": f"it dies of {signal.Signals(-child.returncode).name}"}
        if child.returncode:
            log.seek(0)
            last_line = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            return {"error": f"exit code {child.returncode}: {last_line[:200]}"}
    return {"seconds": seconds, "bytes": usage.ru_maxrss * _MAXRSS_UNIT}


@functools.cache
def _starter() -> subprocess.Popen[str]:
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, "-S", __file__], stdin=pipe, stdout=pipe, text=True)


def measure(command: Command) -> Usage:
    """The wall time in `seconds`, and the peak resident memory in `bytes`."""
    starter = _starter()
    print(json.dumps(list(map(str, command))), file=starter.stdin, flush=True)
    usage = json.loads(starter.stdout.readline())
    if "error" in usage:
        raise CommandError(usage["error"])
    return usage


def interleaved(commands: dict[str, Command], repeats: int, outputs: Path) -> dict[str, Usage]:
    """Median and fastest time, and highest peak. Each run finds the folder `outputs` empty."""
    runs: dict[str, list[Usage]] = {name: [] for name in commands}
    for _ in range(repeats):
        for name, command in commands.items():
            if sum(usage["seconds"] for usage in runs[name]) > _SECONDS_PER_REPEAT * repeats:
                continue
            runs[name].append(measure(command))
            for path in outputs.iterdir():
                path.unlink()
    return {
        name: {
            "seconds": statistics.median(usage["seconds"] for usage in usages),
            "fastest": min(usage["seconds"] for usage in usages),
            "bytes": max(usage["bytes"] for usage in usages),
        }
        for name, usages in runs.items()
    }


if __name__ == "__main__":
    # An installed Python package has its bytecode, which here a peer's first run writes.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Where this is set, Node parses certificates before it runs anything.
    os.environ.pop("NODE_EXTRA_CA_CERTS", None)
    for line in sys.stdin:
        print(json.dumps(_run(json.loads(line))), flush=True)
