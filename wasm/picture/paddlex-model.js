// The model.yml of PaddleX 1 and 2, by paddlex/cv/transforms and paddlex/cv/models of each.

import { OLD_SIDE_INPUTS, SIDE_INPUTS } from "./detection.js";
import { BGR, IMAGENET, isTrue, isUnset, resizing, stepsOf, textsOf } from "./steps.js";

/**
 * @import { Recipe, Step } from "./types.js"
 * @import { Config, Reading, Settings, Transforms } from "./steps.js"
 */

/** @type {Record<string, Recipe["task"]>} */
const TASKS = { classifier: "classification", detector: "detection", segmenter: "segmentation" };
const BLACK = [0, 0, 0];

/**
 * ((x - min) / (max - min) - mean) / std, whatever `is_scale` says.
 * @param {Settings} s
 * @param {Parameters<Settings["normalization"]>[0]} defaults
 * @returns {Step}
 */
function normalization(s, defaults) {
  s.ignore("is_scale");
  const low = s.numbers("min_val", 3, 0);
  const spans = s.numbers("max_val", 3, 255).map((high, c) => high - low[c] || s.refuse("max_val"));
  const { mean, std } = s.normalization(defaults, 1);
  return {
    step: "normalize",
    mean: mean.map((number, c) => low[c] + number * spans[c]),
    std: std.map((number, c) => number * spans[c]),
  };
}

/** @type {Transforms} */
const VERSION_2 = {
  Resize(s) {
    const [[height, width], interpolation] = [s.sizes("target_size"), s.interpolation()];
    return { step: s.flag("keep_ratio", false) ? "scale" : "resize", height, width, interpolation };
  },
  ResizeByShort: (s) => ({
    step: "scale",
    short: s.size("short_size", 256),
    longest: s.limit("max_size", -1),
    interpolation: s.interpolation(),
  }),
  ResizeByLong: (s) => ({
    step: "scale",
    long: s.size("long_size", 256),
    interpolation: s.interpolation(),
  }),
  CenterCrop: (s) => ({
    step: "crop",
    height: s.size("crop_size", 224),
    width: s.size("crop_size", 224),
  }),
  Normalize: (s) => normalization(s, IMAGENET),
  Padding(s) {
    s.ignore("label_padding_value", "offsets");
    const multiple = s.size("size_divisor", 32);
    const [height, width] = s.has("target_size") ? s.sizes("target_size") : [];
    const before = s.choice("pad_mode", { 0: 0, 1: 0.5, 2: 1 }, "0") || undefined;
    const fill = s.numbers("im_padding_value", 3, 127.5);
    return { step: "pad", ...(height ? { height, width } : { multiple }), before, fill };
  },
};

/**
 * @param {Recipe["task"]} task
 * @returns {Transforms}
 */
const version1 = (task) => ({
  CenterCrop: VERSION_2.CenterCrop,
  ResizeByLong: VERSION_2.ResizeByLong,
  Resize: (s) =>
    resizing(s.sizes("target_size", 2, 608).reverse(), { interpolation: s.interpolation() }),
  ResizeByShort: (s) => ({
    step: "scale",
    short: s.size("short_size", task === "classification" ? 256 : 800),
    longest: s.limit("max_size", task === "classification" ? -1 : 1333),
    tellsFactor: true,
    interpolation: task === "segmentation" ? "nearest" : "linear",
  }),
  Normalize: (s) => normalization(s, task === "segmentation" ? { mean: 0.5, std: 0.5 } : IMAGENET),
  Padding(s) {
    s.ignore("label_padding_value");
    const multiple = s.size("coarsest_stride", 1);
    if (!s.has("target_size")) return { step: "pad", multiple, fill: BLACK };
    const [width, height] = s.sizes("target_size");
    if (task !== "segmentation") return { step: "pad", height, width, fill: BLACK };
    return {
      step: "pad",
      height,
      width,
      atLeast: true,
      fill: s.numbers("im_padding_value", 3, 127.5),
    };
  },
});

/**
 * PaddleX 1 edits the steps as it loads a model that was exported for one size.
 * @param {Config} config
 * @returns {Config[]}
 */
function withFixedSize({ Model, Transforms, _Attributes }) {
  const size = textsOf(_Attributes.fixed_input_shape).map(Number);
  if (size.length === 0 || _Attributes.model_type === "classifier") return Transforms;
  const list = [...Transforms];
  /** @type {(name: string, settings: Config) => void} */
  const set = (name, settings) => {
    const index = list.findLastIndex((item) => item?.[name]);
    if (index >= 0) list[index] = { [name]: { ...list[index][name], ...settings } };
    else if (name !== "Resize") list.push({ [name]: settings });
  };
  const bounds = { short_size: Math.min(...size), max_size: Math.max(...size) };
  if (/YOLO/.test(Model)) set("Resize", { target_size: size[0] });
  else if (!/RCNN/.test(Model)) {
    list.push({ ResizeByShort: bounds }, { Padding: { target_size: size, im_padding_value: 0 } });
  } else {
    set("ResizeByShort", bounds);
    set("Padding", { target_size: size });
  }
  return list;
}

/**
 * @param {Config} config
 * @returns {Reading | undefined}
 */
export function readPaddleXModel(config) {
  const { Model, Transforms, _Attributes, _init_params } = config;
  if (!Array.isArray(Transforms) || !_Attributes) return;
  const task = TASKS[_Attributes.model_type] ?? "other";
  const labels = textsOf(_Attributes.labels);
  if (Number.parseInt(config.version, 10) < 2) {
    const channels = isUnset(config.TransformsMode) || config.TransformsMode === "RGB" ? [] : [BGR];
    const list = () => [
      ...withFixedSize(config),
      ...(config.BatchTransforms ? ["BatchTransforms"] : []),
    ];
    return {
      task,
      // An R-CNN's class 0 is the background.
      labels: /RCNN/.test(Model) ? ["background", ...labels] : labels,
      steps: () => [...channels, ...stepsOf(list(), version1(task), "floats")],
      sideInputs: OLD_SIDE_INPUTS,
    };
  }
  const hasStride =
    Model === "PicoDet" || (/RCNN/.test(Model) && isTrue(_init_params?.with_fpn ?? true));
  /** @type {Step[]} */
  const batching = hasStride ? [{ step: "pad", multiple: 32, fill: BLACK }] : [];
  const steps = () => [...stepsOf(Transforms, VERSION_2), ...batching];
  return { task, labels, steps, sideInputs: SIDE_INPUTS };
}
