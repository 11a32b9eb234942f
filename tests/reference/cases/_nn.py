"""What the tables of the neural network family share."""

from collections.abc import Callable
from typing import Any

from table import case

import paddle


def call(name: str, function: str, tensors: dict[str, Any], /, **arguments: Any) -> None:
    """Add a case that calls a function of paddle.nn.functional with tensors and arguments."""
    names = ("only", "nodes", "lowest", "refuses", "warns", "edit_after", "options")
    settings = {key: arguments.pop(key) for key in names if key in arguments}

    def build(**inputs: Any) -> Any:
        result = getattr(paddle.nn.functional, function)(**inputs, **arguments)
        return list(result) if isinstance(result, tuple) else result

    case(f"{function}/{name}", build, **tensors, **settings)


def pir_operators(program: Any) -> list[Any]:
    """The top-level operators of a PIR file."""
    return program["program"]["regions"][0]["blocks"][0]["ops"]


def renamed(old: str, new: str) -> Callable[[Any], None]:
    """An edit that gives an operator of either dialect another type."""

    def edit(program: Any) -> None:
        if isinstance(program, dict):
            for operator in pir_operators(program):
                if operator["#"].rstrip("_") == f"1.{old}":
                    operator["#"] = f"1.{new}_"
            return
        for operator in program.blocks[0].ops:
            if operator.type == old:
                operator.type = new

    return edit
