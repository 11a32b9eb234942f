"""From a picture to its words, with a converted detector and recogniser that have real weights."""

from __future__ import annotations

import itertools
import string
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from models import converter, reference
from models.converter import MismatchError
from models.discovery import Model
from models.trace import run_in_paddle_once

DETECTOR, RECOGNISER = "ppocrv3-det", "ppocr-v2.0-mobile-rec-en"
_WORDS = ["Paddle", "meets", "ONNX", "2026"]
# Class 0 is the blank between characters.
_CHARACTERS = ["", *string.digits, *string.ascii_lowercase, *string.ascii_uppercase, " "]

Box = tuple[int, int, int, int]


def _draw_page() -> Image.Image:
    page = Image.new("RGB", (320, 288), "white")
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(34)
    for line, word in enumerate(_WORDS):
        pen.text((30 + 45 * line, 20 + 64 * line), word, "black", font)
    return page


def _planes(image: Image.Image) -> np.ndarray:
    return np.asarray(image, np.float32).transpose(2, 0, 1) / 127.5 - 1


def _text_lines(probabilities: np.ndarray) -> list[Box]:
    """A box for each band of rows with text, grown because the detector marks only its core."""
    is_text = probabilities > 0.3
    edges = np.flatnonzero(np.diff(is_text.any(axis=1), prepend=False, append=False))
    boxes = []
    for top, bottom in edges.reshape(-1, 2):
        columns = np.flatnonzero(is_text[top:bottom].any(axis=0))
        margin = int(0.7 * (bottom - top))
        boxes.append((columns[0] - margin, top - margin, columns[-1] + margin, bottom + margin))
    return boxes


def _line_input(page: Image.Image, box: Box) -> np.ndarray:
    width = min(100, round(32 * (box[2] - box[0]) / (box[3] - box[1])))
    return np.pad(_planes(page.crop(box).resize((width, 32))), [(0, 0), (0, 0), (0, 100 - width)])


def _words(probabilities: np.ndarray) -> list[str]:
    return [
        "".join(_CHARACTERS[index] for index, _ in itertools.groupby(line)).strip()
        for line in probabilities.argmax(axis=-1)
    ]


def _run_converted(model: Model, x: np.ndarray, folder: Path) -> np.ndarray:
    files = converter.files_of(model, reference.load(model.cache))
    converter.convert(files, folder / "model.onnx", [])
    return converter.run_onnx(folder / "model.onnx", [{"x": x}])[0][0]


def _read_page(detector: Model, recogniser: Model, folder: Path) -> list[str]:
    page = _draw_page()
    boxes = _text_lines(_run_converted(detector, _planes(page)[None], folder)[0, 0])
    if len(boxes) != len(_WORDS):
        raise MismatchError(f"{len(boxes)} lines are found, not {len(_WORDS)}")
    lines = np.stack([_line_input(page, box) for box in boxes])
    words = _words(_run_converted(recogniser, lines, folder))
    _, [expected] = run_in_paddle_once(recogniser, {"x": lines}, "outputs", folder)
    if not words == _words(expected) == _WORDS:
        raise MismatchError(f"it reads {words}; Paddle reads {_words(expected)}; drawn: {_WORDS}")
    return words


def check(models: list[Model], *, required: bool) -> list[str]:
    """The failure, if there is one."""
    named = {model.name: model for model in models}
    if not {DETECTOR, RECOGNISER} <= named.keys():
        lack = f"OCR from end to end was not run, for want of {DETECTOR} and {RECOGNISER}"
        print(lack)
        return [lack] * required
    with tempfile.TemporaryDirectory() as folder:
        try:
            words = _read_page(named[DETECTOR], named[RECOGNISER], Path(folder))
        except MismatchError as error:
            return [f"OCR from end to end: {error}"]
    print(f"OCR from end to end finds and reads {words}, as Paddle does")
    return []
