"""Exports one case with Paddle, and runs the exported files."""

from __future__ import annotations

import functools
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from table import Case

import paddle
from recorder import layers, saved_model
from recorder.specs import T, generator
from recorder.tensors import Json, encode, encode_bytes, encode_distribution


def _named_specs(case: Case, role: str) -> dict[str, T]:
    """The tensors of one role. Those of a list `xs` are named xs_0, xs_1 and so on."""
    named = {}
    for name, spec in case.inputs.items():
        if isinstance(spec, list):
            named |= {f"{name}_{i}": item for i, item in enumerate(spec)}
        else:
            named[name] = spec
    return {name: spec for name, spec in named.items() if spec.role == role}


def _arrays(case: Case, role: str, run: int = 0) -> dict[str, np.ndarray]:
    specs = _named_specs(case, role)
    return {name: spec.array(f"{case.name}/{name}", run) for name, spec in specs.items()}


def _arguments(case: Case, tensors: dict[str, Any]) -> dict[str, Any]:
    tensors = tensors | {name: paddle.assign(a) for name, a in _arrays(case, "constant").items()}
    return {
        name: [tensors[f"{name}_{i}"] for i in range(len(spec))]
        if isinstance(spec, list)
        else tensors[name]
        for name, spec in case.inputs.items()
    }


def _parameters(case: Case) -> dict[str, Any]:
    zero = paddle.nn.initializer.Constant(0)
    return {
        name: paddle.create_parameter(
            spec.declared_shape, spec.dtype, attr=paddle.ParamAttr(name, initializer=zero)
        )
        for name, spec in _named_specs(case, "weight").items()
    }


def _set_weights(case: Case, names: list[str], tensor_of: Callable[[str], Any]) -> None:
    """Give weights their values, and vary any that is all one number, which hides faults."""
    given = _arrays(case, "weight")
    for name in names:
        tensor = tensor_of(name)
        array = given.get(name, np.array(tensor))
        is_uniform = array.size and array.dtype.kind == "f" and np.all(array == array.flat[0])
        if is_uniform and name not in given:
            noise = generator(f"{case.name}/{name}").uniform(-0.5, 0.5, array.shape)
            array = np.array(array + noise * (array.flat[0] or 1), array.dtype)
        tensor.set(array, paddle.CPUPlace())


def _function(case: Case) -> Callable[..., Any]:
    if not isinstance(case.build, type):
        return case.build
    layer = case.build()
    layer.eval()
    return layer


def _save_static_graph(case: Case, prefix: Path) -> None:
    main, startup = paddle.static.Program(), paddle.static.Program()
    scope = paddle.static.Scope()
    with paddle.static.program_guard(main, startup), paddle.static.scope_guard(scope):
        feeds = {
            name: paddle.static.data(name, spec.declared_shape, spec.dtype, spec.lod_level)
            for name, spec in _named_specs(case, "feed").items()
        }
        results = _function(case)(**_arguments(case, feeds | _parameters(case)))
        outputs = [value for value in paddle.utils.flatten(results) if value is not None]
        runner = saved_model.executor()
        if startup.global_block().ops:
            runner.run(startup)
        names = [parameter.name for parameter in main.global_block().all_parameters()]
        _set_weights(case, names, lambda name: scope.find_var(name).get_tensor())
        paddle.static.save_inference_model(
            str(prefix), list(feeds.values()), outputs, runner, program=main, clip_extra=False
        )


class _Traced(paddle.nn.Layer):
    """Holds a case's weights, as paddle.jit.save wants them to belong to a layer."""

    def __init__(self, case: Case) -> None:
        super().__init__()
        function = _function(case)
        self.function = (
            function
            if case.to_static
            else paddle.jit.not_to_static(lambda **given: function(**given))
        )
        weights = _parameters(case)
        self.weights = paddle.nn.ParameterList(weights.values())
        names = [*_named_specs(case, "feed"), *weights]
        self.arguments = paddle.jit.not_to_static(
            lambda tensors: _arguments(case, dict(zip(names, tensors, strict=True)))
        )

    def forward(self, feeds: list[Any]) -> Any:
        return self.function(**self.arguments([*feeds, *self.weights]))


def _save_to_static(case: Case, prefix: Path, *, eagerly: bool = False) -> None:
    paddle.disable_static()
    try:
        layer = _Traced(case)
        if eagerly:
            layer([paddle.to_tensor(array) for array in _arrays(case, "feed").values()])
        made = layers.take_made()
        layer.made = paddle.nn.LayerList(made)
        layer.eval()
        for index, tensor in enumerate([*layer.parameters(), *layer.buffers()]):
            if tensor.name.startswith("eager_tmp_"):  # numbered through the whole process
                tensor.name = f"eager_tmp_{index}_0"
        parameters = {parameter.name: parameter for parameter in layer.parameters()}
        _set_weights(case, list(parameters), lambda name: parameters[name].get_tensor())
        specs = [
            paddle.static.InputSpec(spec.declared_shape, spec.dtype, name)
            for name, spec in _named_specs(case, "feed").items()
        ]
        traced = paddle.jit.to_static(layer, input_spec=[specs], full_graph=True)
        with layers.reusing(made):
            paddle.jit.save(traced, str(prefix))
    finally:
        paddle.enable_static()


def _record(case: Case, save: Callable[[Case, Path], None]) -> Json:
    paddle.enable_static()
    paddle.seed(zlib.crc32(case.name.encode()) >> 1)
    if saved_model.IS_PIR:
        # Paddle numbers layers through the whole process, and the program holds those names.
        paddle.base.framework._name_struct = paddle.base.framework.NameStruct()
    specs = _named_specs(case, "feed")
    run_count = max((spec.run_count for spec in specs.values()), default=1)
    runs = [] if "refuses" in case.expect else [_arrays(case, "feed", i) for i in range(run_count)]
    with tempfile.TemporaryDirectory() as folder, paddle.utils.unique_name.guard():
        prefix = Path(folder) / "model"
        save(case, prefix)
        program = saved_model.clean(prefix, case.edit)
        weights_file = prefix.with_suffix(".pdiparams")
        weights = weights_file.read_bytes() if weights_file.exists() else b""
        feeds = [
            {name: saved_model.with_lod(array, specs[name].lod) for name, array in run.items()}
            for run in runs
        ]
        results = saved_model.run(prefix, feeds)
    encode_output = encode_distribution if "random" in case.expect else encode
    return {
        "program": program.decode() if saved_model.IS_PIR else encode_bytes(program),
        "weights": encode_bytes(weights),
        "runs": [
            {
                "inputs": {name: encode(array) for name, array in run.items()},
                "outputs": [encode_output(output) for output in outputs],
            }
            for run, outputs in zip(runs, results, strict=True)
        ],
    }


def record(case: Case) -> Json:
    """The case's program, weights, inputs and outputs, as this Paddle gives them."""
    layers.take_made()
    eager = functools.partial(_save_to_static, eagerly=True)
    if case.eager:
        return _record(case, eager)
    recorded = _record(case, _save_to_static if case.to_static else _save_static_graph)
    return recorded | {"eager": _record(case, eager)} if layers.take_made() else recorded
