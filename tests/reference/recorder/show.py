"""Prints a saved program as Paddle shows it: `python -m recorder.show FILE`."""

import sys
from pathlib import Path

import paddle
from recorder.saved_model import IS_PIR

if __name__ == "__main__":
    paddle.enable_static()
    if IS_PIR:
        program = paddle.static.Program()
        paddle.base.core.deserialize_pir_program(sys.argv[1], program)
    else:
        program = paddle.static.Program.parse_from_string(Path(sys.argv[1]).read_bytes())
    print(program)
