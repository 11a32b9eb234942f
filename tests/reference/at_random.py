"""Compare the converter with Paddle on random programs, or on a call of each public function."""

from __future__ import annotations

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor

import environments

_DIALECTS = ["legacy", "pir"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--count", type=int, default=100, help="programs for each target (default: %(default)s)")
    add("--seed", type=int, default=0, help="the number of the first program")
    add("--target", choices=environments.TARGETS, help="default: legacy and pir; pir for --api")
    add("--api", nargs="*", metavar="NAME", help="sweep the public names, or only these")
    options = parser.parse_args()

    is_sweep = options.api is not None
    targets = [options.target] if options.target else ["pir"] if is_sweep else _DIALECTS
    command = (
        ["generated.sweep", *options.api]
        if is_sweep
        else ["generated.programs", options.seed, options.count]
    )
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda target: environments.run_in_paddle(target, *command), targets))
    for target, run in zip(targets, runs, strict=True):
        print(f"== {target}\n{run.stdout}")
    return int(any(run.returncode for run in runs))


if __name__ == "__main__":
    sys.exit(main())
