"""Complex numbers, Fourier transforms and framing. Complex tensors come and go as pairs."""

from table import T, case

import paddle


def on_complex(function):
    def build(**inputs):
        given = {k: paddle.as_complex(v) if k in "zw" else v for k, v in inputs.items()}
        results = function(**given)
        results = results if isinstance(results, (list, tuple)) else [results]
        return [paddle.as_real(r) if paddle.is_complex(r) else r for r in results]

    return build


OF_ONE = {
    "parts": lambda z: [paddle.real(z), paddle.imag(z), paddle.conj(z)],
    "polar": lambda z: [paddle.abs(z), paddle.angle(z)],
    "scale": lambda z: [paddle.scale(z, 2.0, 1.0), paddle.scale(z, -0.5, 1.0, False), z / 4],
    "cast": lambda z: [z.cast("complex128"), z.cast("float32")],
    "transpose": lambda z: z.transpose([1, 0]),
    "reshape": lambda z: [z.reshape([-1]), z.reshape([0, 1, 3])],
    "squeeze": lambda z: [z.unsqueeze(-1), z.unsqueeze(0).squeeze(0)],
    "slice": lambda z: [z[:, 1:], z[-1], z[:, ::2], paddle.flip(z, [-1]), paddle.roll(z, 1, -1)],
    "join": lambda z: [paddle.concat([z, z], -1), *paddle.split(z, [1, 2], -1)],
    "repeat": lambda z: [paddle.tile(z, [2]), paddle.assign(z), paddle.shape(z)],
    "sum": lambda z: [z.sum(-1), z.sum()],
    "frame": lambda z: paddle.signal.frame(z, 2, 1),
    "pad": lambda z: paddle.nn.functional.pad(z.unsqueeze(0), [1, 2], "reflect", data_format="NCL"),
}
# Paddle 2's Python functions turn these down.
ONLY_PIR = {"cast", "slice", "join", "repeat", "frame", "pad"}
for name, function in OF_ONE.items():
    case(
        f"complex/{name}",
        on_complex(function),
        z=T([-1, 3, 2]),
        only="pir" if name in ONLY_PIR else None,
    )
case(
    "complex/arithmetic",
    on_complex(lambda z, w: [z + w, z - w, z * w, z / w]),
    z=T([-1, 3, 2]),
    w=T([3, 2]),
)
case(
    "complex/with_real",
    on_complex(lambda z, x: [z * x, x + z, z / x, x / z]),
    z=T([2, 3, 2]),
    x=T([3]),
)
case("complex/float64", on_complex(lambda z: [z * z, z.abs()]), z=T([3, 2], "float64"))
case(
    "complex/made",
    on_complex(lambda x, y: [paddle.complex(x, y), x.cast("complex64")]),
    x=T([-1, 1]),
    y=T([3]),
    only="pir",
)
case(
    "complex/made/legacy",
    on_complex(lambda x, y: paddle.complex(x, y)),
    x=T([2]),
    y=T([2]),
    only="legacy",
)
case(
    "complex/phase", on_complex(lambda x, y: x * paddle.exp(y * 1j)), x=T([3]), y=T([3]), only="pir"
)

fft = paddle.fft
for norm in ["backward", "forward", "ortho"]:
    case(
        f"fft/c2c/{norm}",
        on_complex(lambda z, norm=norm: [fft.fft(z, norm=norm), fft.ifft(z, norm=norm)]),
        z=T([-1, 4, 2]),
        lowest=7,
    )
    case(
        f"fft/r2c/{norm}",
        on_complex(
            lambda x, norm=norm: [f(x, norm=norm) for f in (fft.rfft, fft.ihfft, fft.fft, fft.ifft)]
        ),
        x=T([-1, 5]),
        lowest=7,
    )
    case(
        f"fft/c2r/{norm}",
        on_complex(
            lambda z, norm=norm: [
                fft.irfft(z, norm=norm),
                fft.hfft(z, norm=norm),
                fft.irfft(z, 5, norm=norm),
            ]
        ),
        z=T([-1, 3, 2]),
        lowest=7,
    )
case("fft/axes/c2c", on_complex(lambda z: [fft.fftn(z), fft.ifft(z, axis=0)]), z=T([3, 2, 4, 2]))
case(
    "fft/axes/r2c", on_complex(lambda x: [fft.rfftn(x, axes=[2, 0]), fft.ihfft2(x)]), x=T([4, 2, 3])
)
case(
    "fft/axes/c2r", on_complex(lambda z: [fft.irfft2(z), fft.hfftn(z, axes=[1, 0])]), z=T([3, 4, 2])
)
case(
    "fft/dynamic",
    on_complex(lambda x: [fft.rfft(x), fft.irfft(fft.rfft(x), norm="ortho")]),
    x=T([(6, 7, 8)]),
)
case("fft/float64", on_complex(lambda x: fft.rfft(x)), x=T([2, 6], "float64"))
case("fft/one_node", on_complex(lambda z: fft.fft(z)), z=T([2, 8, 2]), nodes={"DFT": 1, "*": 1})
case("fft/400", on_complex(lambda x: fft.rfft(x, norm="ortho")), x=T([1, 400]))

for axis, shape in [(-1, [2, (7, 10)]), (0, [(7, 10), 2]), (0, [8]), (-1, [8])]:
    case(
        f"frame/{axis}/{len(shape)}",
        lambda x, axis=axis: paddle.signal.frame(x, 4, 3, axis),
        x=T(shape, "int32" if len(shape) == 1 else "float32"),
    )
for hop in (1, 2, 5):
    case(
        f"overlap_add/{hop}",
        lambda x, hop=hop: paddle.signal.overlap_add(x, hop),
        x=T([2, 5, (1, 3)]),
    )
case("overlap_add/first", lambda x: paddle.signal.overlap_add(x, 2, 0), x=T([-1, 3, 2, 2]))
case(
    "overlap_add/matrix",
    lambda x: [paddle.signal.overlap_add(x, 2, axis) for axis in (0, -1)],
    x=T([4, 3], "int64"),
)


stft = paddle.signal.stft
case("stft", on_complex(lambda x: stft(x, 8, 2, win_length=6)), x=T([-1, (12, 17)]))
case(
    "stft/power",
    lambda x: stft(x, 8, 3, center=False, normalized=True, onesided=False).abs() ** 2,
    x=T([1, 14]),
)
case("istft", on_complex(lambda z: paddle.signal.istft(z, 8, 2, win_length=6)), z=T([2, 5, 4, 2]))
