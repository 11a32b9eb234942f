// PaddleSeg's deploy.yaml, by paddleseg/transforms. PaddleX 3 has the same form with other defaults.

import { resizing, stepsOf } from "./steps.js";

/**
 * @import { Config, Reading, Settings, Transforms } from "./steps.js"
 */

const interpolation = "linear";

/**
 * @param {Settings} s
 * @param {{ keepsRatio: boolean, multiple: number }} defaults
 */
function resize(s, defaults) {
  return resizing(s.sizes("target_size", 2, 512).reverse(), {
    keepsRatio: s.flag("keep_ratio", defaults.keepsRatio),
    multiple: s.limit("size_divisor", defaults.multiple),
    interpolation: s.interpolation(),
  });
}

/** @type {Transforms[string]} */
const Normalize = (s) => s.normalization({ mean: 0.5, std: 0.5 });

/** @type {Transforms} */
const PADDLE_SEG = {
  Normalize,
  Resize: (s) => resize(s, { keepsRatio: false, multiple: 0 }),
  ResizeByLong: (s) => ({ step: "scale", long: s.size("long_size"), interpolation }),
  ResizeByShort: (s) => ({ step: "scale", short: s.size("short_size"), interpolation }),
  LimitLong: (s) =>
    /** @type {const} */ ([
      ["max_long", "shrink"],
      ["min_long", "enlarge"],
    ])
      .filter(([key]) => s.has(key))
      .map(([key, only]) => ({ step: "scale", long: s.size(key), only, interpolation })),
  Padding(s) {
    const [width, height] = s.sizes("target_size");
    s.ignore("label_padding_value");
    return { step: "pad", height, width, fill: s.numbers("im_padding_value", 3, 127.5) };
  },
};

/**
 * @param {Config} config
 * @returns {Reading | undefined}
 */
export function readSegmentation({ Deploy, Global }) {
  if (!(Deploy instanceof Object && "transforms" in Deploy)) return;
  // PaddleX's anomaly detector has the form of a segmenter, and plainer defaults.
  const isSegmenter = Global?.model_name !== "STFPM";
  /** @type {Transforms[string]} */
  const Resize = (s) =>
    !s.has("target_size") || s.numbers("target_size", 2)[0] === -1
      ? s.ignore()
      : resize(s, { keepsRatio: isSegmenter, multiple: isSegmenter ? 32 : 0 });
  return {
    task: "segmentation",
    labels: [],
    steps: () =>
      Global?.model_name
        ? stepsOf(Deploy.transforms, { Normalize, Resize })
        : stepsOf(Deploy.transforms, PADDLE_SEG, "floats"),
  };
}
