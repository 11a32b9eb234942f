"""Keeps Paddle's failures from ending a whole run."""

from __future__ import annotations

import os
import re
import signal
import sys
import traceback
from collections.abc import Callable

import paddle


def set_up() -> None:
    """Let signals end a process plainly, so that its parent can tell a crash from an interrupt."""
    paddle.disable_signal_handler()
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def reason(error: Exception) -> str:
    """Paddle's message without its stack traces."""
    text = str(error).split("Error Message Summary:")[-1]
    text = re.sub(r'File ".*\n.*\n|\(at \S+\)|-{5,}', "", text)
    return f"{type(error).__name__}: {' '.join(text.split())[-600:]}"


def in_child(work: Callable[[], None]) -> str | None:
    """Work in a fork, which need not import Paddle again. Returns how it crashed, if it did."""
    child = os.fork()
    if child == 0:
        try:
            work()
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status in (-signal.SIGINT, -signal.SIGTERM):
        sys.exit("Interrupted.")
    cause = signal.Signals(-status).name if status < 0 else f"exit code {status}"
    return f"Paddle crashed or never finished ({cause})" if status else None
