"""Writes tests/fixtures/shapes: the example model in the older formats, and Paddle's answer for it.

Run it after training the example again. Paddle 2.6 writes all three; the two 1.x folders have that
release's file layouts.
"""

import json
import shutil
import sys

import environments

EXAMPLES = environments.ROOT / "examples"
FOLDER = environments.ROOT / "tests" / "fixtures" / "shapes"


def main() -> None:
    environments.enter("paddle-2.6")
    sys.path.insert(0, str(EXAMPLES))
    import numpy as np
    from recorder import saved_model

    # isort: split
    import train_model

    import paddle

    shutil.rmtree(FOLDER, ignore_errors=True)
    prefix = FOLDER / "legacy" / "shapes"
    paddle.jit.save(train_model.network(), str(prefix), input_spec=[train_model.IMAGE])
    prefix.with_suffix(".pdiparams.info").unlink()
    # Both releases name the parameters alike, so the trained weights file fits this program too.
    weights = shutil.copy(EXAMPLES / "model" / "shapes.pdiparams", prefix.parent)
    program_bytes = saved_model.clean(prefix)
    for name in ("fluid-combined", "fluid-separate"):
        (FOLDER / name).mkdir()
        (FOLDER / name / "__model__").write_bytes(program_bytes)
    shutil.copy(weights, FOLDER / "fluid-combined" / "__params__")

    random = np.random.RandomState(1)
    images = np.stack([train_model.draw(shape, random) for shape in train_model.SHAPES])
    images = images[:, None].astype("float64").round(2)
    paddle.enable_static()
    runner = saved_model.executor()
    program, _, fetches = paddle.static.load_inference_model(str(prefix), runner)
    [output] = runner.run(program, feed={"image": images.astype("float32")}, fetch_list=fetches)
    paddle.static.io.save_vars(
        runner, str(FOLDER / "fluid-separate"), program, predicate=paddle.static.io.is_persistable
    )
    sample = {
        "labels": train_model.SHAPES,
        "input": {"name": "image", "shape": images.shape, "data": images.ravel().tolist()},
        "output": {"shape": output.shape, "data": output.ravel().tolist()},
    }
    (FOLDER / "sample.json").write_text(json.dumps(sample, separators=(",", ":")) + "\n")
    print("Paddle sees:", *(train_model.SHAPES[label] for label in output.argmax(1)))


if __name__ == "__main__":
    main()
