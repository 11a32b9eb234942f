"""Convert models for each target, and compare them with Paddle's numbers in its runtime."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

import environments


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, nargs="?", help="models, at any depth")
    add("--serve", metavar="TARGET", help="only be that target's runner, for tests/targets")
    add("--only", default="", metavar="PATTERN", help="just these models")
    add("--targets", nargs="+", metavar="NAME", help="default: all that have a driver")
    add("--keep", type=Path, metavar="FOLDER", help="runs only files with no answer kept there")
    parser.set_defaults(no_exports=True, whole_loops=False)
    return parser.parse_args()


def main() -> int:
    options = _options()
    environments.enter("onnx")
    from models import collection
    from runners import drivers, table

    if options.serve:
        command = drivers.command_for(options.serve)
        os.execvp(command[0], command)
    sys.stdout.reconfigure(line_buffering=True)
    models = [model for model in collection.gather(options) if not model.must_be_refused]
    collection.ask_paddle(models, fresh=False)
    targets = options.targets or drivers.names()
    return int(not table.compare_all(models, targets, options.keep))


if __name__ == "__main__":
    sys.exit(main())
