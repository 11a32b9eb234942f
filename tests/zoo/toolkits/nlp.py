"""PaddleNLP's transformers, through its export_model, with two narrow layers each."""

from __future__ import annotations

import inspect
from pathlib import Path

from toolkit import Toolkit

_NAMES = """
    AlbertModel BertModel BertForQuestionAnswering BigBirdModel ConvBertModel
    DebertaModel DebertaV2Model DistilBertModel ElectraModel ErnieModel
    ErnieForSequenceClassification UIE ErnieCtmModel ErnieGramModel ErnieMModel FNetModel
    FunnelModel GAUAlphaModel LayoutLMModel MegatronBertModel MobileBertModel MPNetModel
    NystromformerModel PPMiniLMModel RemBertModel RobertaModel RoFormerModel RoFormerv2Model
    SkepModel SqueezeBertModel TinyBertModel XLMModel XLNetModel BartModel MBartModel
    BlenderbotModel BlenderbotSmallModel PegasusModel T5EncoderModel MT5EncoderModel GPTForCausalLM
    GPTJModel CodeGenModel CTRLModel OPTModel BloomModel LlamaForCausalLM RWModel
    MixtralModel CLIPTextModel CLIPVisionModel BlipVisionModel BitModel DPTModel
    UnifiedTransformerModel UNIMOModel ArtistModel ErnieCodeEncoderModel GLMModel
    ChatGLMv2Model LukeModel ClapTextModel ChineseCLIPTextModel BlipTextModel
    ErnieViLVisionModel Blip2VisionModel CLIPSegVisionModel
"""
# Of paddlenlp.seq2vec, with the arguments after the width. They follow an embedding.
_ENCODERS = {
    "BoWEncoder": [],
    "CNNEncoder": [16, (2, 3)],
    "GRUEncoder": [32, 2, "bidirect", 0.0, "max"],
    "LSTMEncoder": [32, 2, "bidirect"],
    "RNNEncoder": [32, 1, "forward", 0.0, "mean"],
    "TCNEncoder": [[32, 32]],
}
_WIDTH = 64
_SMALL = {
    2: "num_hidden_layers n_layer n_layers num_layers encoder_layers decoder_layers"
    " num_encoder_layers num_decoder_layers",
    4: "num_attention_heads n_head n_heads num_heads encoder_attention_heads"
    " decoder_attention_heads num_key_value_heads",
    16: "d_head d_kv rotary_dim kv_channels",
    _WIDTH: "hidden_size embedding_size d_model n_embd emb_dim word_embed_proj_dim",
    128: "intermediate_size d_ff d_inner encoder_ffn_dim decoder_ffn_dim",
}


def _export_encoder(name: str, arguments: list[object], folder: Path) -> None:
    from paddlenlp import seq2vec

    import paddle

    class Text(paddle.nn.Layer):
        def __init__(self) -> None:
            super().__init__()
            self.embedding = paddle.nn.Embedding(100, _WIDTH)
            self.encoder = getattr(seq2vec, name)(_WIDTH, *arguments)

        def forward(self, ids: paddle.Tensor, lengths: paddle.Tensor | None = None) -> object:
            words = self.embedding(ids)
            return self.encoder(words) if lengths is None else self.encoder(words, lengths)

    model = Text()
    model.eval()
    specs = [paddle.static.InputSpec([None, None], "int64", "ids")]
    if "sequence_length" in inspect.signature(model.encoder.forward).parameters:
        specs.append(paddle.static.InputSpec([None], "int64", "lengths"))
    paddle.jit.save(model, str(folder / "model"), specs)


def _export(name: str, arguments: list[object] | None, folder: Path) -> None:
    from paddle.static import InputSpec
    from paddlenlp import transformers

    if arguments is not None:
        return _export_encoder(name, arguments, folder)
    network = getattr(transformers, name)
    known = vars(network.config_class())
    small = {key: size for size, keys in _SMALL.items() for key in keys.split() if key in known}
    model = network(network.config_class(**small))
    if "pixel_values" in inspect.signature(model.forward).parameters:
        side = getattr(model.config, "image_size", 64)
        spec = InputSpec([None, 3, side, side], "float32", "pixel_values")
    else:
        spec = InputSpec([None, None], "int64", "input_ids")
    transformers.export_model(model, [spec], str(folder))


TOOLKIT = Toolkit(
    "PaddleNLP",
    "2.8.1",
    dict.fromkeys(_NAMES.split()) | _ENCODERS,
    _export,
    route="`export_model` of each class, with two layers of width 64. The `seq2vec` encoders"
    " follow an embedding.",
    imports="paddlenlp.transformers",
    wheels="paddlenlp==2.8.1 colorlog==6.9.0 tqdm==4.70.2 safetensors==0.8.0",
    unused="aistudio_sdk datasets fastapi filelock huggingface_hub jieba jinja2 multiprocess pandas"
    " pydantic regex requests rich sentencepiece seqeval sklearn uvicorn paddlenlp.server"
    " paddlenlp.taskflow paddlenlp.experimental paddlenlp.dataaug paddlenlp.datasets"
    " paddlenlp.prompt paddlenlp.metrics paddlenlp.peft paddlenlp.trainer paddlenlp.quantization",
    in_slice="ErnieModel GPTForCausalLM T5EncoderModel LSTMEncoder GRUEncoder",
)
