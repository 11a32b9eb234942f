"""Converts a call of each public name of one Paddle: `python -m generated.sweep [NAME...]`."""

from __future__ import annotations

import functools
import re
import sys
from collections.abc import Iterator
from typing import Any

from recorder import isolation
from table import Case

import paddle
from generated import api_calls
from generated.program import evaluate
from generated.trial import Judge, try_each

_F = "paddle.nn.functional"
_MODULES = {"paddle": paddle, "paddle.nn": paddle.nn, _F: paddle.nn.functional}


def _expression(name: str, arguments: str) -> str:
    if "{}" in arguments:
        return arguments.format(name)
    own, bar, given = arguments.partition("|")
    return f"evaluating({name}({own}))({given})" if bar else f"{name}({arguments})"


def _rows(module: str, table: dict[str, str]) -> Iterator[tuple[str, str]]:
    for arguments, names in table.items():
        yield from ((f"{module}.{name}", arguments) for name in names.split())


def _arguments_by_name() -> dict[str, str]:
    found = dict(_rows("paddle", api_calls.PADDLE)) | dict(_rows("paddle", api_calls.RANDOM))
    found |= dict(_rows(_F, api_calls.FUNCTIONAL)) | dict(_rows("paddle.nn", api_calls.LAYERS))
    functions = {name.replace("_", ""): arguments for name, arguments in found.items()}
    for layer in paddle.nn.__all__:
        function = api_calls.LIKE_FUNCTIONS.get(layer, layer).lower().replace("_", "")
        if arguments := functions.get(f"{_F}.{function}"):
            found.setdefault(f"paddle.nn.{layer}", f"| {arguments}")
    return found


def _public_names() -> list[str]:
    """A name with a trailing underscore is the in-place form of another."""
    left_out = {*api_calls.NOT_COMPUTING.split(), *api_calls.GPU_ONLY.split()}
    return sorted(
        f"{path}.{name}"
        for path, module in _MODULES.items()
        for name in set(module.__all__) - left_out
        if not name.endswith("_")
    )


def _evaluating(layer: Any) -> Any:
    layer.eval()
    return layer


def _case(name: str, arguments: str) -> Case:
    words = set(re.findall(r"(?<![.'\w])\w+\b(?!=)", arguments))
    inputs = {word: spec for word, spec in api_calls.INPUTS.items() if word in words}
    run = functools.partial(evaluate, _expression(name, arguments))
    expect = {"random": True} if "many" in inputs else {}
    return Case(name, lambda **x: run(x | {"evaluating": _evaluating}), inputs, [], expect=expect)


def main(*only: str) -> int:
    isolation.set_up()
    judge = Judge()
    arguments = _arguments_by_name()
    names = [name for name in _public_names() if not only or name.split(".")[-1] in only]
    unlisted = [name for name in names if name not in arguments]
    names = [name for name in names if name in arguments]
    verdicts = try_each(names, lambda name: judge(_case(name, arguments[name]), opset=17))
    by_outcome: dict[str, list[str]] = {"matches": [], "refused": [], "rejected": [], "wrong": []}
    for name, verdict in verdicts.items():
        by_outcome[verdict.outcome].append(name)
        if verdict.outcome != "matches":
            print(f"{name} is {verdict.outcome}: {verdict.detail[:200]}")
    matches, refused, rejected, wrong = map(len, by_outcome.values())
    exported = matches + refused + wrong
    print(f"{matches} of {exported} names match ({matches / max(exported, 1):.1%})", end=", ")
    print(f"{refused} are refused and {wrong} wrong. Paddle cannot export or run {rejected} more.")
    if unlisted:
        print("api_calls.py has no call of", *unlisted)
    listed = {name for name in names if name.split(".")[-1] in api_calls.REFUSED.split()}
    if surprises := listed ^ set(by_outcome["refused"]):
        print("REFUSED in api_calls.py is wrong about", *sorted(surprises))
    return int(bool(wrong or unlisted or surprises))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
