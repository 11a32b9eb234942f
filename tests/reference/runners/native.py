"""The runner for the runtimes that have a driver: `python -m runners.native TARGET`."""

from __future__ import annotations

import json
import sys

import numpy as np

from runners import ANSWER, drivers, pack, unpack


def main() -> None:
    version, run = drivers.by_target()[sys.argv[1]].load()
    for request in map(json.loads, sys.stdin):
        dtypes = request["outputs"]
        results = []
        try:
            for feed in request["feeds"]:
                arrays = {name: unpack(tensor) for name, tensor in feed.items()}
                outputs = zip(
                    run(request["model"], arrays, [*dtypes]), dtypes.values(), strict=True
                )
                # Some runtimes hold all integers as int32, or as floats.
                results.append([pack(np.asarray(array).astype(dtype)) for array, dtype in outputs])
            answer = {"results": results}
        except Exception as error:
            answer = {"error": str(error)}
        print(f"\n{ANSWER}{json.dumps({'version': version, **answer})}", flush=True)


if __name__ == "__main__":
    main()
