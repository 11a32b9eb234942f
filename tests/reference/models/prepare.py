"""Caches Paddle's reference for models: `python -m models.prepare TARGET MODEL...`.

Several of these may be given the same models. Each takes those that no other is working on.
"""

from __future__ import annotations

import fcntl
import functools
import sys

from paddle.base import core
from paddle.base.proto import framework_pb2
from recorder import isolation

import paddle
from models import description, long_loops, reference, stand_ins, trials
from models.discovery import Model
from models.paddle_program import PaddleProgram
from models.reference import Reference, Run
from models.weights import initial_values


def _custom_operators(model: Model) -> list[str]:
    known = {framework_pb2.OpProto.FromString(data).type for data in core.get_all_op_protos()}
    program = framework_pb2.ProgramDesc.FromString(model.program.read_bytes())
    if program.version.version // 1_000_000 > int(paddle.version.major):
        raise ValueError("the program is from a newer Paddle")
    used = {op.type for block in program.blocks for op in block.ops}
    is_for_training = any(name.endswith("_grad") for name in used)
    return [] if is_for_training else sorted(used - known)


def open_program(model: Model, found: Reference) -> PaddleProgram:
    """The program that Paddle runs, which has stand-ins for custom operators."""
    if model.is_pir:
        from models.pir_program import PirProgram

        return PirProgram(model.program)
    from models.legacy_program import LegacyProgram

    path = model.cache / found.program if found.program else model.program
    for custom, replacement in found.replacements.items():
        data = stand_ins.substituted(path.read_bytes(), custom, model.cache / replacement)
        path = model.cache / "substituted.pdmodel"
        path.write_bytes(data)
    return LegacyProgram(path)


def load_weights(model: Model, found: Reference, program: PaddleProgram) -> None:
    combined = model.cache / found.weights if found.weights else model.combined_weights
    if program.weights:
        program.load_weights((combined or model.program).parent, combined and combined.name)


def _needs_weights(model: Model, program: PaddleProgram) -> bool:
    files = [model.program.parent / weight.name for weight in program.weights]
    return not model.combined_weights and not all(path.is_file() for path in files)


def _make_up_weights(model: Model, found: Reference, program: PaddleProgram) -> None:
    for weight in program.weights:
        program.set(weight.name, initial_values(weight))
    if not found.custom_operators or found.replacements:
        trials.calibrate(program, set())
    program.has_made_up_weights = True
    found.weights = "made-up.pdiparams"
    program.save_weights(model.cache / found.weights)


def _ask_paddle(model: Model, found: Reference) -> list[Run]:
    found.custom_operators = [] if model.is_pir else _custom_operators(model)
    if set(found.custom_operators) <= stand_ins.STAND_INS.keys():
        found.replacements = {
            custom: stand_ins.export(custom, model.cache).name for custom in found.custom_operators
        }
    if model.must_be_refused and not found.custom_operators:
        return []

    program = open_program(model, found)
    found.operators = program.operators
    found.notes += program.notes
    if _needs_weights(model, program):
        may_shorten = "while" in program.operators and not model.is_pir and not model.whole_loops
        if short := may_shorten and long_loops.shortened(model.program.read_bytes()):
            found.program = "shortened.pdmodel"
            found.notes.append(f"loop bound cut to {long_loops.TRIPS}")
            (model.cache / found.program).write_bytes(short)
            program = open_program(model, found)
        _make_up_weights(model, found, program)
    if found.custom_operators and not found.replacements:
        return []
    load_weights(model, found, program)
    runs = trials.choose_runs(program, found)
    if description.is_quantized(program.operators) and not model.is_pir:
        from models.unrounded import remove_rounding

        if remove_rounding(program):
            reference.save_unrounded(model.cache, program.run(runs[0].feed))
    return runs


def prepare(model: Model, target: str) -> None:
    found, runs = Reference(target), []
    try:
        runs = _ask_paddle(model, found)
    except Exception as error:
        found.error = isolation.reason(error)
    reference.save(model.cache, found, runs)


def _claim_and_prepare(model: Model, target: str, lock_flags: int) -> None:
    model.cache.mkdir(parents=True, exist_ok=True)
    with (model.cache / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, lock_flags)
        except BlockingIOError:
            return
        if not reference.is_wanted_from(model.cache, target):
            return
        if crash := isolation.in_child(functools.partial(prepare, model, target)):
            reference.save(model.cache, Reference(target, crash), [])


def main(target: str, *arguments: str) -> None:
    isolation.set_up()
    paddle.enable_static()
    models = [Model.from_argument(argument) for argument in arguments]
    # The second round waits for the models that others took.
    for lock_flags in (fcntl.LOCK_EX | fcntl.LOCK_NB, fcntl.LOCK_EX):
        for model in models:
            _claim_and_prepare(model, target, lock_flags)


if __name__ == "__main__":
    main(*sys.argv[1:])
