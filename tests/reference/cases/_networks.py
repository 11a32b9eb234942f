"""Small whole networks of kinds that the model collection lacks."""

import paddle.nn.functional as F

import paddle
from paddle import nn

VOCABULARY = 12


def attend(query, keys, values):
    """One query of shape [batch, heads, 1, size] attends to everything cached so far."""
    scores = paddle.matmul(query, keys, transpose_y=True) * query.shape[-1] ** -0.5
    return paddle.matmul(F.softmax(scores), values)


class GreedyDecoder(nn.Layer):
    """Emits tokens until every row has emitted 0, or a limit is reached."""

    def __init__(self, width=8):
        super().__init__()
        self.embedding = nn.Embedding(VOCABULARY, width)
        self.cell = nn.GRUCell(width, width)
        self.head = nn.Linear(width, VOCABULARY)

    def forward(self, state):
        token = paddle.ones([paddle.shape(state)[0]], "int64")
        finished = token == 0
        step = paddle.zeros([], "int64")
        tokens = []
        while step < 9 and not paddle.all(finished):
            state, _ = self.cell(self.embedding(token), state)
            token = paddle.argmax(self.head(state), axis=-1)
            finished = paddle.logical_or(finished, token == 0)
            tokens.append(token)
            step += 1
        return paddle.stack(tokens, axis=1), state


class IfInWhile(nn.Layer):
    """Takes one of three paths on each trip, by the data."""

    def __init__(self, width=8):
        super().__init__()
        self.grow = nn.Linear(width, width)
        self.shrink = nn.Linear(width, width)

    def forward(self, state):
        step = paddle.zeros([], "int64")
        total = paddle.zeros_like(state)
        while step < 6:
            if state.mean() > 0:
                state = paddle.tanh(self.shrink(state)) - 0.5
            elif step % 2 == 0:
                state = self.grow(state) + 1
            else:
                state = -state
            total = total + state
            step += 1
        return total, state


class BertEncoder(nn.Layer):
    """Embeddings, post-norm layers under a padding mask, and a pooler."""

    def __init__(self, width=8, depth=1):
        super().__init__()
        self.words = nn.Embedding(VOCABULARY, width)
        self.positions = nn.Embedding(16, width)
        self.norm = nn.LayerNorm(width, epsilon=1e-12)
        self.layers = nn.LayerList(
            nn.TransformerEncoderLayer(width, 2, 2 * width, activation="gelu") for _ in range(depth)
        )
        self.pooler = nn.Linear(width, width)

    def forward(self, input_ids, attention_mask):
        positions = paddle.cumsum(paddle.ones_like(input_ids), axis=1) - 1
        hidden = self.norm(self.words(input_ids) + self.positions(positions))
        mask = (1 - attention_mask.astype("float32")).unsqueeze([1, 2]) * -1e4
        for layer in self.layers:
            hidden = layer(hidden, mask)
        return hidden, paddle.tanh(self.pooler(hidden[:, 0]))


class CachedDecoder(nn.Layer):
    """Decodes in a loop whose keys and values grow by one position on each trip."""

    def __init__(self, width=8):
        super().__init__()
        self.size = width // 2
        self.embedding = nn.Embedding(VOCABULARY, width)
        self.projection = nn.Linear(width, 3 * width)
        self.norm = nn.LayerNorm(width)
        self.head = nn.Linear(width, VOCABULARY)

    def project(self, hidden):
        packed = self.projection(self.norm(hidden)).reshape([0, 0, 2, 3 * self.size])
        return paddle.split(packed.transpose([0, 2, 1, 3]), 3, axis=-1)

    def forward(self, input_ids):
        _, keys, values = self.project(self.embedding(input_ids))
        token = input_ids[:, -1:]
        score = paddle.zeros_like(token).astype("float32")
        step = paddle.zeros([], "int64")
        while step < 5:
            hidden = self.embedding(token)
            query, key, value = self.project(hidden)
            keys = paddle.concat([keys, key], axis=2)
            values = paddle.concat([values, value], axis=2)
            mixed = attend(query, keys, values).transpose([0, 2, 1, 3]).flatten(2)
            logits = F.log_softmax(self.head(hidden + mixed))
            token = paddle.argmax(logits, axis=-1)
            score = score + logits.max(axis=-1)
            input_ids = paddle.concat([input_ids, token], axis=1)
            step += 1
        return input_ids, score


class SpeechFrontEnd(nn.Layer):
    """A waveform's log power in learned bands of its short-time Fourier transform."""

    def __init__(self, width=8):
        super().__init__()
        self.window_length = 2 * width
        self.bands = nn.Linear(width + 1, 4)

    def forward(self, waveform):
        spectrum = paddle.signal.stft(waveform, self.window_length, self.window_length // 4)
        power = paddle.real(spectrum) ** 2 + paddle.imag(spectrum) ** 2
        return self.bands(paddle.log(power + 0.1).transpose([0, 2, 1]))
