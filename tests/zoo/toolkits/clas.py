"""PaddleClas. Its wheel has the networks but not the engine, whose steps are taken here."""

from __future__ import annotations

import re
from pathlib import Path

from toolkit import Toolkit

_NAMES = """
    MobileNetV1_x0_25 MobileNetV2_x0_25 MobileNetV3_small_x0_35 MobileNetV4_conv_small
    MobileNetV4_hybrid_medium FasterNet_T0 StarNet_S1 ResNet18 ResNet18_vd ResNet50_vc InceptionV3
    PPLCNet_x0_25 PPLCNetV2_small ESNet_x0_25 PPHGNet_tiny PPHGNetV2_B0 ResNeXt50_32x4d
    Res2Net50_26w_4s SE_ResNet18_vd SE_ResNeXt50_32x4d DPN68 DSNet_tiny DenseNet121 EfficientNetB0
    EfficientNetV2_S ResNeSt50_fast_1s1x64d GoogLeNet MobileFaceNet ShuffleNetV2_x0_25
    GhostNet_x0_5 AlexNet InceptionV4 Xception41 Xception41_deeplab SqueezeNet1_1 DarkNet53
    RegNetX_200MF ViT_small_patch16_224 DeiT_tiny_distilled_patch16_224
    SwinTransformer_tiny_patch4_window7_224 SwinTransformerV2_tiny_patch4_window8_256
    CSWinTransformer_tiny_224 MixNet_S ReXNet_1_0 pcpvt_small alt_gvt_small LeViT_128S DLA46_c
    RedNet26 TNT_small HarDNet39_ds CSPDarkNet53 PVT_V2_B0 MobileViT_XXS RepVGG_A0 VAN_B0 PeleeNet
    CLIP_vit_base_patch32_224 ConvNeXt_tiny NextViT_small_224 CvT_13_224 MicroNet_M0
    MobileNeXt_x0_35 MobileViTV2_x0_5 TinyNet_E MobileViTV3_XXS UniFormer_small HRNet_W18_C VGG11
    cae_base_patch16_224
"""
# The networks that take only the size that they are trained at.
_SIDES = {
    "MobileFaceNet": 112,
    "_256|MobileViT": 256,
    "_224|DSNet|GoogLeNet|AlexNet|pcpvt|gvt|LeViT|TNT|PVT|VGG|UniFormer": 224,
    "DLA|Efficient|Tiny|Mix": 224,
}
_USUAL_SIDE = 128


def _side(name: str) -> int:
    return next((side for key, side in _SIDES.items() if re.search(key, name)), _USUAL_SIDE)


def _export(name: str, side: int, folder: Path) -> None:
    from paddleclas.ppcls.arch import build_model
    from paddleclas.ppcls.utils.logger import init_logger

    import paddle

    init_logger()

    class Classifier(paddle.nn.Layer):
        def __init__(self) -> None:
            super().__init__()
            self.network = build_model({"Arch": {"name": name, "pretrained": False}}, "export")

        def forward(self, x: paddle.Tensor) -> paddle.Tensor:
            logits = self.network(x)
            return paddle.nn.functional.softmax(logits[0] if isinstance(logits, list) else logits)

    model = Classifier()
    model.eval()
    for layer in model.sublayers():
        layer.eval()
        if hasattr(layer, "re_parameterize") and not layer.is_repped:
            layer.re_parameterize()
    specs = [paddle.static.InputSpec([None, 3, side, side], "float32")]
    paddle.jit.save(paddle.jit.to_static(model, input_spec=specs), str(folder / "inference"))


TOOLKIT = Toolkit(
    "PaddleClas",
    "2.6.0",
    {name: _side(name) for name in _NAMES.split()},
    _export,
    route="The wheel's `build_model`, exported with a softmax as the engine does, at a fixed size.",
    imports="paddleclas.ppcls.arch",
    wheels="paddleclas==2.6.0",
    unused="cv2 requests tqdm sklearn visualdl prettytable faiss easydict paddleclas.paddleclas",
    in_slice="PPLCNet_x0_25 ShuffleNetV2_x0_25 DeiT_tiny_distilled_patch16_224",
)
