"""Seeded inputs that suit a model, guessed from its inputs' names, shapes and readers."""

from __future__ import annotations

import re
import string
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from recorder.specs import generator

from models.description import Variable

Feed = dict[str, np.ndarray]


@dataclass(frozen=True)
class Size:
    """What to put for dynamic dimensions."""

    height: int
    width: int
    length: int
    batch: int = 1
    contrast: float = 1


# Tried in turn until Paddle accepts two. Most networks want multiples of 32; some want one size.
SIZES = [
    Size(96, 128, 7),
    Size(160, 192, 12),
    Size(224, 224, 16),
    Size(320, 320, 32),
    Size(32, 32, 1),
    Size(12, 12, 128),
    Size(640, 640, 512),
]


def _shape(variable: Variable, size: Size) -> list[int]:
    rank = len(variable.shape)
    is_sound = re.search("wav|audio|speech|signal", variable.name) and rank == 2
    sizes = [size.length * (301 if is_sound else 1)] * rank
    if rank >= 4:
        is_channels_last = variable.shape[-1] in (1, 3) and variable.shape[1] == -1
        sizes[-3:] = (
            [size.height, size.width, 3] if is_channels_last else [3, size.height, size.width]
        )
    is_one_utterance = variable.name in ("phones", "tones", "logmel")
    if rank and not (variable.lod_level or is_one_utterance):
        sizes[0] = size.batch
    return [given if given >= 0 else sizes[axis] for axis, given in enumerate(variable.shape)]


def shapes_of(inputs: list[Variable], size: Size) -> list[list[int]]:
    return [_shape(variable, size) for variable in inputs]


def _draw_face(pen: ImageDraw.ImageDraw, x: float, y: float, radius: float) -> None:
    def oval(right: float, down: float, width: float, height: float, colour: str) -> None:
        corners = np.array([right - width, down - height, right + width, down + height]) * radius
        pen.ellipse(list(corners + [x, y, x, y]), colour)

    oval(0, -0.2, 0.9, 1, "#302018")
    oval(0, 0.05, 0.75, 0.95, "#d8a888")
    oval(0, 0.2, 0.12, 0.08, "#a87860")
    oval(0, 0.52, 0.28, 0.07, "#a04848")
    for side in (-0.32, 0.32):
        oval(side, -0.32, 0.2, 0.04, "#403028")
        oval(side, -0.15, 0.15, 0.07, "#282020")


def _picture(random: np.random.RandomState, height: int, width: int) -> np.ndarray:
    """Patches of colour, text and a face, for trained networks to find; with noise against ties."""
    patches = random.uniform(0, 110, (3, 4, 3)) + random.uniform(0, 145, 3)
    image = Image.fromarray(patches.astype(np.uint8)).resize((width, height))
    pen = ImageDraw.Draw(image)
    is_text_line = width >= 2 * height
    font = ImageFont.load_default(max(8, height * 3 // 4 if is_text_line else min(height // 7, 40)))
    if not is_text_line:
        _draw_face(pen, random.uniform(0.3, 0.7) * width, 0.6 * height, min(height, width) / 4)
    text = "".join(random.choice(list(string.ascii_letters + string.digits), 9))
    corner = (random.uniform(0, width / 8), random.uniform(0, height / 12))
    pen.rectangle(pen.textbbox(corner, f"{text} ", font), "#e8e8e8")
    pen.text(corner, text, "black", font)
    image = image.rotate(180 * (random.uniform() < 0.3))
    pixels = np.asarray(image).transpose(2, 0, 1) / 255 + random.normal(0, 0.02, (3, height, width))
    return (pixels - 0.5) * 3


def _is_image(shape: list[int]) -> bool:
    return len(shape) == 4 and shape[1] in (1, 3) and min(shape[2:]) >= 8


def _image_facts(name: str, shape: list[int], image: list[int]) -> np.ndarray | None:
    """The side inputs of detectors, which differ from one image of a batch to the next."""
    height, width = image[2:]
    if name in ("im_shape", "im_size", "im_info", "image_shape") and len(shape) == 2:
        rows = [[height - 8 * i, width - 16 * i, 1] for i in range(shape[0])]
    elif name == "scale_factor" and len(shape) == 2:
        rows = [[0.8 + 0.4 * i, 1.25 - 0.3 * i] * 2 for i in range(shape[0])]
    else:
        return None
    return np.array(rows)[:, : shape[1]]


def _values(variable: Variable, shape: list[int], size: Size, seed: str) -> np.ndarray:
    random, name = generator(f"{variable.name}/{seed}"), variable.name.lower()
    if variable.dtype == "bool":
        return random.uniform(size=shape) < 0.7
    if "mask" in name and len(shape) == 2:
        return np.arange(shape[1]) < shape[1] - np.arange(1, shape[0] + 1)[:, None] % shape[1]
    if "int" in variable.dtype and not _is_image(shape):
        if "len" in name and len(shape) == 1:
            return np.maximum(1, size.length - 3 * np.arange(shape[0]))
        return random.randint(variable.vocabulary or 2, size=shape)
    if _is_image(shape):
        pictures = np.stack([_picture(random, *shape[2:])[: shape[1]] for _ in range(shape[0])])
        return (
            np.clip(pictures * 85 + 128, 0, 255)
            if "int" in variable.dtype
            else pictures * size.contrast
        )
    if len(shape) == 3 and shape[1] == shape[2] <= 4:
        return np.eye(shape[1]) + random.uniform(0, 0.3, shape)
    offsets = random.normal(size=shape[:2] + [1] * len(shape[2:])) if len(shape) > 2 else 0
    return random.normal(size=shape) + offsets


def make_feed(inputs: list[Variable], size: Size, seed: str) -> Feed:
    shapes = shapes_of(inputs, size)
    image = next(filter(_is_image, shapes), None)
    feed = {}
    for variable, shape in zip(inputs, shapes, strict=True):
        values = _image_facts(variable.name, shape, image) if image else None
        if values is None:
            values = _values(variable, shape, size, seed)
        feed[variable.name] = np.array(values, variable.dtype, order="C")
    return feed


def jittered(feed: Feed, amount: float, seed: int = 0) -> Feed:
    """The feed with relative noise on its large float tensors, which leaves sizes and scales be."""
    random = generator(f"jitter/{seed}")
    return {
        name: (array * (1 + amount * random.normal(size=array.shape))).astype(array.dtype)
        if array.dtype.kind == "f" and array.size > 16
        else array
        for name, array in feed.items()
    }
