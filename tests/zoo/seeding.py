"""Gives an export the statistics of a trained model, as models/weights.py describes.

A toolkit's own initial values would not do: zeros and priors silence whole branches, and detectors
find nothing. What training leaves alone, such as anchors and position tables, stays as exported.
"""

from __future__ import annotations

from models import prepare, trials
from models.discovery import Model
from models.reference import Reference
from models.weights import initial_values


def seed(model: Model, learned: set[str]) -> None:
    found = Reference("")
    program = prepare.open_program(model, found)
    prepare.load_weights(model, found, program)
    kept = set()
    for weight in program.weights:
        is_of_a_norm = any("batch_norm" in operator for operator, _ in weight.uses)
        if weight.name in learned or is_of_a_norm:
            program.set(weight.name, initial_values(weight))
        else:
            kept.add(weight.name)
    trials.calibrate(program, kept)
    program.save_weights(model.combined_weights)
