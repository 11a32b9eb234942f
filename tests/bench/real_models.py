"""The parts that measure a folder of real models. Each gives a row for a model."""

from __future__ import annotations

import json
import os
import statistics
import threading
import time
from collections import Counter
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
import onnxslim
from converters import OURS, P2O, Subject, our_command, peers_files
from models import reference
from stopwatch import interleaved, measure

EMPTY_NODE = "empty Node"
Row = dict[str, Any]

_LATENCY_SECONDS_PER_REPEAT = 0.2
# Two runs of one file can differ by a quarter, so slow models need several too.
_FEWEST_RUNS_PER_REPEAT = 7
_MOST_RUNS = 200
_LONGEST_RUN_SECONDS = 10
_TRIVIAL = '<ir_version: 8, opset_import: ["": 17]> g (float x) => (float y) { y = Relu(x) }'


def commands(subject: Subject, repeats: int, scratch: Path) -> Row:
    output = scratch / "model.onnx"
    files, failures = peers_files(subject)
    timed = {OURS: our_command(subject.files, output), EMPTY_NODE: ["node", os.devnull]}
    timed |= {peer.name: peer.command(subject.files, output) for peer in files}
    for path in subject.files:
        path.read_bytes()  # so that the first to run does not pay for the disk
    return {"usage": interleaved(timed, repeats, scratch), "failures": failures}


def _converted(subject: Subject, scratch: Path) -> Path:
    output = scratch / "model.onnx"
    measure(our_command(subject.files, output))
    return output


def _warm_up(session: onnxruntime.InferenceSession, inputs: dict[str, Any]) -> None:
    """Fails for a file whose loop does not end."""
    options = onnxruntime.RunOptions()
    timer = threading.Timer(_LONGEST_RUN_SECONDS, setattr, [options, "terminate", True])
    timer.start()
    try:
        session.run(None, inputs, options)
    except Exception as error:
        if options.terminate:
            raise TimeoutError(f"a run takes over {_LONGEST_RUN_SECONDS} s") from error
        raise
    finally:
        timer.cancel()


def _needs_more(times: list[float], fewest: int, seconds: float) -> bool:
    return len(times) < fewest or (sum(times) < seconds and len(times) < _MOST_RUNS)


def _latencies(paths: dict[str, Path], cache: Path, repeats: int) -> Row:
    """With one thread, processor time is the latency, less what other processes take."""
    feed = reference.load_run(cache, 0).feed
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # A process's first session also starts the runtime.
    onnxruntime.InferenceSession(onnx.parser.parse_model(_TRIVIAL).SerializeToString(), options)
    sessions, loads, failures = {}, {}, {}
    for name, path in paths.items():
        try:
            start = time.process_time()
            session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            loads[name] = time.process_time() - start
            inputs = {value.name: feed[value.name] for value in session.get_inputs()}
            _warm_up(session, inputs)
            sessions[name] = session, inputs
        except Exception as error:
            failures[name] = f"ONNX Runtime: {' '.join(str(error).split())[:200]}"

    runs: dict[str, list[float]] = {name: [] for name in sessions}
    budget = repeats * _LATENCY_SECONDS_PER_REPEAT
    fewest = repeats * _FEWEST_RUNS_PER_REPEAT
    while OURS in runs and _needs_more(runs[OURS], fewest, budget):
        for name, (session, inputs) in sessions.items():
            start = time.process_time()
            session.run(None, inputs)
            runs[name].append(time.process_time() - start)
    usage = {
        name: {"load": loads[name], "run": statistics.median(times)}
        for name, times in runs.items()
        if times
    }
    return {"usage": usage, "failures": failures}


def latency(subject: Subject, repeats: int, scratch: Path) -> Row:
    files, failures = peers_files(subject)
    if not files:
        return {"usage": {}, "failures": failures}
    paths = {OURS: _converted(subject, scratch)} | {peer.name: path for peer, path in files.items()}
    with ProcessPoolExecutor(1) as pool:
        try:
            row = pool.submit(_latencies, paths, subject.cache, repeats).result()
        except BrokenProcessPool:
            row = {"usage": {}, "failures": dict.fromkeys(paths, "ONNX Runtime crashed")}
    row["failures"] |= failures
    return row


def _node_types(graph: onnx.GraphProto) -> Counter[str]:
    """Constant nodes are left out, since they are initializers by another name."""
    types = Counter(node.op_type for node in graph.node if node.op_type != "Constant")
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                types += _node_types(attribute.g)
    return types


def _count_nodes(path: Path) -> Row:
    model = onnx.load(path)
    written = _node_types(model.graph)
    try:
        return {"written": written, "slimmed": _node_types(onnxslim.slim(model).graph)}
    except Exception:
        return {"written": written, "slimmed": None}


def nodes(subject: Subject, _repeats: int, scratch: Path) -> Row:
    files, failures = peers_files(subject)
    files.pop(P2O, None)
    counts = {OURS: _count_nodes(_converted(subject, scratch))}
    for peer, path in files.items():
        cached = path.with_name(f"nodes-onnxslim-{onnxslim.__version__}.json")
        if not cached.exists():
            cached.write_text(json.dumps(_count_nodes(path)))
        counts[peer.name] = json.loads(cached.read_text())
    return {"counts": counts, "failures": failures}
