"""onnxslim, which only the benchmark's environment has."""

from __future__ import annotations

from pathlib import Path

import environments
import onnx
import onnxslim


def slimmed(path: Path) -> Path | None:
    """What onnxslim makes of a peer's file, if anything. It is cached, and so is a failure."""
    output = path.with_name(f"onnxslim-{onnxslim.__version__}.onnx")
    if not output.exists():
        try:
            data = onnxslim.slim(onnx.load(path)).SerializeToString()
        except Exception:
            data = b""
        environments.write_whole(output, data)
    return output if output.stat().st_size else None
