"""PaddleSpeech, with the input specs of its export scripts. Its wheel has no configs."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from toolkit import Toolkit

_MELS = 80
_PHONES = 60
_NARROW = {"adim": 64, "aheads": 2, "elayers": 2, "dlayers": 2, "eunits": 128, "dunits": 128}
_CONFORMER = {"encoder_type": "conformer", "decoder_type": "conformer"}
_SPEEDY = {
    "vocab_size": _PHONES,
    "tone_size": 6,
    "encoder_dilations": [1, 3],
    "decoder_dilations": [1, 3],
}
_MULTI_BAND = {"out_channels": 4, "channels": 96, "upsample_scales": [5, 5, 3]}
_RECOGNIZER = {"feat_size": 161, "dict_size": 50, "num_rnn_layers": 2, "rnn_size": 64}

# The kind of route, the class, and its arguments.
_MODELS = {
    "fastspeech2": ("acoustic", "FastSpeech2", {"idim": _PHONES, "odim": _MELS, **_NARROW}),
    "fastspeech2_conformer": (
        "acoustic",
        "FastSpeech2",
        {"idim": _PHONES, "odim": _MELS, **_NARROW, **_CONFORMER},
    ),
    "speedyspeech": ("acoustic", "SpeedySpeech", _SPEEDY),
    "pwgan": ("vocoder", "PWGGenerator", {"layers": 3}),
    "melgan": ("vocoder", "MelGANGenerator", {"channels": 256}),
    "mb_melgan": ("vocoder", "MelGANGenerator", _MULTI_BAND),
    "hifigan": ("vocoder", "HiFiGANGenerator", {"channels": 64}),
    "deepspeech2offline": ("recognizer", "", {**_RECOGNIZER, "rnn_direction": "bidirect"}),
    "panns_cnn6": ("classifier", "cnn6", {}),
    "panns_cnn10": ("classifier", "cnn10", {}),
    "ecapa_tdnn": ("speaker", "", {"channels": [64, 64, 64, 64, 192]}),
    "mdtc": ("keyword", "", {"stack_num": 2, "stack_size": 4, "res_channels": 32}),
}


def _synthesizer(kind: str, network: str, settings: dict[str, Any]) -> Any:
    from paddlespeech.t2s import models
    from paddlespeech.t2s.modules.normalizer import ZScore

    import paddle

    model = getattr(models, network)(**settings)
    if kind == "vocoder":
        model.remove_weight_norm()
    wrapper = getattr(models, f"{network.removesuffix('Generator')}Inference")
    return wrapper(ZScore(paddle.randn([_MELS]) / 4, 1 + paddle.rand([_MELS])), model)


def _build(kind: str, network: str, settings: dict[str, Any]) -> tuple[Any, list[Any]]:
    from paddle.static import InputSpec

    if kind == "acoustic":
        names = ["phones", "tones"] if "tone_size" in settings else ["phones"]
        phones = [InputSpec([-1], "int64", name) for name in names]
        return _synthesizer(kind, network, settings), phones
    if kind == "vocoder":
        return _synthesizer(kind, network, settings), [InputSpec([-1, _MELS], name="logmel")]
    if kind == "recognizer":
        from paddlespeech.s2t.models.ds2 import DeepSpeech2InferModel

        specs = [InputSpec([-1, -1, settings["feat_size"]]), InputSpec([-1], "int64")]
        return DeepSpeech2InferModel(**settings), specs
    if kind == "classifier":
        from paddlespeech.cls import models

        backbone = getattr(models, network)(pretrained=False, extract_embedding=True)
        return models.SoundClassifier(backbone, 50), [InputSpec([-1, -1, 64])]
    if kind == "speaker":
        from paddlespeech.vector.models.ecapa_tdnn import EcapaTdnn

        return EcapaTdnn(_MELS, **settings), [InputSpec([-1, _MELS, -1])]
    from paddlespeech.kws.models.mdtc import MDTC, KWSModel

    backbone = MDTC(in_channels=_MELS, kernel_size=5, **settings)
    return KWSModel(backbone, 2), [InputSpec([-1, -1, _MELS])]


def _export(_: str, entry: tuple[str, str, dict[str, Any]], folder: Path) -> None:
    import paddle

    model, specs = _build(*entry)
    model.eval()
    traced = paddle.jit.to_static(model, input_spec=specs, full_graph=True)
    paddle.jit.save(traced, str(folder / "inference"))


TOOLKIT = Toolkit(
    "PaddleSpeech",
    "1.5.0",
    _MODELS,
    _export,
    route="Narrow networks, with the input specs of the toolkit's export scripts.",
    imports="paddlespeech.t2s.models",
    wheels="paddlespeech==1.5.0 typeguard==2.13.3",
    unused="ToJyutping braceexpand colorlog editdistance g2pM g2p_en h5py hyperpyyaml inflect jieba"
    " jsonlines kaldiio librosa loguru matplotlib nara_wpe numba onnxruntime opencc paddlenlp"
    " paddleslim pandas pathos ppdiffusers praatio pypinyin pypinyin_dict python_speech_features"
    " pyworld resampy sacrebleu sentencepiece sklearn soundfile textgrid timer tqdm visualdl yacs"
    " requests prettytable paddlespeech_ctcdecoders paddlespeech.audio paddlespeech.audiotools"
    " paddlespeech.t2s.frontend paddlespeech.t2s.datasets",
    in_slice="fastspeech2 hifigan ecapa_tdnn",
)
