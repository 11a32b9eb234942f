"""PaddleSeg, through paddleseg.core.export. Its wheel has no configs."""

from __future__ import annotations

from pathlib import Path
from types import SimpleNamespace

from toolkit import Toolkit, config_file, override

_ANY_SIZE = """
    bisenet enet espnet fastscnn hardnet lpsnet_s mobileseg_ghostnet mobileseg_mobilenetv3
    mobileseg_shufflenetv2 pidnet_small portraitnet_eg1800 pp_humanseg_lite_mini pp_liteseg_stdc1
    segformer_b0 segnet segnext_mscan_t sfnet_resnet18 u2netp unet unet_plusplus ddrnet23
    bisenetv1_resnet18 attention_unet ann_resnet50 pointrend_resnet50 deeplabv3p_resnet50
    ocrnet_hrnetw18 fcn_uhrnetw18_small decoupledsegnet_resnet50 knet_s3_fcn_resnet50
    emanet_resnet50 ocrnet_hrformer_small
"""
# These get a ResNet18 in place of their config's deeper one.
_SHALLOW = """
    ccnet danet deeplabv3 dmnet encnet fastfcn gcnet glore isanet pspnet upernet
"""
# These are exported with --input_shape.
_SIDES = {
    "maskformer_swin_tiny": 128,
    "pp_mobileseg_tiny": 256,
    "rtformer_slim": 256,
    "seaformer_tiny": 256,
    "topformer_tiny": 256,
    "upernet_vit_adapter_tiny": 128,
}
# Its convolutions have a group for each image, so the export must fix the batch too.
_BATCHES = {"rtformer_slim": 1}
_CLASSES = 5


def _export(name: str, side: int | None, folder: Path) -> None:
    import yaml
    from paddleseg.core.export import export
    from paddleseg.cvlibs import Config

    is_shallow = name in _SHALLOW.split()
    config = Config(config_file(f"{name}_resnet*" if is_shallow else f"{name}_*")).dic
    if is_shallow:
        config["model"]["backbone"]["type"] = "ResNet18_vd"
    config["model"]["num_classes"] = _CLASSES
    for dataset in ("train_dataset", "val_dataset"):
        config[dataset] |= {"type": "Dataset", "num_classes": _CLASSES}
    override(config, pretrained=None, backbone_pretrained=None, pretrain=None, num_classes=_CLASSES)
    path = folder.parent / "config.yml"
    path.write_text(yaml.safe_dump(config))
    shape = side and [_BATCHES.get(name), 3, side, side]
    # Scores show an error that the class with the highest score would hide.
    flags = {"output_op": "none", "input_shape": shape, "model_path": None, "for_fd": True}
    export(SimpleNamespace(config=str(path), save_dir=str(folder), **flags))


TOOLKIT = Toolkit(
    "PaddleSeg",
    "d7975e7cb3b9102eae4eabcef5afb81b878473aa",
    dict.fromkeys((_SHALLOW + _ANY_SIZE).split()) | _SIDES,
    _export,
    route="The export of each config, with 5 classes and `--output_op none`, so that the scores "
    "are compared."
    " A name without a backbone, of a model that has a ResNet, was given ResNet18."
    " RTFormer has a batch of 1.",
    imports="paddleseg.core.export",
    unused="cv2 requests tqdm sklearn skimage visualdl filelock prettytable matplotlib pandas"
    " albumentations",
    needs_checkout=True,
)
