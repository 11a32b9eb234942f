"""Export the toolkits' models, and compare their conversions with Paddle."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parent.parent / name) for name in ("reference", "bench")]

import environments

_TARGETS = {"3": "pir", "2.6": "legacy"}


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--checkouts", type=Path, metavar="FOLDER", help="holds PaddleDetection and the like")
    add("--only", default="", metavar="PATTERN", help="just these, as in 'PaddleOCR/*det,yolo'")
    add("--slice", action="store_true", help="just CI's models, each of which must match")
    add("--paddle", choices=_TARGETS, help="default: the newest that a toolkit runs on")
    add("--peer", action="store_true", help="give each export to Paddle2ONNX 2.1 too")
    add("--seconds", type=int, default=90, help="for each step of a model; default: %(default)s")
    add("--retry", action="store_true", help="export again what gave no reference")
    add("--fresh", action="store_true", help="export everything again")
    add("--keep", action="store_true", help="keep the matches of earlier builds of the converter")
    add("--write-page", action="store_true", help="run nothing, and rewrite docs/models.md")
    options = parser.parse_args()
    options.target = _TARGETS.get(options.paddle)
    return options


def main() -> int:
    environments.enter("onnx")
    import page
    import survey
    from toolkit import toolkits

    options = _options()
    sys.stdout.reconfigure(line_buffering=True)
    if options.write_page:
        page.write(list(toolkits().values()))
        return 0
    problems = survey.run(list(toolkits().values()), options)
    print(*problems, sep="\n")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
