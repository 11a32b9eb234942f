"""PaddleSlim's quantised exports, of one small network. It does not run on Paddle 3."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from toolkit import Toolkit

_SHAPE = [3, 32, 32]
_BATCHES = 4
_GRAINS = {"per_tensor": "abs_max", "per_channel": "channel_wise_abs_max"}


def _network() -> Any:
    from paddle.vision.models.mobilenetv2 import InvertedResidual

    from paddle import nn

    stem = [nn.Conv2D(3, 8, 3, 2), nn.BatchNorm2D(8), nn.ReLU(), nn.MaxPool2D(2)]
    return nn.Sequential(*stem, InvertedResidual(8, 8, 1, 2), nn.Flatten(), nn.Linear(392, 10))


def _pictures() -> list[Any]:
    from models.description import Variable
    from models.inputs import Size, make_feed

    image = [Variable("x", "float32", [4, *_SHAPE])]
    return [make_feed(image, Size(*_SHAPE), str(seed))["x"] for seed in range(_BATCHES)]


def _after_training(settings: dict[str, Any], specs: list[Any], folder: Path) -> None:
    from paddleslim.quant import quant_post_static

    import paddle

    source = folder.parent / "float"
    paddle.jit.save(_network(), str(source / "model"), specs)
    paddle.enable_static()
    image = paddle.static.data("x", [None, *_SHAPE])
    samples = [(picture,) for batch in _pictures() for picture in batch]

    class Samples(paddle.io.Dataset):
        def __getitem__(self, index: int) -> Any:
            return samples[index]

        def __len__(self) -> int:
            return len(samples)

    quant_post_static(
        paddle.static.Executor(),
        str(source),
        str(folder),
        data_loader=paddle.io.DataLoader(Samples(), [image], batch_size=4, return_list=False),
        model_filename="model.pdmodel",
        params_filename="model.pdiparams",
        algo="avg",
        **settings,
    )


def _during_training(settings: dict[str, Any], specs: list[Any], folder: Path) -> None:
    from paddleslim import QAT

    import paddle

    quantizer = QAT(config=settings)
    model = quantizer.quantize(_network())
    for batch in _pictures():
        model(paddle.to_tensor(batch))
    quantizer.save_quantized_model(model, str(folder / "model"), specs)


def _export(name: str, settings: dict[str, Any], folder: Path) -> None:
    from paddle.static import InputSpec

    route = _during_training if name.startswith("QAT") else _after_training
    route(settings, [InputSpec([None, *_SHAPE], "float32", "x")], folder)


TOOLKIT = Toolkit(
    "PaddleSlim",
    "2.6.0",
    {
        f"{route}_{grain}{'_onnx_format' * is_new}": {
            "weight_quantize_type": kind,
            "onnx_format": is_new,
        }
        for route in ("quant_post_static", "QAT")
        for grain, kind in _GRAINS.items()
        for is_new in (False, True)
    },
    _export,
    route="One small convolutional network, quantised to int8 in each way.",
    imports="paddleslim",
    wheels="paddleslim==2.6.0 tqdm==4.70.2 numpy==1.26.4",
    unused="cv2 matplotlib requests sklearn zmq paddleslim.nas paddleslim.auto_compression",
    keeps_weights=True,
    in_slice="quant_post_static_per_tensor_onnx_format QAT_per_tensor",
    targets=("legacy",),
)
