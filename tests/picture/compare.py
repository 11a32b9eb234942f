"""The comparisons of run.py."""

from __future__ import annotations

import io
import json
import subprocess
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import environments
import numpy as np
import onnx
import onnxruntime
import yaml
from PIL import Image, ImageDraw, ImageFont
from toolkits import Config, prepare
from wheels import wheel

HERE = Path(__file__).resolve().parent
SIZES = [[480, 640], [721, 333], [97, 150]]
LEAST_SHARE = 0.999
CONFIG_NAMES = ("inference.yml", "infer_cfg.yml", "model.yml", "deploy.yaml")
# Each with the Paddle that reads its format.
TRAINED = {
    "blazeface": "paddle-2.6",
    "ppyolo-tiny-paddlex": "paddle-2.6",
    "pir-pplcnet-x025-textline-ori": "paddle-3.2",
}


def noise(height: int, width: int) -> np.ndarray:
    """Every pixel differs from its neighbours, so a sample taken from the wrong place shows."""
    return np.random.RandomState(height).randint(0, 256, (height, width, 3), "uint8")


def convert(program: Path, output: Path, *words: str) -> onnxruntime.InferenceSession:
    command = ["node", environments.ROOT / "dist/cli.cjs", program, "-q", "-o", output, *words]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    onnx.checker.check_model(output, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return onnxruntime.InferenceSession(output, options)


def echoing_program(shapes: dict[str, list[int]]) -> str:
    """A PIR program whose outputs are its inputs."""
    operators = []
    for index, (name, shape) in enumerate(shapes.items()):
        kind = {"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, shape, "NCHW", [], 0]}
        given = [
            ("name", "0.a_str", name),
            ("shape", "1.a_intarray", shape),
            ("dtype", "1.a_dtype", "float32"),
        ]
        taken = [("name", "0.a_str", f"{name} as fed"), ("col", "0.a_i32", index)]
        for operator, attributes, operands in (
            ("1.data", given, []),
            ("1.fetch", taken, [{"%": 2 * index + 1}]),
        ):
            listed = [{"N": key, "AT": {"#": tag, "D": value}} for key, tag, value in attributes]
            operators.append(
                {
                    "#": operator,
                    "A": listed,
                    "I": operands,
                    "O": [{"%": len(operators) + 1, "TT": kind}],
                }
            )
    region = {"#": "region_0", "blocks": [{"#": "block_0", "args": [], "ops": operators}]}
    return json.dumps(
        {
            "base_code": {"magic": "pir", "trainable": False, "version": 1},
            "program": {"regions": [region]},
        }
    )


def grey_level(config: Config, height: int, width: int) -> np.ndarray:
    """What one level of the picture is worth in each channel, by the toolkit itself."""
    black, white = (
        prepare(config, np.full((height, width, 3), level, "uint8"))["image"] for level in (0, 255)
    )
    return np.abs(white - black).max(axis=(2, 3), keepdims=True) / 255


def compare_feeds(
    config: Config, names: list[str], session: onnxruntime.InferenceSession, sizes: list
) -> str:
    least = 1.0
    level = grey_level(config, *SIZES[0])
    for size in sizes:
        picture = noise(*size)
        expected = prepare(config, picture)
        batch = session.get_inputs()[0].shape[0]
        pictures = np.stack([255 - picture, picture][batch == 1 :])
        for name, actual in zip(names, session.run(None, {"image": pictures}), strict=True):
            wanted = expected[name if actual.ndim == 2 else "image"]
            assert actual.shape == (len(pictures), *wanted.shape[1:]), (
                f"{name} at {size}: {actual.shape}, not {wanted.shape}"
            )
            if actual.ndim == 2:
                np.testing.assert_allclose(
                    actual[-1:], wanted, rtol=1e-6, err_msg=f"{name} at {size}"
                )
            else:
                least = min(least, np.mean(np.abs(actual[-1:] - wanted) <= level * 1.001))
    assert least >= LEAST_SHARE, f"only {least:.2%} are within a grey level"
    return f"{least:.3%}"


def try_config(config: Config, folder: Path) -> str:
    sides = {name: [-1, columns] for name, columns in config.pop("inputs", {}).items()}
    shapes = {"x": [-1, *config.get("shape", [3, -1, -1])]} | sides
    sizes = config.pop("sizes", SIZES)
    (folder / "m.json").write_text(echoing_program(shapes))
    (folder / "config.yml").write_text(yaml.dump(config))
    words = ["--preprocess", config.get("recipe", str(folder / "config.yml"))]
    share = compare_feeds(
        config, list(shapes), convert(folder / "m.json", folder / "m.onnx", *words), sizes
    )
    # With its size fixed, the model needs no more than the lowest opset has.
    fixed = ["--input-shape", "image=1,{},{},3".format(*sizes[0]), "--opset", "7"]
    compare_feeds(
        config,
        list(shapes),
        convert(folder / "m.json", folder / "m.onnx", *words, *fixed),
        sizes[:1],
    )
    return share


def read_config(path: Path) -> Config:
    return yaml.load(path.read_text(encoding="utf-8"), yaml.CFullLoader)


def try_exported(path: Path, folder: Path) -> str:
    """The model is cut at its own inputs."""
    command = ["node", environments.ROOT / "dist/cli.cjs", path.parent, "--inspect", "--json"]
    names = [
        one["name"]
        for one in json.loads(subprocess.run(command, capture_output=True, check=False).stdout)[
            "inputs"
        ]
    ]
    words = ["--preprocess", "auto", "--link-weights", "--outputs", ",".join(names)]
    return compare_feeds(
        read_config(path), names, convert(path.parent, folder / "m.onnx", *words), SIZES
    )


@cache
def photograph() -> Image.Image:
    """NASA's portrait of Eileen Collins, which is in the public domain."""
    return Image.open(io.BytesIO(wheel("scikit-image==0.25.2").read("skimage/data/astronaut.png")))


def text_line(height: int) -> Image.Image:
    line = Image.new("RGB", (7 * height, height), "ivory")
    ImageDraw.Draw(line).text(
        (4, 0), "Paddle to ONNX", "navy", ImageFont.load_default(0.8 * height)
    )
    return line


def try_trained(model: Path, folder: Path) -> str:
    """The toolkit's preprocessing and Paddle, against the converted model alone."""
    config = read_config(next(model.glob("*.yml")))
    crops = [
        photograph().crop(box) for box in [(0, 0, 512, 384), (100, 0, 361, 500), (60, 20, 400, 250)]
    ]
    lines = [text_line(24), text_line(40).rotate(180), text_line(90)]
    pictures = [np.asarray(one) for one in (lines if "textline" in model.name else crops)]
    files = [folder / f"{index}.npz" for index in range(len(pictures))]
    for file, picture in zip(files, pictures, strict=True):
        np.savez(file, **prepare(config, picture))
    program = next(path for path in model.iterdir() if path.suffix in (".json", ".pdmodel"))
    paddle = [environments.python(TRAINED[model.name]), HERE / "predict.py", program, *files]
    subprocess.run(paddle, check=True, capture_output=True)

    session = convert(model, folder / "m.onnx", "--preprocess", "auto")
    score_error = place_error = 0.0
    for file, picture in zip(files, pictures, strict=True):
        expected, actual = np.load(file)["arr_0"], session.run(None, {"image": picture[None]})[0]
        if expected.shape[1] != 6:
            score_error = max(score_error, np.abs(actual - expected).max())
            continue
        # The ten best boxes, each against its nearest of the same class.
        best = expected[np.argsort(-expected[:, 1])[:10]]
        assert best[0, 0] >= 0, "Paddle finds nothing"
        for row in best:
            errors = np.abs(actual[actual[:, 0] == row[0]] - row)
            nearest = errors[errors[:, 2:].max(axis=1).argmin()]
            score_error, place_error = (
                max(score_error, nearest[1]),
                max(place_error, nearest[2:].max()),
            )
    outcome = f"scores within {score_error:.1e}, boxes within {place_error:.1e} pixels"
    assert score_error <= 0.01 and place_error <= 1, outcome
    return outcome


def trials(models: Path | None) -> Iterator[tuple]:
    for name, config in read_config(HERE / "configs.yml").items():
        yield name, try_config, config
    if not models:
        return
    paths = sorted(path for name in CONFIG_NAMES for path in models.glob(f"*/{name}"))
    assert paths, f"{models} holds no model with a config"
    for path in paths:
        if b":" in path.read_bytes():
            yield path.parent.name, try_exported, path
        else:
            print(f"{path.parent.name}: {path.name} holds no text, so there is nothing to compare")
    for name in TRAINED:
        yield f"{name}, with its weights", try_trained, models / name


def main(models: Path | None) -> int:
    failed = []
    for name, trial, subject in trials(models):
        with tempfile.TemporaryDirectory() as folder:
            try:
                print(f"{name}: {trial(subject, Path(folder))}")
            except Exception as error:
                print(f"{name}: FAILED: {error!r}")
                failed.append(name)
    print(f"Failed: {', '.join(failed)}" if failed else "All agree with the toolkits.")
    return int(bool(failed))
