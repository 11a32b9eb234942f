"""The NMS operators."""

import numpy as np
from cases._boxes import ONE_IMAGE, both, boxes, counts, scores
from table import T, V, append, case, legacy, pir

import paddle

NAN = float("nan")
ROWS = {"Out": None, "Index": "int32"}
CROWD = {
    "BBoxes": boxes((2, 12), (3, 9), span=8),
    "Scores": scores((2, 3, 12), (3, 3, 9)),
}
GREEDY = {
    "BBoxes": None,
    "Scores": None,
    "RoisNum": None,
    "score_threshold": 0.2,
    "nms_top_k": -1,
    "keep_top_k": -1,
    "nms_threshold": 0.4,
    "normalized": True,
    "nms_eta": 1.0,
    "background_label": -1,
}


def multiclass(name, settings=None, **arguments):
    out = ROWS | {"NmsRoisNum": "int32"}
    arguments = GREEDY | CROWD | arguments
    both(f"multiclass_nms3/{name}", "multiclass_nms3", arguments, out, **(settings or {}))


def best_first(*rows):
    """One image and one class, with the boxes in the order of their scores."""
    falling = np.linspace(0.9, 0.5, len(rows), dtype="float32")
    return {"BBoxes": V(np.array([rows], "float32")), "Scores": V(falling[None, None])}


multiclass("batches", {"lowest": 11, "nodes": {"NonMaxSuppression": 1}})
multiclass("nms_top_k", nms_top_k=4)
multiclass("nms_top_k_of_some_classes", nms_top_k=8)
multiclass("nms_top_k_past_the_boxes", nms_top_k=1000, keep_top_k=100)
multiclass("nms_top_k_0", nms_top_k=0)
multiclass("keep_top_k", keep_top_k=5)
# Flipped boxes take the Loop, which ends once the best of each image are known.
for keep in (1, 3, 8, 30):
    multiclass(f"flipped/keep_top_k_{keep}", BBoxes=T([(2, 3), (12, 9), 4]), keep_top_k=keep)
multiclass("keep_top_k_0", keep_top_k=0)
multiclass("background_0", background_label=0, nms_top_k=6, keep_top_k=4)
multiclass("background_1", background_label=1)
multiclass("background_past_the_classes", background_label=80)
multiclass("dynamic_classes", Scores=scores((2, 2, 12), (3, 4, 9)), background_label=2)
multiclass("pixels", normalized=False)
multiclass("eta", nms_eta=0.8, nms_threshold=0.9)
multiclass("eta_with_limits", nms_eta=0.9, nms_threshold=0.7, nms_top_k=7, keep_top_k=6)
multiclass("eta_under_a_low_threshold", nms_eta=0.5)
multiclass("threshold_0", nms_threshold=0.0, normalized=False)
multiclass("threshold_1", nms_threshold=1.0)
multiclass("threshold_negative", nms_threshold=-0.5)
multiclass("negative_scores", Scores=T([(2, 3), 3, (12, 9)]), score_threshold=-1.0, keep_top_k=9)
multiclass("nothing_found", score_threshold=2.0, nms_top_k=4, keep_top_k=3)
multiclass("nothing_found_with_eta", score_threshold=2.0, nms_eta=0.9, nms_threshold=0.7)
multiclass(
    "ties",
    Scores=scores((2, 3, 12), (3, 3, 9), levels=4),
    score_threshold=0.125,
    nms_top_k=5,
    keep_top_k=6,
)
multiclass(
    "float64",
    BBoxes=boxes((2, 9), span=8, dtype="float64"),
    Scores=scores((2, 2, 9), dtype="float64"),
    nms_top_k=6,
    keep_top_k=4,
)
multiclass(
    "0_1_and_3_survivors",
    BBoxes=V([[[0.0, 0, 1, 1], [2, 2, 3, 3], [4, 4, 5, 5]]], shape=[-1, -1, 4]),
    Scores=V([[[0.1, 0.1, 0.1]]], [[[0.1, 0.9, 0.1]]], [[[0.7, 0.9, 0.8]]], shape=[-1, 1, -1]),
    keep_top_k=10,
)
multiclass(
    "an_image_without_detections",
    BBoxes=boxes((3, 2)),
    Scores=V([[[0.5, 0.6]], [[0.1, 0.0]], [[0.9, 0.1]]]),
    keep_top_k=10,
)
multiclass(
    "nan_scores",
    BBoxes=boxes((1, 6), span=40),
    Scores=V([[[0.5, NAN, 0.9, NAN, 0.7, 0.6]]]),
    nms_top_k=3,
)
multiclass(
    "areas_past_float16",
    {"options": {"fp16": True}},
    **best_first([0, 0, 900, 900], [9, 9, 900, 900], [5, 5, 5, 5], [0, 0, 2000, 2000]),
    background_label=1,
)
multiclass("overlap_at_the_threshold", **best_first([0, 0, 4, 4], [0, 0, 4, 2]), nms_threshold=0.5)

# Boxes on which ONNX's NonMaxSuppression and Paddle disagree.
multiclass("flipped", **best_first([0, 0, 9, 9], [9, 0, 0, 9], [8, 8, 1, 1], [9, 9, 0, 0]))
multiclass("no_area", **best_first([0, 0, 0, 0], [0, 0, 0, 0], [5, 0, 5, 9], [0, 4, 9, 4]))
multiclass("nan_box", **best_first([0, 0, 9, 9], [0, 0, NAN, 9], [20, 20, 30, 30]))
multiclass(
    "under_a_pixel_apart",
    **best_first([0, 0, 0.2, 9], [0.3, 0, 0.5, 9], [0.1, 0, 0.3, 9]),
    normalized=False,
)
multiclass(
    "flipped_in_a_thin_box",
    **best_first([0, 0, 1, 9], [0.9, 0, 0.1, 9], [20, 0, 20.4, 0.4], [20.3, 0.3, 20.1, 0.1]),
    normalized=False,
)
for normalized in (True, False):
    multiclass(
        f"irregular_crowd_{normalized}",
        BBoxes=boxes((2, 24), span=1, sizes=(-1, 2)),
        Scores=scores((2, 2, 24), levels=16),
        normalized=normalized,
        nms_top_k=16,
        keep_top_k=20,
    )

# The second form: each class has boxes of its own.
ROIS = {
    "BBoxes": boxes((10, 3), (7, 3), span=6),
    "Scores": scores((10, 3), (7, 3)),
    "RoisNum": counts([6, 4], [3, 0, 4]),
}
multiclass("rois", **ROIS)
multiclass("rois_with_limits", **ROIS, nms_top_k=3, keep_top_k=4, background_label=0)
multiclass("rois_with_eta", **ROIS, nms_eta=0.7, nms_threshold=0.8, normalized=False)
multiclass("rois_nothing_found", **ROIS, score_threshold=2.0, keep_top_k=4)
multiclass(
    "no_rois",
    BBoxes=boxes((0, 3), (1, 3)),
    Scores=scores((0, 3), (1, 3)),
    RoisNum=counts([0], [1]),
    nms_top_k=3,
    keep_top_k=4,
)

LIMITS = {"score_threshold": 0.2, "nms_top_k": 8, "keep_top_k": 5}
for operator, out in (("multiclass_nms", "Out"), ("multiclass_nms2", ROWS)):
    legacy(f"{operator}/defaults", operator, **CROWD, **LIMITS, out=out)
    legacy(
        f"{operator}/0_1_and_2_rows",
        operator,
        BBoxes=boxes((1, 2), span=90),
        Scores=V([[[0.1, 0.1]]], [[[0.1, 0.9]]], [[[0.8, 0.9]]]),
        background_label=-1,
        **LIMITS,
        out=out,
    )
    legacy(
        f"{operator}/lod",
        operator,
        BBoxes=boxes((10, 3), (7, 3), span=6, lod=True),
        Scores=scores((10, 3), (7, 3), lod=True),
        normalized=False,
        **LIMITS,
        out=out,
        warns=ONE_IMAGE,
    )
legacy(
    "multiclass_nms/five_numbers",
    "multiclass_nms",
    BBoxes=T([1, 3, 5]),
    Scores=T([1, 2, 3]),
    **LIMITS,
    refuses=("unsupported-argument", "4 numbers"),
)

DECAY = {
    "BBoxes": None,
    "Scores": None,
    "score_threshold": 0.2,
    "nms_top_k": -1,
    "keep_top_k": -1,
    "post_threshold": 0.1,
    "use_gaussian": False,
    "gaussian_sigma": 2.0,
    "background_label": -1,
    "normalized": True,
}


def matrix(name, settings=None, **arguments):
    out = ROWS | {"RoisNum": "int32"}
    both(f"matrix_nms/{name}", "matrix_nms", DECAY | CROWD | arguments, out, **(settings or {}))


matrix("linear", {"lowest": 10}, post_threshold=0.3)
matrix("gaussian", use_gaussian=True, gaussian_sigma=1.5, keep_top_k=8)
matrix("limits", nms_top_k=4, keep_top_k=6, background_label=1, normalized=False)
matrix("no_candidates", score_threshold=2.0)
matrix("nothing_left", post_threshold=2.0, keep_top_k=5)
matrix(
    "areas_past_float16",
    {"options": {"fp16": True}},
    **best_first([0, 0, 900, 900], [300, 300, 900, 900]),
)
matrix("equal_boxes", **best_first([0, 0, 4, 4], [0, 0, 4, 4], [0, 0, 4, 4], [1, 1, 5, 5]))
matrix("irregular", **best_first([0, 0, 9, 9], [8, 8, 3, 3], [2, 2, 2, 2], [2, 2, 2, 2]))
matrix("several_blocks", BBoxes=boxes((1, 100), span=30), Scores=scores((1, 2, 100)), keep_top_k=60)
matrix(
    "float64",
    BBoxes=boxes((1, 6), span=8, dtype="float64"),
    Scores=scores((1, 2, 6), dtype="float64"),
    use_gaussian=True,
)
legacy("matrix_nms/defaults", "matrix_nms", **CROWD, **LIMITS, out=ROWS)

KEPT = {"KeepBoxesIdxs": "int64"}
both("nms/crowd", "nms", {"Boxes": boxes((12,), (1,), span=8), "iou_threshold": 0.4}, KEPT)
both(
    "nms/irregular",
    "nms",
    {"Boxes": boxes((24,), span=2, sizes=(-2, 3)), "iou_threshold": 0.0},
    KEPT,
)
legacy("nms/default", "nms", Boxes=V([[0.0, 0, 1, 1], [0, 0, 1, 1]]), out=KEPT)
pir("nms/float64", "nms", boxes((9,), span=8, dtype="float64"), 0.4, warns="precision-loss")
pir("nms/negative", "nms", boxes((3,)), -0.5, refuses=("unsupported-argument", "negative"))
case(
    "nms/with_scores",
    lambda x, ranks: paddle.vision.ops.nms(x, 0.4, ranks),
    x=boxes((12,), (5,), span=8),
    ranks=scores((12,), (5,)),
)

LEVELS = {
    "BBoxes": [T([(2, 1), 9, 4], between=(-0.4, 0.4)), T([(2, 1), 4, 4], between=(-0.4, 0.4))],
    "Scores": [scores((2, 9, 3), (1, 9, 3)), scores((2, 4, 3), (1, 4, 3), seed=1)],
    "Anchors": [boxes((9,), span=12), boxes((4,), span=8, sizes=(10, 18))],
    "ImInfo": V([[30.0, 25.0, 2.0], [21.0, 24.0, 0.8]], [[24.0, 24.0, 1.0]]),
}
USUAL = {"score_threshold": 0.3, "nms_top_k": 99, "nms_threshold": 0.4, "nms_eta": 1.0}
for label, changes in {
    "plain": {},
    "few_per_level": {"nms_top_k": 5},
    "few_kept": {"keep_top_k": 4},
    "last_level_only": {"score_threshold": 2.0},
    "adaptive": {"nms_threshold": 0.8, "nms_eta": 0.8},
}.items():
    attributes = USUAL | {"keep_top_k": 99} | changes
    legacy(f"retinanet/{label}", "retinanet_detection_output", **LEVELS, **attributes)
# Paddle cannot fetch its empty result, but can tell its shape.
case(
    "retinanet/nothing",
    lambda **slots: paddle.shape(
        append("retinanet_detection_output", **slots, **USUAL, keep_top_k=9)
    ),
    **LEVELS | {"Scores": [T([(2, 1), size, 3], between=(-1, 0)) for size in (9, 4)]},
    only="legacy",
)


def polygons(*shapes, corners=4, is_star=False):
    """Turned rectangles or stars that overlap often. Every other one winds the other way."""
    random = np.random.RandomState(corners)

    def draw(shape):
        angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
        radii = np.where(np.arange(corners) % 2 * is_star, 0.4, 1)
        sizes = random.uniform(3, 9, (2, *shape, 1))
        points = radii * (sizes[0] * np.cos(angles) + 1j * sizes[1] * np.sin(angles))
        points = points * np.exp(1j * random.uniform(0, 7, (*shape, 1)))
        points += random.uniform(100, 110, (*shape, 1)) + 1j * random.uniform(0, 10, (*shape, 1))
        points[:, ::2] = points[:, ::2, ::-1]
        return np.stack([points.real, points.imag], -1).reshape(*shape, -1).astype("float32")

    return V(*map(draw, shapes))


def upright(left, top, right, bottom):
    return [left, top, right, top, right, bottom, left, bottom]


ROTATED = polygons((2, 12), (3, 9))
for threshold in (0.0, 0.1, 0.3, 0.5):
    multiclass(f"rotated/{threshold}", BBoxes=ROTATED, nms_threshold=threshold, normalized=False)
multiclass("rotated/limits", BBoxes=ROTATED, nms_top_k=7, keep_top_k=5, nms_threshold=0.2)
multiclass("rotated/nothing_found", BBoxes=ROTATED, score_threshold=2.0)
multiclass("stars", BBoxes=polygons((2, 12), (3, 9), corners=8, is_star=True), nms_threshold=0.15)
multiclass(
    "rotated/shared_edges",
    nms_threshold=0.0,
    **best_first(
        *(upright(0, 0, 4, 4), upright(0, 0, 4, 4), upright(4, 0, 8, 4), upright(0, 4, 4, 9)),
        *(upright(1, 1, 2, 2), upright(2, 2, 2, 2), upright(1, 1, 1, 3), upright(7, 3, 9, 5)),
    ),
)
legacy(
    "multiclass_nms/rotated",
    "multiclass_nms",
    BBoxes=polygons((1, 6)),
    Scores=scores((1, 2, 6)),
    **LIMITS,
)
