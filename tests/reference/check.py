"""Record operator cases with Paddle, replay them through the converter, and run ONNX's checker."""

import argparse
import sys

import environments


def main() -> int:
    environments.enter("onnx")
    from recorder import cache, onnx_checks, recordings  # needs the environment

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=[*cache.families(), "all"])
    parser.add_argument("pattern", nargs="?", default="", help="part of a name; * and a,b work")
    parser.add_argument("--record-only", action="store_true", help="do not use the converter")
    parser.add_argument("--replay-only", action="store_true", help="do not use Paddle")
    parser.add_argument("--target", default="", help="replay only this: legacy or pir")
    parser.add_argument(
        "--dump",
        nargs="?",
        const="17",
        metavar="OPSET",
        help="print the program, the data and the ONNX graph at an opset, or 'unoptimized'",
    )
    options = parser.parse_args()

    families = cache.families() if options.family == "all" else [options.family]
    problems = [] if options.replay_only else recordings.record(families, options.pattern)
    if not options.replay_only:
        recordings.record_edges(families)
    if not options.record_only:
        sys.stdout.flush()
        flags = [f"--pattern={options.pattern}", f"--target={options.target}"]
        dump = f"opset {options.dump}" if str(options.dump).isdigit() else options.dump
        problems += onnx_checks.replay(families, flags, dump)
    for problem in problems:
        print(problem)
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
