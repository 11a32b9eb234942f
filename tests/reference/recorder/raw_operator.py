"""Legacy operators that have no Python function, or whose attributes a test must control."""

from __future__ import annotations

from typing import Any

from paddle.base.framework import OpProtoHolder, Variable

import paddle
from recorder.specs import T

# Paddle fills in every default. This attribute lists those that the saved file should keep.
GIVEN_ATTRIBUTES = "given_attributes"


def _is_slot(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, Variable)


def _result(block: Any, spec: Any, usual_dtype: Any) -> Any:
    if isinstance(spec, list):
        return [_result(block, item, usual_dtype) for item in spec]
    if isinstance(spec, Variable):
        return spec
    dtype = spec.dtype if isinstance(spec, T) else spec or usual_dtype
    return block.create_var(name=paddle.utils.unique_name.generate("out"), dtype=dtype)


def append(operator: str, /, out: Any = None, attrs: Any = None, **arguments: Any) -> Any:
    """Append a legacy operator to the current block, and return the outputs named in `out`.

    Variables are input slots and other values are attributes; None leaves either out.
    """
    block = paddle.static.default_main_program().current_block()
    proto = OpProtoHolder.instance().get_op_proto(operator)
    given = {key: value for key, value in arguments.items() if value is not None}
    slots = {key: value for key, value in given.items() if _is_slot(value)}
    attributes = {key: value for key, value in given.items() if key not in slots} | (attrs or {})
    if unknown := slots.keys() - {slot.name for slot in proto.inputs}:
        raise ValueError(f"{operator} has no input {sorted(unknown)}")

    out = out or proto.outputs[0].name
    wanted = out if isinstance(out, dict) else dict.fromkeys([out] if isinstance(out, str) else out)
    if unknown := wanted.keys() - {slot.name for slot in proto.outputs}:
        raise ValueError(f"{operator} has no output {sorted(unknown)}")
    required = dict.fromkeys(slot.name for slot in proto.outputs if not slot.dispensable)
    tensors = paddle.utils.flatten(list(slots.values()))
    usual_dtype = tensors[0].dtype if tensors else "float32"
    outputs = {
        slot: _result(block, spec, usual_dtype) for slot, spec in (required | wanted).items()
    }

    op = block.append_op(type=operator, inputs=slots, outputs=outputs, attrs=attributes)
    # append_op drops attributes that this release no longer declares; old files still have them.
    for key, value in attributes.items():
        if not op.desc.has_attr(key):
            op.desc._set_attr(key, value)
    op.desc._set_attr(GIVEN_ATTRIBUTES, " ".join(attributes))
    for slot, spec in wanted.items():
        if isinstance(spec, T):
            outputs[slot].desc.set_shape(spec.declared_shape)
            outputs[slot].desc.set_dtype(
                paddle.base.framework.convert_np_dtype_to_dtype_(spec.dtype)
            )
    results = [outputs[slot] for slot in wanted]
    return results[0] if len(results) == 1 else results
