"""PaddleDetection, through Trainer.export. Its wheel has no configs."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from toolkit import Toolkit, config_file, override

_NAMES = """
    picodet_xs_320_coco_lcnet picodet_s_320_coco_lcnet ppyoloe_crn_s_300e_coco
    ppyoloe_plus_crn_s_80e_coco ppyoloe_plus_crn_t_auxhead_320_300e_coco
    ppyoloe_plus_sod_crn_s_80e_visdrone ppyoloe_seg_s_80e_coco ppyoloe_r_crn_s_3x_dota
    ppyolo_tiny_650e_coco ppyolo_mbv3_small_coco ppyolo_r18vd_coco ppyolov2_r50vd_dcn_365e_coco
    yolov3_mobilenet_v1_270e_coco yolov3_mobilenet_v3_large_270e_coco yolov3_darknet53_270e_coco
    yolox_nano_300e_coco yolox_cdn_tiny_300e_coco yolof_r50_c5_1x_coco
    ssd_mobilenet_v1_300_120e_voc ssdlite_mobilenet_v3_small_320_coco ssdlite_ghostnet_320_coco
    centernet_r18_140e_coco centernet_dla34_140e_coco
    centernet_shufflenetv2_140e_coco ttfnet_darknet53_1x_coco pafnet_lite_mobilenet_v3_20x_coco
    fcos_r50_fpn_1x_coco gfl_r18vd_1x_coco gflv2_r50_fpn_1x_coco retinanet_r50_fpn_1x_coco
    tood_r50_fpn_1x_coco faster_rcnn_r34_fpn_1x_coco faster_rcnn_r50_1x_coco
    faster_rcnn_dcn_r50_fpn_1x_coco cascade_rcnn_r50_fpn_1x_coco
    mask_rcnn_r50_fpn_1x_coco cascade_mask_rcnn_r50_fpn_1x_coco solov2_r50_fpn_1x_coco
    sparse_rcnn_r50_fpn_3x_pro100_coco detr_r50_1x_coco deformable_detr_r50_1x_coco
    dino_r50_4scale_1x_coco rtdetr_r18vd_6x_coco rtdetr_hgnetv2_l_6x_coco rtdetrv2_r18vd_120e_coco
    mask_rtdetr_hgnetv2_s_6x_coco yolox_convnext_s_36e_coco fcosr_x50_3x_dota
    tinypose_128x96 lite_hrnet_18_256x192_coco hrnet_w32_256x192 higherhrnet_hrnet_w32_512
    fairmot_dla34_30e_576x320 jde_darknet53_30e_576x320 centertrack_dla34_70e_mot17half
"""
# With their own heads, these take many seconds for each picture.
_FEW_MASKS = {"keep_top_k": 6}
_LIGHTER = {
    "mask_rcnn_r50_fpn_1x_coco": _FEW_MASKS,
    "cascade_mask_rcnn_r50_fpn_1x_coco": _FEW_MASKS,
    "solov2_r50_fpn_1x_coco": {"seg_feat_channels": 32, "num_classes": 3, "pre_nms_top_n": 50},
}
_LONGEST_SIDE = 320
_SMALL_SIZE = [192, 192]
_PROPOSALS = 40


def _used_inputs(specs: list[dict[str, Any]], program: Any, outputs: Any) -> list[dict[str, Any]]:
    """Stands for a function that fails on PIR at this commit."""
    operators = program.clone()._prune(targets=outputs).global_block().ops
    used = {op.attrs()["name"] for op in operators if op.name() == "pd_op.data"}
    return [{name: spec for name, spec in specs[0].items() if name in used}]


def _export(name: str, settings: dict[str, Any], folder: Path) -> None:
    from ppdet.core.workspace import load_config
    from ppdet.engine import trainer

    import paddle

    config = load_config(config_file(name))
    override(config, pretrained=None, post_nms_top_n=_PROPOSALS, **settings)
    if "FPN" in str(config[config.architecture]) or "DETR" in config.architecture:
        override(config.get("ResNet"), depth=18, groups=1, base_width=64)
    reader = config.get("TestMOTReader") or config["TestReader"]
    shape = reader.get("inputs_def", {}).get("image_shape") or [-1]
    if max(size or -1 for size in shape) > _LONGEST_SIDE:
        shape[-2:] = _SMALL_SIZE
        override(config, eval_size=_SMALL_SIZE)
    if paddle.__version__.startswith("3"):
        trainer._prune_input_spec = _used_inputs
    trainer.Trainer(config, mode="test").export(str(folder), for_fd=True)


TOOLKIT = Toolkit(
    "PaddleDetection",
    "666f597fd00d3157e84dd9fb2dd3f40bf9918ebc",
    {name: _LIGHTER.get(name, {}) for name in _NAMES.split()},
    _export,
    route="`Trainer.export` of each config, with NMS. Fixed sizes over 320 become 192, and R-CNNs"
    " keep 40 proposals and 6 masks. SOLOv2 has 3 classes and a head of 32 channels."
    " A ResNet under an FPN or a DETR has 18 layers.",
    imports="ppdet.engine",
    wheels="typeguard==2.13.3",
    unused="cv2 requests tqdm sklearn visualdl pycocotools shapely terminaltables matplotlib"
    " mpl_toolkits imgaug lap motmetrics pandas numba pyclipper",
    needs_checkout=True,
    sizes=((96, 128, 1), (128, 96, 1)),
)
