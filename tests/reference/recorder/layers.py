"""Layers that a case makes. Users make theirs before they trace a model, so such a case is
exported that way too."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import paddle

_made: list[Any] = []
_ready: list[Any] = []


@paddle.jit.not_to_static
def made(kind: Callable[..., Any], *arguments: Any, **settings: Any) -> Any:
    """`kind(*arguments, **settings)` in evaluation mode, or the one made for this call earlier."""
    if _ready:
        _ready.append(_ready.pop(0))
        return _ready[-1]
    _made.append(kind(*arguments, **settings))
    _made[-1].eval()
    return _made[-1]


def take_made() -> list[Any]:
    """The layers made since the last call."""
    layers = _made.copy()
    _made.clear()
    return layers


@contextlib.contextmanager
def reusing(layers: list[Any]) -> Iterator[None]:
    """Have `made` give these in turn, as often as the function is traced."""
    _ready[:] = layers
    try:
        yield
    finally:
        _ready.clear()
