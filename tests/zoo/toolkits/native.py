"""The networks that PaddleX's own wheel defines. Its other models come from the other toolkits."""

from __future__ import annotations

import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from toolkit import Toolkit

# The task, the class, and the input's height and width.
_MODELS = {
    "PP-DocLayoutV3": ("object_detection", "PPDocLayoutV3", 160, 160),
    "PP-OCRv6_small_det": ("text_detection", "PPOCRV6SmallDet", -1, -1),
    "PP-OCRv6_medium_det": ("text_detection", "PPOCRV6MediumDet", -1, -1),
    "PP-OCRv6_tiny_rec": ("text_recognition", "PPOCRV6TinyRec", 48, -1),
    "PP-OCRv6_small_rec": ("text_recognition", "PPOCRV6SmallRec", 48, -1),
}


def _skip_predictors() -> None:
    """The packages above the networks import every pipeline, so their own code is not run."""
    root = Path(importlib.util.find_spec("paddlex").origin).parent
    models = root / "inference" / "models"
    for folder in [root, models.parent, models, *filter(Path.is_dir, models.iterdir())]:
        name = ".".join(folder.relative_to(root.parent).parts)
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(folder)]


def _export(_: str, entry: tuple[str, str, int, int], folder: Path) -> None:
    import paddle

    _skip_predictors()
    task, kind, *sizes = entry
    network = getattr(importlib.import_module(f"paddlex.inference.models.{task}.modeling"), kind)

    class OnTensors(paddle.nn.Layer):
        """The classes' own `forward` takes and gives NumPy arrays."""

        def __init__(self) -> None:
            super().__init__()
            self.whole = network(network.config_class())

        def forward(self, x: paddle.Tensor) -> object:
            features = self.whole.model(x)
            if task == "object_detection":
                keys = ["intermediate_reference_points", "intermediate_logits", "out_order_logits"]
                return [features[key][:, -1] for key in keys]
            return self.whole.head(features)

    model = OnTensors()
    model.eval()
    specs = [paddle.static.InputSpec([-1, 3, *sizes], "float32", "image")]
    paddle.jit.save(model, str(folder / "inference"), specs)


TOOLKIT = Toolkit(
    "PaddleX",
    "3.7.2",
    _MODELS,
    _export,
    route="PaddleX runs these eagerly and has no export of them. They are saved with"
    " `paddle.jit.save`, without their post-processing.",
    imports="",
    wheels="paddlex==3.7.2 colorlog==6.9.0 tqdm==4.70.2",
    unused="aistudio_sdk chardet cv2 filelock huggingface_hub modelscope pandas prettytable cpuinfo"
    " pydantic requests ruamel ujson",
    targets=("pir",),
)
