// PaddleX 3's inference.yml, as the predictors in paddlex/inference/models read it. Those of its
// detectors and segmenters are in the files of the toolkits whose form they have.

import { TINY_PICTURES, textLine, textPage } from "./ocr.js";
import { BGR, IMAGENET, resizing, Settings, stepsOf, textsOf } from "./steps.js";

/**
 * @import { Recipe, Step } from "./types.js"
 * @import { Config, Reading, Transforms } from "./steps.js"
 */

/** These shrink a large page to 960. Any other text detector enlarges a small one to 736. */
const SHRINKING_DETECTORS = /^PP-OCRv([345]_(server|mobile)|6_(medium|small|tiny))_det$/;

/** @type {Record<string, Recipe["task"]>} */
const TASKS = { DBPostProcess: "text-detection", CTCLabelDecode: "text-recognition" };

/** @type {Transforms[string]} */
const ignored = (s) => s.ignore();

/** @type {Transforms} */
const TRANSFORMS = {
  DecodeImage(s) {
    if (s.flag("channel_first", false)) s.refuse("channel_first");
    /** @type {Record<string, Step | Step[]>} */
    const modes = { rgb: [], bgr: BGR, gray: { step: "channels", order: "grey" } };
    return s.choice("img_mode", modes, "bgr");
  },
  ResizeImage(s) {
    const interpolation = s.choice("backend", { cv2: false, pil: true }, "cv2")
      ? s.choice("interpolation", PILLOW, "linear")
      : s.interpolation("interpolation");
    if (!s.has("resize_short")) return resizing(s.sizes("size").reverse(), { interpolation });
    s.ignore("size");
    return { step: "scale", short: s.size("resize_short"), interpolation };
  },
  CropImage(s) {
    const [width, height] = s.sizes("size", 2, 224);
    return { step: "crop", height, width };
  },
  NormalizeImage(s) {
    s.choice("order", { "": true, hwc: true }, "");
    s.choice("channel_num", { 1: true, 3: true }, "3");
    return s.normalization(IMAGENET, s.number("scale", 1 / 255));
  },
  RecResizeImg(s) {
    const [channels, height, width] = s.sizes("image_shape", 3);
    if (channels !== 3) s.refuse("image_shape");
    return [...s.ignore(), ...textLine(height, width, 3200)];
  },
  ResizeTableImage(s) {
    s.ignore("resize_bboxes");
    return { step: "scale", long: s.size("max_len", 488), interpolation: "linear" };
  },
  PaddingTableImage(s) {
    const [side] = s.sizes("size", 2, 488);
    return { step: "pad", height: side, width: side, fill: s.numbers("pad_value", 3, 0) };
  },
  ToCHWImage: () => [],
  KeepKeys: ignored,
  DetLabelEncode: ignored,
  MultiLabelEncode: ignored,
  CTCLabelEncode: ignored,
  TableLabelEncode: ignored,
  TableBoxEncode: ignored,
};

const PILLOW = /** @type {const} */ ({ bilinear: "pillow-linear", bicubic: "pillow-cubic" });

/**
 * @param {Settings} s
 * @param {boolean} shrinks
 * @returns {Step}
 */
function detectionSize(s, shrinks) {
  // The predictor puts its own values in the place of these.
  s.ignore("limit_side_len", "limit_type");
  const side = s.size("resize_long", shrinks ? 960 : 736);
  const keepsRatio = s.flag("keep_ratio", false);
  if (!s.has("image_shape")) {
    const rule = shrinks ? { long: side, only: "shrink" } : { short: side, only: "enlarge" };
    return textPage({ .../** @type {{ only: "shrink" }} */ (rule), limit: 4000 });
  }
  if (keepsRatio) s.refuse("keep_ratio");
  const [height, width] = s.sizes("image_shape");
  return { step: "resize", height, width, interpolation: "linear", bytes: true };
}

/**
 * @param {Config} config
 * @returns {Reading | undefined}
 */
export function readPaddleX({ Global, PreProcess, PostProcess }) {
  if (Global?.model_name === "UVDoc") {
    const normalization = new Settings("", {}).normalization({ mean: 0, std: 1 });
    return { task: "other", labels: [], steps: () => [BGR, normalization] };
  }
  if (!PreProcess?.transform_ops) return;
  const classes = PostProcess?.Topk ?? PostProcess?.MultiLabelThreshOutput;
  const shrinks = SHRINKING_DETECTORS.test(Global?.model_name);
  /** @type {Transforms[string]} */
  const DetResizeForTest = (s) => [TINY_PICTURES, detectionSize(s, shrinks)];
  return {
    task: classes ? "classification" : (TASKS[PostProcess?.name] ?? "other"),
    labels: textsOf(classes?.label_list),
    threshold: Number(PostProcess?.thresh) || undefined,
    steps: () => stepsOf(PreProcess.transform_ops, { ...TRANSFORMS, DetResizeForTest }),
  };
}
