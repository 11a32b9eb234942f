"""Region proposals, pooling over regions, and deformable convolution."""

import numpy as np
from cases._boxes import ONE_IMAGE, both, boxes, counts, scores
from table import T, V, case, legacy, weight

import paddle

PROPOSALS = {
    "Scores": scores((2, 2, 2, 3), (1, 2, 3, 1)),
    "BboxDeltas": T([(2, 1), 8, (2, 3), (3, 1)], "float32", (-0.6, 0.6)),
    "ImShape": V([[24.0, 30], [30, 20]], [[25.0, 25]]),
    "Anchors": boxes((2, 3, 2), (3, 1, 2), span=10),
    "Variances": T([(2, 3), (3, 1), 2, 4], "float32", (0.5, 1)),
    "pre_nms_topN": 10,
    "post_nms_topN": 5,
    "nms_thresh": 0.4,
    "min_size": 0.0,
    "eta": 1.0,
    "pixel_offset": True,
}
PROPOSED = {"RpnRois": None, "RpnRoiProbs": None, "RpnRoisNum": "int32"}


def proposals(name, settings=None, **arguments):
    both(
        f"generate_proposals_v2/{name}",
        "generate_proposals_v2",
        PROPOSALS | arguments,
        PROPOSED,
        "generate_proposals",
        **(settings or {}),
    )


proposals("batches", {"lowest": 11})
proposals("no_limits", pre_nms_topN=0, post_nms_topN=0, pixel_offset=False)
proposals("min_size", min_size=8.0)
proposals("eta", nms_thresh=0.8, eta=0.7, post_nms_topN=20)
proposals("no_suppression", nms_thresh=0.0, pre_nms_topN=100, min_size=6.0)
proposals("an_image_without_any", ImShape=V([[3.0, 3], [30, 20]], [[4.0, 4]]), min_size=5.0)
proposals(
    "large_deltas",
    BboxDeltas=T([(2, 1), 8, (2, 3), (3, 1)], "float32", (-1, 9)),
    ImShape=V([[2e3, 3e3], [30, 20]], [[4e3, 4e3]]),
)
proposals(
    "float64",
    Scores=scores((1, 2, 2, 2), dtype="float64"),
    BboxDeltas=T([1, 8, 2, 2], "float64", (-0.6, 0.6)),
    ImShape=V([[24.0, 30]], "float64"),
    Anchors=boxes((8,), span=10, dtype="float64"),
    Variances=T([8, 4], "float64", (0.5, 1)),
)
proposals("negative_scores", Scores=T([(2, 1), 2, (2, 3), (3, 1)], distinct=True))
legacy(
    "generate_proposals/scale",
    "generate_proposals",
    **{key: value for key, value in PROPOSALS.items() if key not in ("ImShape", "pixel_offset")}
    | {"min_size": 6.0},
    ImInfo=V([[24.0, 30, 2], [30, 20, 0.5]], [[25.0, 25, 1.5]]),
    out=PROPOSED,
)


def distribute(rois, rois_num=None, pixel_offset=False):
    levels, restore, level_counts = paddle.vision.ops.distribute_fpn_proposals(
        rois, 2, 4, 3, 16, pixel_offset, rois_num
    )
    return [*levels, restore, *(level_counts or [])]


case(
    "distribute_fpn_proposals/batches",
    distribute,
    rois=boxes((9,), (4,), sizes=(-2, 50)),
    rois_num=counts([4, 2, 3], [1, 3]),
    lowest=10,
)
case(
    "distribute_fpn_proposals/at_the_steps",
    lambda rois, rois_num: distribute(rois, rois_num, True),
    rois=V(
        [[0.0, 0, 31, 31], [0, 0, 15, 15], [0, 0, 15, 14.99], [0, 0, 31, 30.99], [9, 9, -40, -40]]
    ),
    rois_num=counts([5]),
)
legacy(
    "distribute_fpn_proposals/lod",
    "distribute_fpn_proposals",
    FpnRois=boxes((6,), (1,), sizes=(2, 30), lod=True),
    min_level=2,
    max_level=4,
    refer_level=4,
    refer_scale=20,
    out={"MultiFpnRois": ["float32"] * 3, "RestoreIndex": "int32"},
)


def levels(**spec):
    return {
        "MultiLevelRois": [boxes((5,), (2,), **spec), boxes((4,), (3,), **spec)],
        "MultiLevelScores": [
            scores((5, 1), (2, 1), levels=8, **spec),
            scores((4, 1), (3, 1), levels=8, seed=1, **spec),
        ],
        "post_nms_topN": 6,
    }


legacy(
    "collect_fpn_proposals/many_ties",
    "collect_fpn_proposals",
    MultiLevelRois=[boxes((70,), lod=True)],
    MultiLevelScores=[scores((70, 1), levels=3, lod=True)],
    post_nms_topN=40,
)
legacy("collect_fpn_proposals/lod", "collect_fpn_proposals", **levels(lod=True), warns=ONE_IMAGE)
legacy(
    "collect_fpn_proposals/batches",
    "collect_fpn_proposals",
    **levels(),
    MultiLevelRoIsNum=[counts([3, 2], [2]), counts([1, 3], [3])],
    out={"FpnRois": None, "RoisNum": "int32"},
)

REGIONS = {
    "X": T([(2, 3), 2, (5, 3), (6, 4)]),
    "ROIs": boxes((4,), (3,), span=7, sizes=(3, 9)),
    "RoisNum": counts([3, 1], [1, 0, 2]),
    "pooled_height": 2,
    "pooled_width": 3,
    # No sample falls just on the map's far edge, where rounding decides whether it counts.
    "spatial_scale": 0.51,
}
ODD_REGIONS = {
    "X": T([2, 2, 4, 5]),
    "ROIs": V(
        [
            [1.0, 1, 2, 9],
            [-9, -5, 3, 4],
            [2, 3, 30, 3.5],
            [5, 5, 5.5, 6],
            [40, 40, 50, 50],
            [-1, -3, 5, 7],
        ]
    ),
    "RoisNum": counts([2, 4]),
}
NO_REGIONS = {
    "X": T([1, 2, 3, 3]),
    "ROIs": T([(0, 1), 4], "float32", (1, 1)),
    "RoisNum": counts([0], [1]),
}
FLIPPED = {"X": T([1, 1, 4, 5]), "ROIs": V([[7.0, 6, 2, 1], [3, 3, 3, 3]]), "RoisNum": counts([2])}
FLOAT64 = {
    "X": T([1, 1, 4, 5], "float64"),
    "ROIs": boxes((3,), span=4, sizes=(1, 5), dtype="float64"),
    "RoisNum": counts([3]),
}

for aligned in (False, True):
    for name, regions, ratio in (
        ("batches", {}, -1),
        ("two_samples", {}, 2),
        ("thin_and_outside", ODD_REGIONS, -1),
        ("thin_with_three_samples", ODD_REGIONS, 3),
        ("flipped", FLIPPED, 2),
        ("none", NO_REGIONS, 2),
        ("float64", FLOAT64, -1),
    ):
        arguments = REGIONS | regions | {"sampling_ratio": ratio, "aligned": aligned}
        both(
            f"roi_align/{name}_{aligned}",
            "roi_align",
            arguments,
            "Out",
            nodes={"RoiAlign": 1, "Loop": 0},
        )

for name, regions in (
    ("batches", {}),
    ("thin_and_outside", ODD_REGIONS),
    ("halves", ODD_REGIONS | {"spatial_scale": 0.5}),
    ("flipped", FLIPPED),
    ("none", NO_REGIONS),
    ("float64", FLOAT64),
):
    both(f"roi_pool/{name}", "roi_pool", REGIONS | regions, "Out")
legacy(
    "roi_pool/argmax",
    "roi_pool",
    **REGIONS,
    out={"Out": None, "Argmax": "int64"},
    refuses=("unsupported-argument", "Argmax"),
)

for operator in ("roi_align", "roi_pool"):
    rois = boxes((3,), (2,), span=3, sizes=(1, 3), lod=True)
    legacy(f"{operator}/lod", operator, X=T([(1, 1), 2, 5, 5]), ROIs=rois, warns=ONE_IMAGE)
    legacy(
        f"{operator}/lod_of_a_batch",
        operator,
        X=T([2, 2, 5, 5]),
        ROIs=rois,
        refuses=("unsupported-argument", "LoD"),
    )

DEFORMABLE = {
    "Input": T([(2, 1), 2, (3, 4), (4, 3)]),
    "Offset": T([(2, 1), 8, (2, 3), (3, 2)]),
    "Filter": weight(T([3, 2, 2, 2])),
    "Mask": T([(2, 1), 4, (2, 3), (3, 2)]),
    "strides": [1, 1],
    "paddings": [0, 0],
    "dilations": [1, 1],
    "deformable_groups": 1,
    "groups": 1,
    "im2col_step": 1,
}
GROUPED = {
    "Input": T([2, 4, 4, 5]),
    "Offset": T([2, 24, 2, 3]),
    "Filter": T([2, 2, 3, 2]),
    "Mask": T([2, 12, 2, 3]),
    "strides": [2, 1],
    "paddings": [1, 0],
    "dilations": [1, 2],
    "deformable_groups": 2,
    "groups": 2,
}
ONE_PIXEL = {
    "Input": T([1, 1, 1, 1], "float64"),
    "Offset": T([1, 2, 3, 3], "float64"),
    "Filter": T([1, 1, 1, 1], "float64"),
    "Mask": T([1, 1, 3, 3], "float64"),
    "paddings": [1, 1],
}
FORMS = {17: {"DeformConv": 0, "GridSample": 1, "Conv": 1}, 19: {"*": 1}}
both("deformable_conv/dynamic", "deformable_conv", DEFORMABLE, "Output", nodes=FORMS)
both("deformable_conv/groups", "deformable_conv", DEFORMABLE | GROUPED, "Output")
both(
    "deformable_conv/one_pixel_float64",
    "deformable_conv",
    DEFORMABLE | ONE_PIXEL,
    "Output",
)
both(
    "deformable_conv_v1/groups",
    "deformable_conv_v1",
    DEFORMABLE | GROUPED | {"Mask": None},
    "Output",
    "deformable_conv",
)
legacy(
    "deformable_conv_v1/defaults",
    "deformable_conv_v1",
    Input=T([1, 1, 3, 3]),
    Offset=V(np.arange(-16, 16, dtype="float32").reshape(1, 8, 2, 2) / 4),
    Filter=weight(T([2, 1, 2, 2])),
    im2col_step=1,
)
