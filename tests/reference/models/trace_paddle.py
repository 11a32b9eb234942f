"""Saves a model's intermediate values: `python -m models.trace_paddle MODEL FOLDER`."""

import json
import sys
from pathlib import Path

import numpy as np

import paddle
from models import prepare, reference
from models.discovery import Model


def main(model: Model, folder: Path) -> None:
    paddle.enable_static()
    found = reference.load(model.cache)
    program = prepare.open_program(model, found)
    prepare.load_weights(model, found, program)
    values = program.intermediates()
    feed = reference.load_run(model.cache, 0).feed
    for index, array in enumerate(program.run(feed, [fetch for _, _, fetch in values])):
        np.save(folder / f"{index}.npy", array)
    (folder / "values.json").write_text(json.dumps([value[:2] for value in values]))


if __name__ == "__main__":
    main(Model.from_argument(sys.argv[1]), Path(sys.argv[2]))
