"""Gives the ONNX files on each line of standard input to the full checker, and answers it."""

import base64
import json
import sys

from recorder.onnx_checks import checker_complaint

if __name__ == "__main__":
    for line in sys.stdin:
        complaints = (checker_complaint(base64.b64decode(model)) for model in json.loads(line))
        print(json.dumps(next(filter(None, complaints), None)), flush=True)
