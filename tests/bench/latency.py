"""The parts that time a real model's files in a runtime. Each gives a row for a model."""

from __future__ import annotations

import functools
import json
import statistics
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path

import environments
import onnx
import onnxruntime
from converters import OURS, P2O, Subject, our_file, peers_files
from models import description, reference
from race import LIMITS, Loader, Row, race, timed
from runners import pack
from runners.drivers import openvino as openvino_driver
from slimming import slimmed

DEQUANTIZED = "--dequantize"
NAMED = "--target onnxruntime"

_HERE = Path(__file__).resolve().parent
_LONGEST_RUN_SECONDS = 10
_MOST_SESSIONS, _SECONDS_FOR_SESSIONS = 7, 8
# The other runtimes would take minutes over models that are slower than this in ONNX Runtime.
_LONGEST_ELSEWHERE_SECONDS = 0.1
_TRIVIAL = '<ir_version: 8, opset_import: ["": 17]> g (float x) => (float y) { y = Relu(x) }'


def _loader(cache: Path, longest: float) -> Loader:
    feed = reference.load_run(cache, 0).feed
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # A process's first session also starts the runtime.
    onnxruntime.InferenceSession(onnx.parser.parse_model(_TRIVIAL).SerializeToString(), options)

    def load(path: str) -> Callable[[], object]:
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        inputs = {value.name: feed[value.name] for value in session.get_inputs()}
        watch = onnxruntime.RunOptions()
        timer = threading.Timer(longest, setattr, [watch, "terminate", True])

        def run() -> None:
            """The first run fails if it takes too long, as a loop that does not end would."""
            if not timer.finished.is_set():
                timer.start()
            try:
                session.run(None, inputs, watch)
            except Exception as error:
                if watch.terminate:
                    raise TimeoutError(f"a run takes over {longest} s") from error
                raise
            finally:
                timer.cancel()

        return run

    return load


def _race_here(paths: dict[str, str], cache: Path) -> Row:
    """Where a session's memory lies moves its latency by some percent, so quick models get more."""
    load, start = _loader(cache, _LONGEST_RUN_SECONDS), time.process_time()
    rows = [race(load, paths)]
    while len(rows) < _MOST_SESSIONS and time.process_time() - start < _SECONDS_FOR_SESSIONS:
        rows.append(race(load, {name: paths[name] for name in rows[0]["usage"]}))
    for name, usage in rows[0]["usage"].items():
        usage["run"] = statistics.median(row["usage"][name]["run"] for row in rows)
    return rows[0]


def _is_light(path: str, subject: Subject) -> bool:
    try:
        run = _loader(subject.cache, _LONGEST_RUN_SECONDS / 10)(path)
        run()
    except TimeoutError:
        return False
    return timed(run)[1] < _LONGEST_ELSEWHERE_SECONDS


def _in_onnxruntime(paths: dict[str, str], subject: Subject) -> Row:
    with ProcessPoolExecutor(1) as pool:
        try:
            return pool.submit(_race_here, paths, subject.cache).result()
        except BrokenProcessPool:
            return {"usage": {}, "failures": dict.fromkeys(paths, "ONNX Runtime crashed")}


def _peers_paths(subject: Subject) -> tuple[dict[str, str], dict[str, str]]:
    files, failures = peers_files(subject)
    files.pop(P2O, None)
    paths = {peer.name: str(path) for peer, path in files.items()}
    for peer, path in files.items():
        if slim := slimmed(path):
            paths[f"{peer.name}, onnxslim"] = str(slim)
    return paths, failures


def _is_quantized(subject: Subject) -> bool:
    return description.is_quantized(reference.load(subject.cache).operators)


def latency(subject: Subject, _repeats: int, scratch: Path) -> Row:
    paths, failures = _peers_paths(subject)
    if not paths and not _is_quantized(subject):
        return {"usage": {}, "failures": failures}
    ours = {OURS: our_file(subject, scratch), NAMED: our_file(subject, scratch, *NAMED.split())}
    if ours[NAMED].read_bytes() == ours[OURS].read_bytes():
        del ours[NAMED]
    if _is_quantized(subject):
        ours[DEQUANTIZED] = our_file(subject, scratch, DEQUANTIZED)
    row = _in_onnxruntime({name: str(path) for name, path in ours.items()} | paths, subject)
    row["failures"] |= failures
    return row


@functools.cache
def _server(*command: object) -> subprocess.Popen[str]:
    pipe = subprocess.PIPE
    return subprocess.Popen(list(map(str, command)), stdin=pipe, stdout=pipe, text=True)


def _elsewhere(command: list[object], subject: Subject, scratch: Path, *flags: str) -> Row:
    paths, _ = _peers_paths(subject)
    is_quantized = _is_quantized(subject)
    if not paths and not is_quantized:
        return {"usage": {}, "failures": {}}
    ours = {OURS: str(our_file(subject, scratch, *flags))}
    if is_quantized and not flags:
        ours[DEQUANTIZED] = str(our_file(subject, scratch, DEQUANTIZED))
    elif not _is_light(ours[OURS], subject):
        return {"usage": {}, "failures": {}}
    feed = {name: pack(array) for name, array in reference.load_run(subject.cache, 0).feed.items()}
    server = _server(*command)
    request = {"paths": ours | paths, "feed": feed, "limits": LIMITS}
    print(json.dumps(request), file=server.stdin, flush=True)
    if answer := server.stdout.readline():
        return json.loads(answer)
    _server.cache_clear()
    return {"usage": {}, "failures": {"a file": "the runtime crashed"}}


def web(subject: Subject, _repeats: int, scratch: Path) -> Row:
    return _elsewhere(["node", _HERE / "race-web.js"], subject, scratch)


def openvino(subject: Subject, _repeats: int, scratch: Path) -> Row:
    python = environments.python("openvino", openvino_driver.TARGETS["openvino"])
    return _elsewhere([python, _HERE / "race.py"], subject, scratch, "--target", "openvino")
