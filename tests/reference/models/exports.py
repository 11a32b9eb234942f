"""Exports models in Paddle's current dialect: `python -m models.exports FOLDER EVERY_DEPTH`."""

from __future__ import annotations

import sys
from pathlib import Path

from cases import _networks as networks
from paddle.static import InputSpec
from recorder.saved_model import IS_PIR, PROGRAM_SUFFIX

import paddle

# One constructor of each architecture in paddle.vision.models. The others differ in depth or width.
_ARCHITECTURES = """LeNet alexnet densenet121 googlenet inception_v3 mobilenet_v1 mobilenet_v2
    mobilenet_v3_large mobilenet_v3_small resnet18 resnext50_32x4d shufflenet_v2_swish
    shufflenet_v2_x0_5 squeezenet1_0 squeezenet1_1 vgg11 wide_resnet50_2""".split()  # noqa: SIM905
_FIXED_SHAPES = {
    "LeNet": [1, 28, 28],
    "alexnet": [3, 224, 224],
    "googlenet": [3, 224, 224],
    "shufflenet": [3, 96, 96],
}

_STATE = InputSpec([-1, 64], "float32", "state")
_IDS = InputSpec([-1, -1], "int64", "input_ids")
_NETWORKS = {
    "greedy-decoder": (lambda: networks.GreedyDecoder(64), [_STATE]),
    "if-in-while": (lambda: networks.IfInWhile(64), [_STATE]),
    "bert-encoder": (
        lambda: networks.BertEncoder(64, depth=4),
        [_IDS, InputSpec([-1, -1], "int64", "attention_mask")],
    ),
    "cached-decoder": (lambda: networks.CachedDecoder(64), [_IDS]),
    "speech-front-end": (
        lambda: networks.SpeechFrontEnd(256),
        [InputSpec([-1, -1], "float32", "waveform")],
    ),
}


def _prefix(folder: Path, name: str) -> Path:
    prefix = folder / f"{name}-{'pir' if IS_PIR else 'legacy'}" / "model"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    return prefix


def _export_vision_program(name: str, folder: Path) -> None:
    """Only the program: an untrained network's own weights give outputs that barely move."""
    fixed = [shape for start, shape in _FIXED_SHAPES.items() if name.startswith(start)]
    shape = fixed[0] if fixed else [3, -1, -1]
    program = paddle.static.Program()
    with paddle.static.program_guard(program, paddle.static.Program()):
        image = paddle.static.data("image", [-1, *shape])
        model = getattr(paddle.vision.models, name)()
        model.eval()
        outputs = paddle.utils.flatten(model(image))
    program = paddle.static.normalize_program(program, [image], outputs)
    path = _prefix(folder, f"vision-{name}").with_suffix(PROGRAM_SUFFIX)
    if IS_PIR:
        paddle.base.core.serialize_pir_program(program, str(path))
    else:
        path.write_bytes(program.desc.serialize_to_string())


def main(folder: Path, *, every_depth: bool) -> None:
    for name, (make, specs) in _NETWORKS.items():
        paddle.seed(1)
        network = make()
        network.eval()
        traced = paddle.jit.to_static(network, input_spec=specs, full_graph=True)
        paddle.jit.save(traced, str(_prefix(folder, f"network-{name}")))

    paddle.enable_static()
    constructors = [name for name in paddle.vision.models.__all__ if name.islower()]
    for name in ["LeNet", *constructors] if every_depth else _ARCHITECTURES:
        with paddle.utils.unique_name.guard():
            _export_vision_program(name, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), every_depth=sys.argv[2] == "True")
