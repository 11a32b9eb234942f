"""Converts one model in each way that users do, and compares the results with Paddle's."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from environments import TARGETS, python

from models import converter, description, pinned, reference
from models.comparator import compare, compare_selections, rank_columns
from models.converter import MismatchError, RefusedError, Report, flags_of
from models.discovery import Model
from models.reference import Reference, Run

VARIANTS = ["17", "11", "plain", "static", "fp16", "float"]
# A variant that is run only when it is asked for.
VERIFY = "verify"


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
    """The error in one run, which must be within the variant's bound. Or the share of strays."""
    precision = "float16" if variant == "fp16" else "float32"
    if description.is_quantized(found.operators):
        precision = "int8"
    if description.selects(found.operators):
        comparison = compare_selections(actual, run.outputs, precision, found.sensitivity)
    else:
        comparison = compare(actual, run.outputs, precision, sensitivity=found.sensitivity)
    _require(not comparison.complaint, str(comparison.complaint))
    _require(not comparison.is_empty, "both results are empty, which proves nothing")
    return comparison.stray_share or comparison.error


def convert_from_opset(files: list[Path], output: Path, flags: list[str]) -> Report:
    """Convert at the opset asked for or, if the model needs more, at the next one that works."""
    for opset in range(int(flags[-1].removeprefix("--opset=")), 26):
        try:
            return converter.convert(files, output, [*flags[:-1], f"--opset={opset}"])
        except RefusedError as refusal:
            if not refusal.is_only("opset-too-low"):
                raise
    return converter.convert(files, output, [*flags[:-1], "--opset=26"])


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
    has_ranks = any(rank_columns(array).any() for array in runs[0].outputs)
    if variant != "fp16" and (has_ranks or description.is_quantized(found.operators)):
        flags = [flag for flag in flags if not flag.startswith("--opset")]
        flags.append(f"--opset={report['opset']}")
        outputs = [value["name"] for value in report["outputs"]]
        check = pinned.check_ranks if has_ranks else pinned.check_quantized
        check(model, converter.files_of(model, found), flags, runs, outputs)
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


def _check_verify(model: Model, found: Reference, output: Path, verdict: Verdict) -> None:
    """The command's own check must pass, against the Paddle that runs this model."""
    flags = ["--output", output, "--python", python(TARGETS[found.target])]
    result = converter.command(*converter.files_of(model, found), *flags)["verification"]
    values = [value for run in result["runs"] for value in run["outputs"]] + result["innerValues"]
    verdict.cells[VERIFY] = f"{max(value['error'] or 0 for value in values):.0e}"
    if unproved := {value["verdict"] for value in values} - {"matches"}:
        verdict.notes.append(f"--verify met outputs that are {' or '.join(sorted(unproved))}")


def summary(model: Model, found: Reference) -> list[str]:
    runs = [reference.load_run(model.cache, index) for index in range(found.run_count)]
    largest = [max(run.feed.values(), key=np.size).shape for run in runs if run.feed]
    notes = [" ".join("x".join(map(str, shape)) or "0-D" for shape in dict.fromkeys(largest))]
    if found.weights:
        notes.append("made-up weights")
    if description.is_quantized(found.operators):
        bound = compare([], [], "int8", sensitivity=found.sensitivity).bound
        notes.append(f"quantised: RMS bound {bound:.2f}")
    return [note for note in notes + found.notes if note]


def judge(model: Model, variants: list[str]) -> Verdict:
    verdict, found = Verdict(model.name), reference.load(model.cache)
    if found is None or (found.error and not model.must_be_refused):
        verdict.failures.append(f"no reference from Paddle: {found and found.error}")
        return verdict
    verdict.notes = summary(model, found)

    checks = {}
    if model.must_be_refused or found.custom_operators:
        checks["refusal"] = _check_refusal
    if found.custom_operators:
        checks["--custom-op"] = _check_custom_nodes
    if found.program:
        checks["whole loops"] = _check_whole_loops
    for variant in variants if found.run_count else []:
        if variant == VERIFY:
            checks |= {} if found.custom_operators else {VERIFY: _check_verify}
        elif variant != "float" or description.is_quantized(found.operators):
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
