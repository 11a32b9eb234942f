"""Runs a prepared model in Paddle: `python -m models.run_once MODEL FOLDER WANTED`.

WANTED is `outputs`, `intermediates`, or the names of values with commas between them.
The folder holds feed.npz. It receives results.npz, and labels.json with each result's name and
operator.
"""

import json
import sys
from pathlib import Path

import numpy as np

import paddle
from models import prepare, reference
from models.discovery import Model


def main(model: Model, folder: Path, wanted: str) -> None:
    paddle.enable_static()
    found = reference.load(model.cache)
    program = prepare.open_program(model, found)
    prepare.load_weights(model, found, program)
    values = [] if wanted == "outputs" else program.intermediates()
    if wanted != "intermediates":
        values = [value for value in values if value[0] in wanted.split(",")]
    results = program.run(dict(np.load(folder / "feed.npz")), [fetch for _, _, fetch in values])
    np.savez(folder / "results.npz", *results)
    (folder / "labels.json").write_text(json.dumps([value[:2] for value in values]))


if __name__ == "__main__":
    main(Model.from_argument(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
