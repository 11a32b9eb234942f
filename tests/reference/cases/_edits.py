"""Edits of a saved program that several tables share."""

from collections.abc import Callable
from typing import Any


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
        for operator in (operator for block in program.blocks for operator in block.ops):
            if operator.type == old:
                operator.type = new

    return edit
