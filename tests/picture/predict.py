"""predict.py PROGRAM FEED.npz...: runs a model in Paddle, and puts its outputs in each file."""

import sys
from pathlib import Path

import numpy as np

from paddle import inference

program = Path(sys.argv[1])
config = inference.Config(str(program), str(program.with_suffix(".pdiparams")))
config.disable_glog_info()
config.disable_mkldnn()
config.switch_ir_optim(False)
predictor = inference.create_predictor(config)
for path in sys.argv[2:]:
    feed = dict(np.load(path))
    for name in predictor.get_input_names():
        array = np.ascontiguousarray(feed.get(name, feed["image"]), "float32")
        predictor.get_input_handle(name).copy_from_cpu(array)
    predictor.run()
    names = predictor.get_output_names()
    np.savez(path, *[predictor.get_output_handle(name).copy_to_cpu() for name in names])
