"""Compare converted models with Paddle's numbers in onnxruntime-web, OpenVINO and OpenCV DNN."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import environments

RUNTIMES = ["web", "openvino", "opencv-4", "opencv-5"]


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="models, at any depth")
    add("--only", default="", metavar="PATTERN", help="just these models")
    add("--runtimes", nargs="+", choices=RUNTIMES, default=RUNTIMES, help="default: all")
    add("--opset", type=int, help="default: the converter's")
    parser.set_defaults(no_exports=True, whole_loops=False)
    return parser.parse_args()


def main() -> int:
    options = _options()
    environments.enter("onnx")
    from models import collection
    from runners import table

    sys.stdout.reconfigure(line_buffering=True)
    models = [model for model in collection.gather(options) if not model.must_be_refused]
    collection.ask_paddle(models, fresh=False)
    flags = [f"--opset={options.opset}"] if options.opset else []
    return int(not table.compare(models, options.runtimes, flags))


if __name__ == "__main__":
    sys.exit(main())
