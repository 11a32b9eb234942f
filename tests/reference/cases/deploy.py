"""Forms of a node that are chosen for a runtime other than ONNX Runtime."""

from table import T, case

import paddle

for name in ("argmax", "argmin"):
    for label, shape, axis, keepdim, squeezes in [
        ("rows", [2, 7], 1, False, 1),
        ("columns", [3, 1], 0, False, 1),
        ("kept_axis", [2, 7], -1, True, 0),
        ("dynamic", [-1, 7], 1, False, 0),
        ("image", [1, 3, 2, 2], 1, False, 0),
    ]:
        case(
            f"opencv/{name}/{label}",
            lambda x, name=name, how=(axis, keepdim): getattr(paddle, name)(x, *how),
            x=T(shape, distinct=True),
            nodes={"Squeeze": squeezes, "*": 1 + squeezes},
        )
