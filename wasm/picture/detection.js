// PaddleDetection's infer_cfg.yml, as its deploy/python/preprocess.py reads it. PaddleX 3 has the
// same form with other defaults, and the releases before 2.0 have steps of their own.

import { BGR, IMAGENET, resizing, stepsOf, textsOf } from "./steps.js";

/**
 * @import { Step } from "./types.js"
 * @import { Config, Reading, Settings, Transforms } from "./steps.js"
 */

const BLACK = [0, 0, 0];

/** @param {Settings} s */
const levelsOf = (s) => (s.flag("is_scale", true) ? 1 / 255 : 1);

/**
 * @param {Settings} s
 * @param {number} fill
 * @returns {Step}
 */
function padToSize(s, fill) {
  const [height, width] = s.sizes("size");
  return { step: "pad", height, width, fill: s.numbers("fill_value", 3, fill) };
}

/**
 * @param {Settings} s
 * @param {number} stride
 * @returns {Step[]}
 */
function padToStride(s, stride) {
  const multiple = s.limit("stride", stride);
  return multiple ? [{ step: "pad", multiple, fill: BLACK }] : [];
}

/** @type {Transforms} */
const PADDLE_DETECTION = {
  Resize(s) {
    const [size, interpolation] = [s.sizes("target_size"), s.interpolation()];
    if (!s.flag("keep_ratio", true)) return resizing(size, { interpolation });
    const [short, longest] = [Math.min(...size), Math.max(...size)];
    return { step: "scale", short, longest, byFactor: true, interpolation };
  },
  NormalizeImage(s) {
    const isPlain = s.choice("norm_type", { mean_std: false, none: true }, "mean_std");
    const normalization = s.normalization(isPlain ? { mean: 0, std: 1 } : IMAGENET, levelsOf(s));
    const std = BLACK.map(() => 1 / levelsOf(s));
    return isPlain ? { ...normalization, mean: BLACK, std } : normalization;
  },
  Permute: () => [],
  Pad: (s) => padToSize(s, 114),
  PadStride: (s) => padToStride(s, 0),
};

/** @type {Transforms} */
const PADDLEX = {
  Resize: (s) =>
    resizing(s.sizes("target_size"), {
      keepsRatio: s.flag("keep_ratio", false),
      interpolation: s.interpolation("interp", "cubic"),
    }),
  // It subtracts the mean also where the type is "none".
  NormalizeImage: (s) =>
    s.choice("norm_type", { mean_std: true, none: true }, "none")
      ? s.normalization(IMAGENET, levelsOf(s))
      : [],
  Permute: () => [],
  Pad: (s) => padToSize(s, 127.5),
  PadStride: (s) => padToStride(s, 32),
};

/**
 * @param {string} arch
 * @returns {Transforms}
 */
const before2 = (arch) => ({
  Resize(s) {
    const [side, longest] = [s.size("target_size"), s.limit("max_size", 0)];
    const interpolation = s.flag("use_cv2", true) ? s.interpolation() : s.refuse("use_cv2");
    /** @type {Step[]} */
    const padding =
      longest && s.has("image_shape")
        ? [{ step: "pad", height: longest, width: longest, fill: BLACK }]
        : [];
    s.ignore("image_shape", "resize_box");
    return longest && /^(RCNN|RetinaNet|FCOS|SOLOv2)$/.test(arch)
      ? [{ step: "scale", short: side, longest, byFactor: true, interpolation }, ...padding]
      : [resizing([side, side], { interpolation }), ...padding];
  },
  Normalize: (s) => [...s.ignore("is_channel_first"), s.normalization(IMAGENET, levelsOf(s))],
  Permute(s) {
    if (!s.flag("channel_first", true)) s.refuse("channel_first");
    return s.flag("to_bgr", false) ? BGR : [];
  },
  PadStride: (s) => padToStride(s, 0),
});

export const SIDE_INPUTS = {
  im_shape: ["resized-height", "resized-width"],
  scale_factor: ["scale-y", "scale-x"],
};

export const OLD_SIDE_INPUTS = {
  im_size: ["height", "width"],
  im_shape: ["height", "width", "one"],
  im_info: ["resized-height", "resized-width", "scale-x"],
  scale_factor: ["scale-x", "scale-y", "scale-x", "scale-y"],
};

/**
 * @param {Config} config
 * @returns {Reading | undefined}
 */
export function readDetection(config) {
  const { Preprocess, Global, arch } = config;
  if (!Array.isArray(Preprocess)) return;
  const isOld = "with_background" in config || "use_python_inference" in config;
  const hasStride = Preprocess.some((item) => item?.type === "PadStride") && arch !== "SOLOv2";
  const padded = hasStride && { im_info: ["padded-height", "padded-width", "scale-x"] };
  const transforms = isOld ? before2(arch) : Global?.model_name ? PADDLEX : PADDLE_DETECTION;
  return {
    task: "detection",
    labels: textsOf(config.label_list),
    threshold: Number(config.draw_threshold) || undefined,
    steps: () => stepsOf(Preprocess, transforms),
    sideInputs: isOld ? { ...OLD_SIDE_INPUTS, ...padded } : SIDE_INPUTS,
  };
}
