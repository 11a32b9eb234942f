"""Times several files of one model in turn. As a program, it does so in OpenVINO on request."""

from __future__ import annotations

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

Row = dict[str, Any]
# Loads a file, and gives a function that runs it once.
Loader = Callable[[str], Callable[[], object]]

# Two runs of one file can differ by a quarter, so slow models need several too.
LIMITS = {"fewest": 3, "most": 200, "seconds": 0.7}


def timed(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    """With one thread, processor time is the latency, less what other processes take."""
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def race(load: Loader, paths: dict[str, str]) -> Row:
    runs, loads, failures = {}, {}, {}
    for name, path in paths.items():
        try:
            run, loads[name] = timed(load, path)
            run()
            runs[name] = run
        except Exception as error:
            failures[name] = " ".join(str(error).split())[:200]

    times: dict[str, list[float]] = {name: [] for name in runs}
    for count in range(LIMITS["most"] if runs else 0):
        if count >= LIMITS["fewest"] and min(map(sum, times.values())) > LIMITS["seconds"]:
            break
        for name, run in runs.items():
            times[name].append(timed(run)[1])
    usage = {name: {"load": loads[name], "run": statistics.median(times[name])} for name in runs}
    return {"usage": usage, "failures": failures}


def _serve_openvino() -> None:
    from runners import unpack

    # Importing openvino loads its own converter if it can, and that reports usage to its maker.
    sys.modules.update(dict.fromkeys(["openvino.tools.ovc", "openvino_telemetry"]))
    import openvino

    core = openvino.Core()
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}

    for request in map(json.loads, sys.stdin):
        feed = {name: unpack(tensor) for name, tensor in request["feed"].items()}

        def load(path: str, feed: dict[str, Any] = feed) -> Callable[[], object]:
            compiled = core.compile_model(path, "CPU", settings)
            read = {name for each in compiled.inputs for name in each.names}
            return lambda: compiled({name: array for name, array in feed.items() if name in read})

        print(json.dumps(race(load, request["paths"])), flush=True)


if __name__ == "__main__":
    _serve_openvino()
