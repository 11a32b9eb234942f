"""Trains the model in examples/model, which tells four shapes apart, on pictures that it draws.

Needs Paddle 3: `pip install paddlepaddle`, then `python examples/train_model.py`.
The input is `image`, float32 [batch, 1, 32, 32] with the shape at 1 on a background of 0.
The output is the probability of each of SHAPES.
"""

from pathlib import Path

import numpy as np

import paddle
from paddle import nn

SHAPES = ["circle", "square", "triangle", "cross"]
SIZE = 32
IMAGE = paddle.static.InputSpec([None, 1, SIZE, SIZE], "float32", "image")


def draw(shape: str, random: np.random.RandomState) -> np.ndarray:
    """A noisy picture of a filled shape, at a random place, size and tilt."""
    radius, tilt = random.uniform(7, 12), random.uniform(-0.3, 0.3)
    centre = random.uniform(radius, SIZE - radius, size=(2, 1, 1))
    rows, columns = (np.mgrid[:SIZE, :SIZE] - centre) / radius
    x = np.abs(columns * np.cos(tilt) + rows * np.sin(tilt))
    y = rows * np.cos(tilt) - columns * np.sin(tilt)
    inside = {
        "circle": np.hypot(x, y) < 1,
        "square": np.maximum(x, np.abs(y)) < 0.8,
        "triangle": (y < 0.8) & (1.8 * x < y + 1),
        "cross": (np.minimum(x, np.abs(y)) < 0.3) & (np.maximum(x, np.abs(y)) < 1),
    }[shape]
    return (inside + random.normal(0, random.uniform(0, 0.2), inside.shape)).astype("float32")


def examples(count: int, random: np.random.RandomState) -> tuple[paddle.Tensor, paddle.Tensor]:
    labels = random.randint(len(SHAPES), size=count)
    images = np.stack([draw(SHAPES[label], random) for label in labels])
    return paddle.to_tensor(images[:, None]), paddle.to_tensor(labels)


def network() -> nn.Layer:
    def stage(inputs: int, outputs: int) -> list[nn.Layer]:
        convolution = nn.Conv2D(inputs, outputs, 3, padding=1, bias_attr=False)
        return [convolution, nn.BatchNorm2D(outputs), nn.ReLU(), nn.MaxPool2D(2)]

    features = [*stage(1, 8), *stage(8, 16), *stage(16, 24), nn.AdaptiveAvgPool2D(1)]
    return nn.Sequential(*features, nn.Flatten(), nn.Linear(24, len(SHAPES)), nn.Softmax())


def train() -> nn.Layer:
    paddle.seed(0)
    random = np.random.RandomState(0)
    model = network()
    optimizer = paddle.optimizer.Adam(0.01, parameters=model.parameters())
    for _ in range(200):
        images, labels = examples(32, random)
        nn.functional.cross_entropy(model(images), labels, use_softmax=False).backward()
        optimizer.step()
        optimizer.clear_grad()

    model.eval()
    images, labels = examples(1000, random)
    right = int((model(images).argmax(1) == labels).sum())
    print(f"{right} of {len(labels)} new pictures are classified correctly")
    return model


if __name__ == "__main__":
    prefix = Path(__file__).parent / "model" / "shapes"
    paddle.jit.save(train(), str(prefix), input_spec=[IMAGE])
    prefix.with_suffix(".pdiparams.info").unlink(missing_ok=True)
