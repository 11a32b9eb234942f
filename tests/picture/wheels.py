"""The toolkits' own code, from their wheels. Only definitions are run, so it needs no Paddle."""

from __future__ import annotations

import ast
import copy
import math
import numbers
import subprocess
import sys
import typing
import zipfile
from functools import cache, wraps
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import numpy as np
from environments import CACHE
from PIL import Image

KEPT_DECORATORS = ("register(", "staticmethod")
STANDARD = {
    **vars(typing),
    **{"np": np, "cv2": cv2, "math": math, "Image": Image, "copy": copy, "typing": typing},
    **{"Integral": numbers.Integral, "wraps": wraps, "ndarray": np.ndarray},
    **{"logging": MagicMock(), "logger": MagicMock()},
}


@cache
def wheel(requirement: str) -> zipfile.ZipFile:
    folder = CACHE / "wheels" / requirement.replace("==", "-")
    if not list(folder.glob("*.whl")):
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "download", "--no-deps", "-d", str(folder), requirement], check=True)
    return zipfile.ZipFile(next(Path(folder).glob("*.whl")))


def load(requirement: str, path: str, **names: object) -> SimpleNamespace:
    """A module's functions, classes and constants. `names` stand for what it would import."""
    scope = STANDARD | names
    for statement in ast.parse(wheel(requirement).read(path)).body:
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Assign):
            continue
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                node.decorator_list = [
                    one
                    for one in node.decorator_list
                    if ast.unparse(one).startswith(KEPT_DECORATORS)
                ]
        try:
            exec(compile(ast.Module([statement], []), path, "exec"), scope)
        except NameError:
            continue  # It needs Paddle or the like. Using it fails in turn.
    return SimpleNamespace(**scope)
