"""Chooses inputs for which comparing with Paddle means something."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from recorder.isolation import reason

from models import description
from models.comparator import compare, compare_selections, is_detections
from models.inputs import SIZES, Size, jittered, make_feed, shapes_of
from models.paddle_program import PaddleProgram
from models.reference import Reference, Run

_SEEDS = 8
_FADING = 0.85
_WIDEST_LOGIT_SPREAD = 1.25
# Three times the bound of a float model.
_LEAST_RESPONSE = 3e-3
# Noise well above float32's rounding shows whether a selection hangs on a near tie.
_TIE_JITTER = 2e-5
# Noise of about a tenth of an int8 step shows how far flipped roundings carry.
_QUANTIZATION_JITTER = 2e-3
# A sensitivity that is low enough to end the search.
_CALM = 0.04
# Fainter pictures keep a trained classifier from being certain of everything.
_CONTRASTS = (1, 0.2, 0.02)


class UnusableError(Exception):
    """Paddle runs the model, but no comparison would prove anything."""


def _distinct_sizes(program: PaddleProgram) -> list[Size]:
    by_shapes: dict[str, Size] = {}
    for size in SIZES:
        by_shapes.setdefault(str(shapes_of(program.inputs, size)), size)
    return list(by_shapes.values())


def calibrate(program: PaddleProgram, kept: set[str]) -> None:
    """Uses the first size that Paddle accepts."""
    errors = []
    for size in _distinct_sizes(program):
        try:
            return program.calibrate(make_feed(program.inputs, size, "calibration"), kept)
        except Exception as error:
            errors.append(error)
    raise errors[0]


def _has_tied_scores(array: np.ndarray) -> bool:
    """Ties that noise on the input does not break: equal scores, or sigmoids that round to 1."""
    if not is_detections(array):
        return False
    scores = np.where(np.abs(array[:, 1] - 1) < 1e-3, 1, array[:, 1])
    return np.unique(scores, return_counts=True)[1].max(initial=0) > 2


def _sensitivity(program: PaddleProgram, run: Run, seeds: range) -> float:
    feeds = [jittered(run.feed, _QUANTIZATION_JITTER, seed) for seed in seeds]
    return max(compare(program.run(feed), run.outputs, rms=True).error for feed in feeds)


def _flaw(program: PaddleProgram, run: Run) -> str | None:
    """Why the run is of no use. Measures its sensitivity on the way."""
    if not all(np.isfinite(output).all() for output in run.outputs):
        return "the outputs are not finite"
    if not any(output.size for output in run.outputs):
        return "the outputs are empty"
    if description.detects(program.operators) and not any(o.size >= 6 for o in run.outputs):
        return "nothing is detected"
    if description.detects(program.operators) and any(map(_has_tied_scores, run.outputs)):
        return "several detections have the same score"
    if description.is_quantized(program.operators):
        run.sensitivity = _sensitivity(program, run, range(3))
    elif description.selects(program.operators):
        nearby = program.run(jittered(run.feed, _TIE_JITTER))
        if compare_selections(nearby, run.outputs).complaint:
            return "the outputs hang on near ties"
    return None


def _search(
    program: PaddleProgram, size: Size, label: str, flaw: Callable[[Run], str | None]
) -> Run:
    """The first run without a flaw. Of a quantised model the calmest, which has the least bound."""
    sound = []
    for seed in range(_SEEDS):
        # An untrained network's values can blow up on a picture stronger than it was scaled for.
        faded = replace(size, contrast=size.contrast * _FADING**seed)
        feed = make_feed(program.inputs, faded, f"{label}/{size}/{seed}")
        run = Run(feed, program.run(feed))
        if not (found := flaw(run)):
            sound.append(run)
            if run.sensitivity <= _CALM:
                break
    if not sound:
        raise UnusableError(found)
    run = min(sound, key=lambda run: run.sensitivity)
    if run.sensitivity:
        # The least of several noisy measurements is too low, so it is taken once more.
        run.sensitivity = max(run.sensitivity, _sensitivity(program, run, range(3, 6)))
    return run


def _is_overconfident(program: PaddleProgram, outputs: list[np.ndarray]) -> bool:
    """Whether the one output is probabilities that make a poor test.

    A trained classifier's certainty hides small errors. Made-up weights give logits that spread by
    about 1, and far more only when the network's values have blown up.
    """
    rows = outputs[0]
    if len(outputs) > 1 or rows.ndim < 2 or rows.dtype.kind != "f":
        return False
    if not (rows.size and rows.min() >= 0 and np.allclose(rows.sum(axis=-1), 1, atol=1e-3)):
        return False
    if program.has_made_up_weights:
        return bool(np.log(rows + 1e-30).std() > _WIDEST_LOGIT_SPREAD)
    return bool((rows.max(axis=-1) > 0.99).all())


def _sound_run(program: PaddleProgram, size: Size) -> Run:
    tries = itertools.count(1)

    def flaw(run: Run) -> str | None:
        if next(tries) < _SEEDS and _is_overconfident(program, run.outputs):
            return "another input may do better"
        return _flaw(program, run)

    return _search(program, size, "sound", flaw)


def _contrasting_run(program: PaddleProgram, size: Size, first: Run, *, sound: bool) -> Run:
    """Another input of the same size, whose outputs could not pass for the first one's."""

    def flaw(run: Run) -> str | None:
        if found := sound and _flaw(program, run):
            return found
        if description.is_quantized(program.operators):
            sensitivity = max(first.sensitivity, run.sensitivity)
            apart = compare(run.outputs, first.outputs, "int8", sensitivity=sensitivity)
            moved, needed = apart.error, 1.5 * apart.bound
        else:
            moved, needed = compare(run.outputs, first.outputs).error, _LEAST_RESPONSE
        return None if moved > needed else f"another input moves the outputs by only {moved:.0e}"

    return _search(program, size, "other", flaw)


def _second_run(program: PaddleProgram, sizes: list[Size], notes: list[str]) -> Run | None:
    """Another size than the first and a batch of 2, or as much of that as Paddle runs."""
    batches = [1] if description.uses_lod(program.operators) else [2, 1]
    tried, errors = [shapes_of(program.inputs, sizes[0])], []
    for size in (replace(s, batch=batch) for s in [*sizes[1:3], sizes[0]] for batch in batches):
        if (shapes := shapes_of(program.inputs, size)) in tried:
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


def _starts_differently(batch: Run, single: Run) -> bool:
    """A batch of the same size shows by its first sample that the outputs follow the input."""
    pairs = list(zip(batch.outputs, single.outputs, strict=True))
    same_size = all(batch.feed[name].shape[1:] == x.shape[1:] for name, x in single.feed.items())
    if not same_size or any(a.ndim == 0 or len(a) != 2 * len(b) for a, b in pairs):
        return False
    starts = [a[: len(b)] for a, b in pairs]
    return compare(starts, single.outputs).error > _LEAST_RESPONSE


def _runs(program: PaddleProgram, sizes: list[Size], notes: list[str]) -> list[Run]:
    first = _sound_run(program, sizes[0])
    second = _second_run(program, sizes, notes)
    is_compared = second is None or description.is_quantized(program.operators)
    if not is_compared and _starts_differently(second, first):
        return [first, second]
    other = _contrasting_run(program, sizes[0], first, sound=is_compared)
    return [run for run in (first, second, other if is_compared else None) if run]


def choose_runs(program: PaddleProgram, reference: Reference) -> list[Run]:
    """At least two runs, of different sizes if the model allows."""
    sizes, errors = _distinct_sizes(program), []
    for start in range(len(sizes)):
        for contrast in _CONTRASTS[:1] if program.has_made_up_weights else _CONTRASTS:
            faded, notes = [replace(size, contrast=contrast) for size in sizes[start:]], []
            try:
                runs = _runs(program, faded, notes)
            except UnusableError as error:
                errors.insert(0, error)
                continue
            except Exception as error:
                errors.append(error)
                break
            reference.notes += notes
            reference.sensitivity = max(run.sensitivity for run in runs)
            return runs
    raise errors[0]
