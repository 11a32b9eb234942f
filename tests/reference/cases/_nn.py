"""What the tables of the neural network family share."""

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
