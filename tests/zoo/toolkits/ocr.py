"""PaddleOCR, through ppocr.utils.export_model. Its wheel has neither networks nor configs."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from toolkit import Toolkit, config_file, override

_NAMES = """
    PP-OCRv3_mobile_det PP-OCRv4_mobile_det PP-OCRv4_server_det PP-OCRv5_server_det det_mv3_db
    det_mv3_east det_mv3_pse det_r18_vd_ct det_r50_db++_icdar15 det_r50_vd_dcn_fce_ctw
    det_r50_vd_sast_icdar15 det_repsvtr_db e2e_r50_vd_pg cls_mv3 ch_PP-OCRv2_rec
    PP-OCRv3_mobile_rec PP-OCRv4_mobile_rec PP-OCRv4_server_rec PP-OCRv5_server_rec ch_RepSVTR_rec
    ch_SVTRv2_rec rec_mv3_none_bilstm_ctc rec_mv3_none_none_ctc rec_mv3_tps_bilstm_ctc
    rec_mv3_tps_bilstm_att rec_mtb_nrtr rec_r31_sar rec_r31_robustscanner rec_r32_gaspin_bilstm_att
    rec_r45_abinet rec_r45_visionlan rec_r50_fpn_srn rec_resnet_rfl_att rec_satrn rec_svtrnet
    rec_svtrnet_cppd_base_en rec_vit_parseq rec_vitstr_none_ce rec_efficientb3_fpn_pren rec_d28_can
    LaTeX_OCR_rec UniMERNet PP-FormulaNet-S sr_telescope SLANet
    SLANet_plus SLANeXt_wired table_mv3 table_master
"""
# An untrained decoder seldom ends by itself.
_MOST_TOKENS = 12
_SETTINGS = {
    "LaTeX_OCR_rec": {"encoder_depth": 1},
    "rec_satrn": {"n_layers": 1},
    # The refinement moves a tensor to the GPU.
    "rec_vit_parseq": {"depth": 1, "refine_iters": 0},
    "rec_mtb_nrtr": {"num_encoder_layers": 1},
}


def _export(name: str, settings: dict[str, Any], folder: Path) -> None:
    import yaml
    from ppocr.utils import export_model

    import paddle

    config = yaml.load(Path(config_file(name)).read_bytes(), yaml.Loader)
    override(config, pretrained_model=None, pretrained=None, checkpoints=None, **settings)
    override(config, max_new_tokens=_MOST_TOKENS)
    if config["Architecture"]["model_type"] == "table":
        override(config, max_text_length=_MOST_TOKENS)
    config["Global"]["export_with_pir"] = paddle.__version__.startswith("3")
    if "LaTeX" in name or "MERNet" in name or "Formula" in name:
        # Their own would load a tokenizer, which the export has no use for.
        config["PostProcess"] = {"name": "ClsPostProcess"}
    build = export_model.build_model

    def build_briefer(architecture: dict[str, Any]) -> Any:
        model = build(architecture)
        if architecture["algorithm"] == "LaTeXOCR":
            model.head.max_seq_len = _MOST_TOKENS
            paddle.multinomial = lambda chances, _: chances.argmax(-1, keepdim=True)
        if architecture["algorithm"] == "NRTR":
            # Otherwise the loop holds the length of its first trip, and Paddle stops in the second.
            model.head.embedding.register_forward_pre_hook(
                lambda _, tokens: paddle.jit.api.set_dynamic_shape(tokens[0], [-1, -1])
            )
        return model

    export_model.build_model = build_briefer
    export_model.export(config, save_path=str(folder))


TOOLKIT = Toolkit(
    "PaddleOCR",
    "79f652f5f5ccb4293f819fc8d347d5353f0c751a",
    {name: _SETTINGS.get(name, {}) for name in _NAMES.split()},
    _export,
    route="The export of each config. Table and formula decoders are cut to 12 tokens. SATRN,"
    " ParseQ, NRTR and LaTeX-OCR have one encoder layer. ParseQ lacks its refinement, which needs a"
    " GPU. NRTR's tokens are declared of dynamic length, without which Paddle cannot run its"
    " export. LaTeX-OCR takes the likeliest token, where it would draw one.",
    imports="ppocr.utils.export_model",
    wheels="numpy==1.26.4",
    unused="cv2 requests tqdm skimage shapely pyclipper lmdb rapidfuzz albumentations albucore"
    " tokenizers ftfy lanms ppocr.postprocess.pse_postprocess",
    needs_checkout=True,
)
