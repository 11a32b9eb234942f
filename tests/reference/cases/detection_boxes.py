"""Making, decoding and clipping boxes."""

import numpy as np
from cases._boxes import ONE_IMAGE, both, boxes, counts
from table import T, V, legacy

IMAGES = counts([[60, 90], [50, 40]], [[33, 47]])
YOLO = {
    "X": T([(2, 1), 14, (2, 3), (3, 2)]),
    "ImgSize": IMAGES,
    "anchors": [10, 13, 33, 23],
    "class_num": 2,
    "conf_thresh": 0.3,
    "downsample_ratio": 16,
    "clip_bbox": True,
    "scale_x_y": 1.0,
    "iou_aware": False,
    "iou_aware_factor": 0.5,
}


def yolo(name, **arguments):
    both(f"yolo_box/{name}", "yolo_box", YOLO | arguments, ["Boxes", "Scores"])


yolo("dynamic")
yolo("unclipped_and_stretched", clip_bbox=False, scale_x_y=1.2)
yolo("iou_aware", X=T([(2, 1), 16, 2, 3]), iou_aware=True, iou_aware_factor=0.4)
yolo("float64", X=T([(2, 1), 14, 1, 2], "float64"))
yolo(
    "at_the_threshold",
    X=V(np.zeros((1, 14, 1, 1), "float32")),
    ImgSize=counts([[9, 9]]),
    conf_thresh=0.5,
)
yolo("overflowing", X=T([(2, 1), 14, 2, 2], "float32", (-120, 120)))
legacy(
    "yolo_box/defaults",
    "yolo_box",
    X=T([1, 6, 2, 2], "float32", (-6, 2)),
    ImgSize=counts([[64, 48]]),
    anchors=[30, 61],
    out=["Boxes", "Scores"],
    lowest=7,
)

CODER = {
    "PriorBox": boxes((3,), (4,)),
    "PriorBoxVar": None,
    "TargetBox": T([2, (3, 4), 4]),
    "code_type": "decode_center_size",
    "box_normalized": True,
    "axis": 0,
    "variance": [],
}
VARIANCES = {
    "plain": {},
    "tensor": {"PriorBoxVar": T([(3, 4), 4], "float32", (0.1, 1)), "box_normalized": False},
    "attribute": {"variance": [0.1, 0.2, 0.3, 0.4]},
}
CODINGS = {
    "decode": {},
    "decode_rows": {"TargetBox": T([(3, 4), 2, 4]), "axis": 1},
    "encode": {"TargetBox": boxes((2,), (1,), sizes=(-9, 9)), "code_type": "encode_center_size"},
}
for coding, form in CODINGS.items():
    for kind, variance in VARIANCES.items():
        both(f"box_coder/{coding}_{kind}", "box_coder", CODER | form | variance, "OutputBox")
legacy("box_coder/defaults", "box_coder", PriorBox=boxes((3,)), TargetBox=boxes((2,)))
both(
    "box_coder/float64",
    "box_coder",
    CODER | {"PriorBox": boxes((3,), dtype="float64"), "TargetBox": T([1, 3, 4], "float64")},
    "OutputBox",
)


def box_clip(name, shape, info, lod=True, dtype="float32"):
    inputs = {
        "Input": T(shape, dtype, (-10, 40), lod=lod),
        "ImInfo": V(*info, dtype, shape=[-1, 3]),
    }
    both(f"box_clip/{name}", "box_clip", inputs, "Output", warns=ONE_IMAGE)


box_clip("scale", [-1, 4], [[[40.0, 60, 2]]])
box_clip("halves_round_up", [6, 4], [[[25.0, 41, 2]], [[20.0, 31, 1.5]]])
box_clip("two_boxes", [2, 4], [[[20.0, 30, 1]]])
box_clip("one_row", [1, 2, 4], [[[20.0, 30, 1]]])
box_clip("by_class", [-1, 3, 4], [[[20.0, 30, 1]]])
box_clip("batch", [2, 3, 4], [[[20.0, 30, 1], [45, 21, 2]]], lod=[[1, 1]])
box_clip("float64", [3, 4], [[[20.0, 30, 0.8]]], dtype="float64")

MAPS = {
    "Input": T([1, 1, (2, 3), (3, 1)]),
    "Image": T([1, 1, (10, 12), (13, 5)], "float32", (0, 0)),
}
VARIANCE = [0.1, 0.1, 0.2, 0.2]
PRIOR = MAPS | {
    "min_sizes": [2.0, 5.0],
    "max_sizes": [],
    "aspect_ratios": [2.0],
    "variances": VARIANCE,
    "flip": False,
    "clip": False,
    "step_w": 0.0,
    "step_h": 0.0,
    "offset": 0.5,
    "min_max_aspect_ratios_order": False,
}
PRIORS = ["Boxes", "Variances"]


def prior(name, **arguments):
    both(f"prior_box/{name}", "prior_box", PRIOR | arguments, PRIORS)


prior("dynamic")
prior("steps", step_w=4.0, step_h=3.0, offset=0.25, clip=True)
prior("one_step", step_w=4.0, min_sizes=[3.0])
prior("repeated_ratios", min_sizes=[3.0], aspect_ratios=[1.0, 2.0, 0.5, 2.0, 3.0], flip=True)
prior("max_sizes", max_sizes=[4.0, 9.0])
prior("max_sizes_second", max_sizes=[4.0, 9.0], min_max_aspect_ratios_order=True)
prior("float64", Input=T([1, 1, 2, 1], "float64"), Image=T([1, 1, 4, 3], "float64"))
legacy(
    "prior_box/defaults",
    "prior_box",
    **MAPS,
    min_sizes=[6.0],
    aspect_ratios=[2.0],
    variances=VARIANCE,
    out=PRIORS,
)

DENSITY = MAPS | {
    "fixed_sizes": [2.0, 5.0],
    "densities": [2, 1],
    "variances": VARIANCE,
    "out": PRIORS,
}
legacy("density_prior_box/defaults", "density_prior_box", **DENSITY, fixed_ratios=[1.0, 2.0])
legacy(
    "density_prior_box/flat",
    "density_prior_box",
    **DENSITY | {"densities": [1, 3]},
    fixed_ratios=[0.5],
    step_w=8.0,
    step_h=7.0,
    offset=0.25,
    clip=False,
    flatten_to_2d=True,
)

ANCHORS = {"variances": VARIANCE, "anchor_sizes": [32.0, 50.0], "out": ["Anchors", "Variances"]}
legacy(
    "anchor_generator/defaults",
    "anchor_generator",
    Input=MAPS["Input"],
    aspect_ratios=[0.5, 1.0, 2.0],
    **ANCHORS,
)
for dtype in ("float32", "float64"):
    legacy(
        f"anchor_generator/strides_{dtype}",
        "anchor_generator",
        Input=T([1, 1, 2, 2], dtype),
        aspect_ratios=[0.7, 3.0],
        stride=[3.0, 6.0],
        offset=0.25,
        **ANCHORS,
    )

for label, score, clip in [
    ("plain", T([(5, 2), 3], between=(0, 1)), None),
    ("unassigned", T([(5, 2), 3], between=(-3, 0)), 0.1),
]:
    legacy(
        f"decode_and_assign/{label}",
        "box_decoder_and_assign",
        PriorBox=boxes((5,), (2,)),
        PriorBoxVar=V([0.1, 0.1, 0.2, 0.2]),
        TargetBox=T([(5, 2), 12]),
        BoxScore=score,
        box_clip=clip,
        out=["DecodeBox", "OutputAssignBox"],
    )
legacy("polygon_box_transform", "polygon_box_transform", Input=T([-1, 4, (2, 1), (3, 5)]))
for normalized in (True, False):
    legacy(
        f"iou_similarity/{normalized}",
        "iou_similarity",
        X=boxes((4,), (2,), span=9, sizes=(-2, 9)),
        Y=boxes((5,), (3,), span=9),
        box_normalized=normalized,
    )
