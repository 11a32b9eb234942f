"""Converts one model in each way that users do, and compares the results with Paddle's."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from models import converter, description, pinned, reference
from models.converter import MismatchError, RefusedError, Report, flags_of
from models.discovery import Model
from models.distance import (
    BOUND,
    distance,
    quantization_bound,
    rank_columns,
    rms_distance,
    share_within,
)
from models.reference import Reference, Run

VARIANTS = ["17", "11", "plain", "static", "fp16", "float"]
FP16_BOUND = 2e-2
# Of a model that selects, this share must agree in fp16: the rest are ties broken the other way.
FP16_SHARE = 0.8


@dataclass
class Verdict:
    name: str
    cells: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise MismatchError(complaint)


def error_of(variant: str, found: Reference, actual: list[np.ndarray], run: Run) -> float:
    """The error in one run, which must be within the variant's bound."""
    kinds = [[output.dtype.name for output in outputs] for outputs in (actual, run.outputs)]
    _require(kinds[0] == kinds[1], f"the outputs are {kinds[0]}, Paddle's are {kinds[1]}")
    selects = description.selects(found.operators)
    if description.is_quantized(found.operators):
        error, bound = rms_distance(actual, run.outputs), quantization_bound(found.sensitivity)
    elif variant == "fp16" and selects:
        error, bound = 1 - share_within(actual, run.outputs, FP16_BOUND), 1 - FP16_SHARE
    elif variant == "fp16":
        error, bound = rms_distance(actual, run.outputs), FP16_BOUND
    else:
        error, bound = distance(actual, run.outputs, selects=selects), BOUND
    shapes = [[list(output.shape) for output in outputs] for outputs in (actual, run.outputs)]
    detail = f"shapes {shapes[0]}" + (f", Paddle's {shapes[1]}" if shapes[0] != shapes[1] else "")
    _require(error <= bound, f"the error is {error:.1e}, over {bound:.1e}; {detail}")
    return error


def convert_from_opset(files: list[Path], output: Path, flags: list[str]) -> Report:
    """Convert at the opset asked for or, if the model needs more, at the next one that works."""
    for opset in range(int(flags[-1].removeprefix("--opset=")), 23):
        try:
            return converter.convert(files, output, [*flags[:-1], f"--opset={opset}"])
        except RefusedError as refusal:
            if not refusal.is_only("opset-too-low"):
                raise
    return converter.convert(files, output, [*flags[:-1], "--opset=23"])


def _compare(model: Model, found: Reference, variant: str, output: Path, verdict: Verdict) -> None:
    # Every size is run at both opsets; the other variants change nothing that depends on the size.
    count = found.run_count if variant.isdigit() else 1
    runs = [reference.load_run(model.cache, index) for index in range(count)]
    if variant == "float" and (outputs := reference.load_unrounded(model.cache)):
        runs = [Run(runs[0].feed, outputs)]
        unquantized = [name for name in found.operators if not description.is_quantized([name])]
        found = replace(found, operators=unquantized)
    flags = [f"--replace-op={op}={model.cache / file}" for op, file in found.replacements.items()]
    flags += flags_of(variant, runs[0])
    convert = convert_from_opset if variant.isdigit() else converter.convert
    report = convert(converter.files_of(model, found), output, flags)
    if variant.isdigit() and report["opset"] != int(variant):
        verdict.notes.append(f"needs opset {report['opset']}")
    names = [value["name"] for value in report["inputs"]]
    _require(names == list(runs[0].feed), f"the inputs are {names}, Paddle's {list(runs[0].feed)}")

    results = converter.run_onnx(output, [run.feed for run in runs])
    errors = [error_of(variant, found, got, run) for got, run in zip(results, runs, strict=True)]
    if variant != "fp16" and any(rank_columns(array).any() for array in runs[0].outputs):
        flags = [flag for flag in flags if not flag.startswith("--opset")]
        flags.append(f"--opset={report['opset']}")
        outputs = [value["name"] for value in report["outputs"]]
        pinned.check(model, converter.files_of(model, found), flags, runs, outputs)
    if variant == "static" and not description.is_sized_by_data(found.operators):
        left = [node["paddleOperator"] for node in report["nodes"] if node["type"] == "Shape"]
        _require(not left, f"{len(left)} Shape nodes remain, from {sorted(set(map(str, left)))}")
    verdict.cells[variant] = f"{max(errors):.0e}" if max(errors) else "0"


def _check_refusal(model: Model, found: Reference, output: Path, verdict: Verdict) -> None:
    """A model that cannot be converted is refused for a reason, and custom operators by name."""
    try:
        converter.convert(converter.files_of(model, found), output, [])
    except RefusedError as refusal:
        codes = sorted({error["code"] for error in refusal.errors})
        named = {error["operator"] for error in refusal.errors}
        _require("internal-error" not in codes and not output.exists(), str(refusal))
        if found.custom_operators:
            _require(named == set(found.custom_operators), str(refusal))
        verdict.notes.append(f"refused: {', '.join(codes)}")
    else:
        raise MismatchError("it converts, but must be refused")


def _check_custom_nodes(model: Model, found: Reference, output: Path, verdict: Verdict) -> None:
    flags = [f"--custom-op={name}={name.title()}" for name in found.custom_operators]
    report = converter.convert(converter.files_of(model, found), output, flags)
    wanted = {name.title() for name in found.custom_operators}
    _require(wanted <= {node["type"] for node in report["nodes"]}, f"{wanted} is not in the graph")
    verdict.notes.append(f"converts with --custom-op {', '.join(found.custom_operators)}")


def _check_whole_loops(model: Model, found: Reference, output: Path, _: Verdict) -> None:
    converter.convert([model.program, *converter.files_of(model, found)[1:]], output, [])


def _summary(model: Model, found: Reference) -> list[str]:
    runs = [reference.load_run(model.cache, index) for index in range(found.run_count)]
    largest = [max(run.feed.values(), key=np.size).shape for run in runs if run.feed]
    notes = [" ".join("x".join(map(str, shape)) or "0-D" for shape in dict.fromkeys(largest))]
    if found.weights:
        notes.append("made-up weights")
    if description.is_quantized(found.operators):
        notes.append(f"quantised: RMS bound {quantization_bound(found.sensitivity):.0e}")
    return [note for note in notes + found.notes if note]


def judge(model: Model, variants: list[str]) -> Verdict:
    verdict, found = Verdict(model.name), reference.load(model.cache)
    if found is None or (found.error and not model.must_be_refused):
        verdict.failures.append(f"no reference from Paddle: {found and found.error}")
        return verdict
    verdict.notes = _summary(model, found)

    checks = {}
    if model.must_be_refused or found.custom_operators:
        checks["refusal"] = _check_refusal
    if found.custom_operators:
        checks["--custom-op"] = _check_custom_nodes
    if found.program:
        checks["whole loops"] = _check_whole_loops
    for variant in variants if found.run_count else []:
        if variant != "float" or description.is_quantized(found.operators):
            checks[variant] = lambda m, f, o, v, variant=variant: _compare(m, f, variant, o, v)

    for name, check in checks.items():
        with tempfile.TemporaryDirectory() as folder:
            try:
                check(model, found, Path(folder) / "model.onnx", verdict)
            except MismatchError as mismatch:
                verdict.cells[name] = "FAIL"
                verdict.failures.append(f"{name}: {str(mismatch)[:700]}")
        if verdict.cells.get(VARIANTS[0]) == "FAIL":
            break
    return verdict
