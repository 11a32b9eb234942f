"""Inputs for the detection tables. Each takes one shape for every run."""

import numpy as np
from table import V, legacy, pir

ONE_IMAGE = "one-sequence-per-call"


def boxes(*shapes, span=20, sizes=(6, 14), dtype="float32", **spec):
    """Boxes that overlap often. Quarters are exact in binary, and compress well."""
    random = np.random.RandomState(len(shapes) + sum(map(sum, shapes)))

    def draw(shape):
        low = random.randint(0, 4 * span + 1, (*shape, 2))
        size = random.randint(4 * sizes[0], 4 * sizes[1] + 1, (*shape, 2))
        return (np.concatenate([low, low + size], -1) / 4).astype(dtype)

    return V(*map(draw, shapes), **spec)


def scores(*shapes, levels=None, seed=0, dtype="float32", **spec):
    """Scores in 0..1: all different, or with only so many levels."""
    random = np.random.RandomState(seed)

    def draw(shape):
        count = int(np.prod(shape))
        steps = levels or 2 ** count.bit_length()
        values = random.randint(0, steps, count) if levels else random.permutation(steps)[:count]
        return ((values.reshape(shape) + 0.5) / steps).astype(dtype)

    return V(*map(draw, shapes), **spec)


def counts(*runs):
    return V(*(np.array(run, "int32") for run in runs))


def both(name, operator, arguments, out, pir_operator=None, **settings):
    """A case in each dialect. `arguments` has legacy names, in the order of the PIR call."""
    given = {key: value for key, value in arguments.items() if value is not None}
    legacy(name, operator, out=out, **given, **settings)
    pir(f"{name}/pir", pir_operator or operator, *arguments.values(), **settings)
