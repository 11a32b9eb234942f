"""The words that the tables of forms are written in."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from generated.draft import ANY, Draft, Form, Value

Write = Callable[[Draft, Value], str]

GROUPS: dict[str, list[Form]] = {}


def form(
    group: str,
    dtypes: Sequence[str] = ANY,
    ranks: Sequence[int] = range(6),
    *,
    rounds: bool = False,
    takes_empty: bool = True,
    often: int = 1,
) -> Callable[..., None]:
    """Gives a function that adds forms to a group. It also serves as a decorator."""

    def add(*writers: Write) -> None:
        forms = [Form(write, dtypes, ranks, rounds, takes_empty) for write in writers]
        GROUPS.setdefault(group, []).extend(forms * often)

    return add


def call(names: str, arguments: Write = lambda d, x: "") -> Write:
    """One of the space-separated functions, applied to the operand and further arguments."""

    def write(d: Draft, x: Value) -> str:
        name = d.one(*names.split())
        listed = ", ".join(filter(None, [x.name, str(arguments(d, x))]))
        return f"{name if '.' in name else f'paddle.{name}'}({listed})"

    return write
