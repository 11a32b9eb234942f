"""Cuts a failing program down to the few lines that matter."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from generated.program import RUNS, Program, operands


def _as_inputs(program: Program, name: str) -> Iterator[str]:
    """Specs that could stand for a step's result: random values, then its own if they are few."""
    arrays = [program.run_eagerly(run)[name].numpy() for run in range(RUNS)]
    dtype = arrays[0].dtype.name
    if dtype.startswith("float") or max(array.size for array in arrays) > 12:
        sizes = zip(*(array.shape for array in arrays), strict=True)
        yield f'T({[size[0] if len(set(size)) == 1 else size for size in sizes]}, "{dtype}")'
    if all(0 < array.size <= 12 for array in arrays):
        yield f'V({", ".join(str(array.tolist()) for array in arrays)}, "{dtype}")'


def _smaller(program: Program) -> Iterator[Program]:
    for name in program.steps:
        if [name] != program.outputs:
            yield replace(program, outputs=[name])
    for name in program.outputs if len(program.outputs) > 2 else []:
        yield replace(program, outputs=[other for other in program.outputs if other != name])
    for name in reversed([name for name in program.steps if name not in program.outputs]):
        rest = {other: step for other, step in program.steps.items() if other != name}
        for spec in _as_inputs(program, name):
            yield replace(program, inputs=program.inputs | {name: spec}, steps=rest)
        for operand in operands(program.steps[name].source)[:1]:
            bypassed = {
                other: replace(step, source=re.sub(rf"\b{name}\b", operand, step.source))
                for other, step in rest.items()
            }
            yield replace(program, steps=bypassed)


def shrink(program: Program, fails: Callable[[Program], bool]) -> Program:
    while smaller := next(filter(fails, map(Program.pruned, _smaller(program))), None):
        program = smaller
    return program
