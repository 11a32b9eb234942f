"""Paddle's layers as users export them: made first, and then saved with paddle.jit.save."""

from table import T, case, made

import paddle
from paddle import nn

SEQUENCE, SIGNAL, IMAGE, VOLUME = [-1, -1, 4], [-1, 2, -1], [-1, 2, -1, -1], [-1, 2, 2, 3, 3]

LAYERS = {
    "LSTM": (lambda: nn.LSTM(4, 3), SEQUENCE),
    "LSTM/deep": (lambda: nn.LSTM(4, 2, 2, "bidirect", dropout=0.5), SEQUENCE),
    "GRU": (lambda: nn.GRU(4, 3, time_major=True), SEQUENCE),
    "SimpleRNN": (lambda: nn.SimpleRNN(4, 3, direction="bidirect"), SEQUENCE),
    "LSTMCell": (lambda: nn.LSTMCell(4, 2), [-1, 4]),
    "GRUCell": (lambda: nn.GRUCell(4, 2), [-1, 4]),
    "BiRNN": (lambda: nn.BiRNN(nn.SimpleRNNCell(4, 2), nn.SimpleRNNCell(4, 2)), SEQUENCE),
    "Linear": (lambda: nn.Linear(4, 3), SEQUENCE),
    "LayerNorm": (lambda: nn.LayerNorm(4), SEQUENCE),
    "MultiHeadAttention": (lambda: nn.MultiHeadAttention(4, 2), SEQUENCE),
    "TransformerEncoderLayer": (lambda: nn.TransformerEncoderLayer(4, 2, 4), SEQUENCE),
    "Conv1D": (lambda: nn.Conv1D(2, 3, 3, padding=1), SIGNAL),
    "Conv1DTranspose": (lambda: nn.Conv1DTranspose(2, 3, 3, 2), SIGNAL),
    "Conv2D/reflect": (lambda: nn.Conv2D(2, 2, 3, padding=1, padding_mode="reflect"), IMAGE),
    "Conv2DTranspose": (lambda: nn.Conv2DTranspose(2, 1, 2), IMAGE),
    "Conv3D": (lambda: nn.Conv3D(2, 2, 2), VOLUME),
    "BatchNorm1D": (lambda: nn.BatchNorm1D(2), SIGNAL),
    "BatchNorm3D": (lambda: nn.BatchNorm3D(2), VOLUME),
    "InstanceNorm2D": (lambda: nn.InstanceNorm2D(2), IMAGE),
    "GroupNorm": (lambda: nn.GroupNorm(1, 2), IMAGE),
    "PReLU": (lambda: nn.PReLU(2), IMAGE),
    "Dropout2D": (lambda: nn.Dropout2D(0.3), IMAGE),
    "AlphaDropout": (lambda: nn.AlphaDropout(0.3), SIGNAL),
    "weight_norm": (lambda: nn.utils.weight_norm(nn.Conv1D(2, 2, 2)), SIGNAL),
    "spectral_norm": (lambda: nn.utils.spectral_norm(nn.Linear(4, 3)), SEQUENCE),
}
for name, (make, shape) in LAYERS.items():
    case(
        name,
        lambda x, make=make: paddle.utils.flatten(made(make)(x)),
        x=T(shape),
        eager=True,
        only=["legacy", "pir", "pir-3.3"],
    )
