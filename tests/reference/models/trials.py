"""Chooses inputs for which comparing with Paddle means something."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from recorder.isolation import reason

from models import description
from models.distance import BOUND, distance, rms_distance
from models.inputs import SIZES, Feed, Size, jittered, make_feed, shapes_of
from models.paddle_program import PaddleProgram
from models.reference import Reference, Run

_SEEDS = 6
# Noise a few times float32's rounding shows whether a selection hangs on a near tie.
_TIE_JITTER = 2e-5
# Noise of about a tenth of an int8 step shows how far flipped roundings carry.
_QUANTIZATION_JITTER = 2e-3


class UnusableError(Exception):
    """Paddle runs the model, but no comparison would prove anything."""


def _feed(program: PaddleProgram, size: Size, seed: object) -> Feed:
    return make_feed(program.inputs, size, str(seed))


def _distinct_sizes(program: PaddleProgram) -> list[Size]:
    by_shapes: dict[str, Size] = {}
    for size in SIZES:
        by_shapes.setdefault(str(shapes_of(program.inputs, size)), size)
    return list(by_shapes.values())


def calibrate(program: PaddleProgram) -> None:
    """Uses the first size that Paddle accepts."""
    errors = []
    for size in _distinct_sizes(program):
        try:
            return program.calibrate(_feed(program, size, "calibration"))
        except Exception as error:
            errors.append(error)
    raise errors[0]


def _flaw(program: PaddleProgram, run: Run) -> str | None:
    if not all(np.isfinite(output).all() for output in run.outputs):
        return "the outputs are not finite"
    if description.detects(program.operators) and not any(o.size >= 6 for o in run.outputs):
        return "nothing is detected"
    if description.selects(program.operators) and not description.is_quantized(program.operators):
        nearby = program.run(jittered(run.feed, _TIE_JITTER))
        if distance(nearby, run.outputs, selects=True) > BOUND:
            return "the outputs hang on near ties"
    return None


def _sound_run(program: PaddleProgram, size: Size) -> Run:
    for seed in range(_SEEDS):
        feed = _feed(program, size, (size, seed))
        run = Run(feed, program.run(feed))
        if not (flaw := _flaw(program, run)):
            return run
    raise UnusableError(flaw)


def _response(program: PaddleProgram, size: Size, run: Run) -> tuple[float, Run]:
    """How far another input of the same size moves the outputs."""
    for seed in range(_SEEDS):
        feed = _feed(program, size, ("other", seed))
        other = Run(feed, program.run(feed))
        response = distance(other.outputs, run.outputs, selects=False)
        if response > 3 * BOUND:
            return min(response, 1e9), other
    raise UnusableError(f"another input moves the outputs by only {response:.0e}")


def _second_run(
    program: PaddleProgram, sizes: list[Size], first: Run, notes: list[str]
) -> Run | None:
    """Another size and a batch of 2, or as much of that as Paddle runs."""
    batches = [1] if description.uses_lod(program.operators) else [2, 1]
    tried, errors = [[list(array.shape) for array in first.feed.values()]], []
    for size in (replace(size, batch=batch) for size in sizes for batch in batches):
        shapes = shapes_of(program.inputs, size)
        if shapes in tried:
            continue
        tried.append(shapes)
        try:
            run = _sound_run(program, size)
        except UnusableError:
            raise
        except Exception as error:
            errors.append(reason(error))
            continue
        if errors and size.batch == 1:
            notes.append("Paddle refuses batch 2")
        return run
    if errors:
        notes.append(f"Paddle runs no other size ({errors[0][:200]})")
    return None


def _runs(program: PaddleProgram, sizes: list[Size], reference: Reference) -> list[Run]:
    first = _sound_run(program, sizes[0])
    reference.response, other = _response(program, sizes[0], first)
    second = _second_run(program, [*sizes[1:3], sizes[0]], first, reference.notes)
    return [first, second or other]


def _sensitivity(program: PaddleProgram, run: Run) -> float:
    feeds = [jittered(run.feed, _QUANTIZATION_JITTER, seed) for seed in range(3)]
    return max(rms_distance(program.run(feed), run.outputs) for feed in feeds)


def choose_runs(program: PaddleProgram, reference: Reference) -> list[Run]:
    """Two runs, of different sizes if the model allows. Fills in the reference's measurements."""
    sizes, errors = _distinct_sizes(program), []
    for start in range(len(sizes)):
        # Fainter pictures keep a trained classifier from being certain of everything.
        for contrast in (1, 0.2, 0.02):
            try:
                faded = [replace(size, contrast=contrast) for size in sizes[start:]]
                runs = _runs(program, faded, reference)
            except Exception as error:
                errors.append(error)
                if isinstance(error, UnusableError):
                    continue
                break
            if description.is_quantized(program.operators):
                reference.sensitivity = max(_sensitivity(program, run) for run in runs)
            return runs
    raise next((error for error in errors if isinstance(error, UnusableError)), errors[0])
