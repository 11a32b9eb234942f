"""What each toolkit feeds its network, for a config and a BGR picture as OpenCV decodes it."""

from __future__ import annotations

import copy
import uuid
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any
from unittest.mock import MagicMock

import cv2
import numpy as np
from wheels import load

Config = dict[str, Any]
Feed = dict[str, np.ndarray]  # The picture is under "image", whatever the model calls it.

PADDLEX, PADDLEX_2, PADDLEX_1 = "paddlex==3.7.2", "paddlex==2.1.0", "paddlex==1.3.11"
DETECTION, SEGMENTATION, OCR = "paddledet==2.6.0", "paddleseg==2.8.0", "paddleocr==2.10.0"


class Fed(Exception):
    """Stops a predictor at the moment that it calls its network."""


class Runner:
    """Stands for the base of PaddleX's predictors."""

    def __init__(self, config: Config) -> None:
        self.config, self.model_name = config, config["Global"]["model_name"]

    def runner(self, x: list[np.ndarray]) -> None:
        raise Fed(x)

    def get_vis_font(self) -> None: ...


@cache
def predictor(module: str, name: str) -> type:
    root = "paddlex/inference"
    functions = load(PADDLEX, f"{root}/models/common/vision/funcs.py")
    common = vars(load(PADDLEX, f"{root}/models/common/vision/processors.py", F=functions))
    common |= vars(load(PADDLEX, f"{root}/common/reader/image_reader.py", ImageReader=MagicMock()))
    common |= {f"Common{name}": common[name] for name in ("ReadImage", "Resize", "Normalize")}
    common |= {"Number": float, "Boxes": list}
    own = vars(load(PADDLEX, f"{root}/models/{module}/processors.py", **common))
    own |= {name: MagicMock() for name in own if name.endswith(("PostProcess", "Decode", "Topk"))}
    own |= {"FuncRegister": load(PADDLEX, "paddlex/utils/func_register.py").FuncRegister}
    own |= {"RunnerPredictor": Runner, "TableLabelDecode": MagicMock()}
    found = getattr(load(PADDLEX, f"{root}/models/{module}/predictor.py", **own), name)
    found.get_vis_font = Runner.get_vis_font
    return found


def predictor_for(config: Config) -> type:
    if "Preprocess" in config:
        return predictor("object_detection", "DetRunnerPredictor")
    if "Deploy" in config:
        return predictor("semantic_segmentation", "SegRunnerPredictor")
    if "PostProcess" not in config:
        return predictor("image_unwarping", "WarpRunnerPredictor")
    return {
        None: lambda: predictor("image_classification", "ClasRunnerPredictor"),
        "DBPostProcess": lambda: predictor("text_detection", "TextDetRunnerPredictor"),
        "CTCLabelDecode": lambda: predictor("text_recognition", "TextRecRunnerPredictor"),
        "TableLabelDecode": lambda: predictor(
            "table_structure_recognition", "TableRunnerPredictor"
        ),
    }[config["PostProcess"].get("name")]()


def paddlex(config: Config, picture: np.ndarray) -> Feed:
    try:
        predictor_for(config)(config=config).process(SimpleNamespace(instances=[picture]))
    except Fed as fed:
        (inputs,) = fed.args
        names = ["im_shape", "image", "scale_factor"][len(inputs) < 3 :]
        return dict(zip(names, inputs, strict=False))
    raise AssertionError("the predictor did not call its network")


@cache
def paddlex_2_transforms() -> SimpleNamespace:
    folder = "paddlex/cv/transforms"
    names = vars(load(PADDLEX_2, f"{folder}/functions.py"))
    names = vars(load(PADDLEX_2, f"{folder}/operators.py", **names))
    return load(PADDLEX_2, f"{folder}/batch_operators.py", **names)


def paddlex_2(config: Config, picture: np.ndarray) -> Feed:
    transforms = paddlex_2_transforms()
    sample = transforms.Decode()({"image": picture})
    for item in config["Transforms"]:
        ((name, settings),) = item.items()
        sample = getattr(transforms, name)(**settings)(sample)
    if config["Model"] == "PicoDet" or config.get("_init_params", {}).get("with_fpn"):
        (sample,) = transforms._BatchPadding(pad_to_stride=32)([sample])
    sample["image"] = sample["image"].transpose(2, 0, 1)
    return {name: value[None] for name, value in sample.items()}


@cache
def paddlex_1_transforms(kind: str) -> SimpleNamespace:
    operations = load(PADDLEX_1, "paddlex/cv/transforms/ops.py")
    return load(PADDLEX_1, f"paddlex/cv/transforms/{kind}_transforms.py", **vars(operations))


def paddlex_1(config: Config, picture: np.ndarray) -> Feed:
    attributes = config["_Attributes"]
    loader = load(PADDLEX_1, "paddlex/cv/models/load_model.py")
    loader.fix_input_shape(config, attributes.get("fixed_input_shape"))
    kind = {"classifier": "cls", "detector": "det", "segmenter": "seg"}[attributes["model_type"]]
    transforms = paddlex_1_transforms(kind)
    steps = [
        getattr(transforms, name)(**s) for item in config["Transforms"] for name, s in item.items()
    ]
    compose = transforms.Compose(steps)
    compose.to_rgb = config.get("TransformsMode", "RGB") == "RGB"
    image, *rest = compose(picture)
    feed = {"image": image.transpose(2, 0, 1)}
    if kind == "det":
        size = rest[0]["image_shape"]
        feed |= {
            "im_size": size,
            "im_info": rest[0]["im_resize_info"],
            "im_shape": np.append(size, 1),
        }
    return {name: value[None] for name, value in feed.items()}


@cache
def detection_operators() -> SimpleNamespace:
    folder = "ppdet/data/transform"
    names = vars(load(DETECTION, f"{folder}/operators.py", uuid=uuid))
    return load(DETECTION, f"{folder}/batch_operators.py", **names)


def in_todays_words(item: Config) -> Config:
    """No wheel has the releases before 2.0, whose plain steps have these equals."""
    if item["type"] == "Resize" and item.get("max_size") == 0:
        return {"type": "Resize", "keep_ratio": False} | {
            key: item[key] for key in ("target_size", "interp")
        }
    if item["type"] == "Normalize":
        return {"type": "NormalizeImage"} | {key: item[key] for key in ("mean", "std", "is_scale")}
    return {"type": "Permute"} if item.get("to_bgr") is False else item


def detection(config: Config, picture: np.ndarray) -> Feed:
    """The wheel has the operators that a config is exported from, and not the deploy folder."""
    operators = detection_operators()
    sample = operators.Decode()({"image": cv2.imencode(".bmp", picture)[1].tobytes()})
    for item in map(in_todays_words, config["Preprocess"]):
        name = item.pop("type")
        if name == "PadStride":
            (sample,) = operators.PadBatch(item["stride"])([sample])
            continue
        sample = getattr(operators, name)(**item)(sample)
        if name == "Resize":  # The deploy code gives the whole numbers.
            sample["im_shape"] = np.array(sample["image"].shape[:2])
    sample["im_size"] = np.array(picture.shape[:2])
    return {name: sample[name][None] for name in ("image", "im_shape", "scale_factor", "im_size")}


@cache
def segmentation_transforms() -> SimpleNamespace:
    functional = load(SEGMENTATION, "paddleseg/transforms/functional.py")
    return load(SEGMENTATION, "paddleseg/transforms/transforms.py", functional=functional)


def segmentation(config: Config, picture: np.ndarray) -> Feed:
    transforms = segmentation_transforms()
    steps = [
        getattr(transforms, item.pop("type"))(**item) for item in config["Deploy"]["transforms"]
    ]
    return {"image": transforms.Compose(steps)({"img": picture.astype("float32")})["img"][None]}


@cache
def ocr_module(path: str) -> SimpleNamespace:
    return load(OCR, f"paddleocr/{path}.py")


def ocr(config: Config, picture: np.ndarray) -> Feed:
    """The settings are the defaults of tools/infer/utility.py."""
    if config["recipe"] == "ocr-det":
        operators = ocr_module("ppocr/data/imaug/operators")
        data = operators.DetResizeForTest(limit_side_len=960, limit_type="max")({"image": picture})
        return {
            "image": operators.ToCHWImage()(operators.NormalizeImage(order="hwc")(data))["image"][
                None
            ]
        }
    if config["recipe"] == "ocr-cls":
        resize = ocr_module("tools/infer/predict_cls").TextClassifier.resize_norm_img
        return {"image": resize(SimpleNamespace(cls_image_shape=[3, 48, 192]), picture)[None]}
    height = config["height"]
    state = SimpleNamespace(rec_image_shape=[3, height, 320], rec_algorithm="CRNN", use_onnx=False)
    ratio = max(320 / height, picture.shape[1] * 1.0 / picture.shape[0])
    resize = ocr_module("tools/infer/predict_rec").TextRecognizer.resize_norm_img
    return {"image": resize(state, picture, ratio)[None]}


def toolkit_of(config: Config) -> Callable[[Config, np.ndarray], Feed]:
    if "recipe" in config:
        return ocr
    if "Global" in config:
        return paddlex
    if "Transforms" in config:
        return paddlex_1 if config["version"].startswith("1") else paddlex_2
    return detection if "Preprocess" in config else segmentation


def prepare(config: Config, rgb: np.ndarray) -> Feed:
    return toolkit_of(config)(copy.deepcopy(config), np.ascontiguousarray(rgb[..., ::-1]))
