"""Why a model does not match. A run fails for any other that does not."""

CAUSES = {
    "PaddleOCR/rec_efficientb3_fpn_pren": "Rounding, which the seeded weights magnify. The first"
    " convolution differs by 3e-7, and the error grows from one squeeze-and-excitation gate to the"
    " next, without a jump at any other operator. Outputs differ by 2e-3.",
}
