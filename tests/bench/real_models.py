"""The parts that measure the conversion of real models. Each gives a row for a model."""

from __future__ import annotations

import json
import os
from collections import Counter
from pathlib import Path
from typing import Any

import onnx
import onnxslim
from converters import OURS, P2O, Subject, our_command, our_file, peers_files
from stopwatch import interleaved

EMPTY_NODE = "empty Node"
Row = dict[str, Any]


def commands(subject: Subject, repeats: int, scratch: Path) -> Row:
    output = scratch / "model.onnx"
    files, failures = peers_files(subject)
    timed = {OURS: our_command(subject.files, output), EMPTY_NODE: ["node", os.devnull]}
    timed |= {peer.name: peer.command(subject.files, output) for peer in files}
    for path in subject.files:
        path.read_bytes()  # so that the first to run does not pay for the disk
    return {"usage": interleaved(timed, repeats, scratch), "failures": failures}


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
    counts = {OURS: _count_nodes(our_file(subject, scratch))}
    for peer, path in files.items():
        cached = path.with_name(f"nodes-onnxslim-{onnxslim.__version__}.json")
        if not cached.exists():
            cached.write_text(json.dumps(_count_nodes(path)))
        counts[peer.name] = json.loads(cached.read_text())
    return {"counts": counts, "failures": failures}
