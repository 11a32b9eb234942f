"""Reading, cleaning and running a saved inference model, in whichever dialect Paddle is set to."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from paddle.base.proto import framework_pb2

import paddle
from recorder.raw_operator import GIVEN_ATTRIBUTES

_PIR_FLAG = "FLAGS_enable_pir_api"
IS_PIR = bool(paddle.base.framework.get_flags(_PIR_FLAG)[_PIR_FLAG])
PROGRAM_SUFFIX = ".json" if IS_PIR else ".pdmodel"

Edit = Callable[[Any], None] | None


def _clean_legacy(data: bytes, edit: Edit) -> bytes:
    program = framework_pb2.ProgramDesc.FromString(data)
    program.ClearField("op_version_map")
    for op in (op for block in program.blocks for op in block.ops):
        names = {attribute.name: attribute for attribute in op.attrs}
        keep = names[GIVEN_ATTRIBUTES].s.split() if GIVEN_ATTRIBUTES in names else names
        kept = [names[name] for name in sorted(keep) if name != "op_callstack"]
        del op.attrs[:]
        op.attrs.extend(kept)
    if edit:
        edit(program)
    return program.SerializeToString()


def _clean_pir(data: bytes, edit: Edit) -> bytes:
    def without_history(node: dict[str, Any]) -> dict[str, Any]:
        if "I" in node and "A" in node:
            node["A"] = [item for item in node["A"] if item["N"] != "op_callstack"]
        if node.get("N") == "backward_function_id":  # counts all that the process has made
            node["AT"]["D"] = 0
        return node

    program = json.loads(data, object_hook=without_history)
    if edit:
        edit(program)
    return json.dumps(program, separators=(",", ":")).encode()


def clean(prefix: Path, edit: Edit = None) -> bytes:
    """Rewrite a saved program without this machine's paths, and return its bytes."""
    path = prefix.with_suffix(PROGRAM_SUFFIX)
    data = (_clean_pir if IS_PIR else _clean_legacy)(path.read_bytes(), edit)
    path.write_bytes(data)
    return data


def executor() -> Any:
    return paddle.static.Executor(paddle.CPUPlace())


def with_lod(array: np.ndarray, lengths: Any) -> Any:
    """A feed of sequences. `lengths` is True for one sequence, or a list of lengths per level."""
    if not lengths:
        return array
    lengths = [[len(array)]] if lengths is True else [list(level) for level in lengths]
    return paddle.base.create_lod_tensor(array, lengths, paddle.CPUPlace())


def run(prefix: Path, feeds: list[dict[str, Any]]) -> list[list[np.ndarray]]:
    """The saved files' outputs for each feed. Each run reloads them, as some write to weights."""
    results = []
    for feed in feeds:
        with paddle.static.scope_guard(paddle.static.Scope()):
            runner = executor()
            program, _, fetches = paddle.static.load_inference_model(str(prefix), runner)
            outputs = runner.run(program, feed=feed, fetch_list=fetches, return_numpy=False)
            results.append([np.array(output) for output in outputs])
    return results
