// PaddleOCR's steps, which PaddleX shares, and the recipes for its exports that have no config.

import { BGR, IMAGENET, Settings } from "./steps.js";

/**
 * @import { Tensor } from "../types.js"
 * @import { Step } from "./types.js"
 * @import { Reading } from "./steps.js"
 */

/** DetResizeForTest pads a picture whose height and width come to less than 64. */
export const TINY_PICTURES = /** @type {Step} */ ({
  step: "pad",
  height: 32,
  width: 32,
  atLeast: true,
  ifSumBelow: 64,
  fill: [0, 0, 0],
});

/**
 * @param {Partial<Step & { step: "scale" }>} rule
 * @returns {Step}
 */
export function textPage(rule) {
  const common = /** @type {const} */ ({ rounding: "down", multiple: 32, snap: "nearest" });
  return { step: "scale", ...rule, ...common, interpolation: "linear", bytes: true };
}

/**
 * @param {number} height
 * @param {number} width A shorter line is padded to it.
 * @param {number} [widest] A longer line is squeezed to it.
 * @returns {Step[]}
 */
export function textLine(height, width, widest) {
  const normalization = new Settings("", {}).normalization({ mean: 0.5, std: 0.5 });
  return [{ step: "line", height, width, widest }, normalization];
}

/**
 * As tools/infer has them in PaddleOCR 2. Each takes the model's input as Paddle declares it.
 * @type {Record<string, (input?: Tensor) => Reading>}
 */
export const OCR_RECIPES = {
  "ocr-det": () => ({
    task: "text-detection",
    labels: [],
    threshold: 0.3,
    steps: () => [
      BGR,
      TINY_PICTURES,
      textPage({ long: 960, only: "shrink" }),
      new Settings("", {}).normalization(IMAGENET),
    ],
  }),
  // Lines are 32 pixels high up to PP-OCRv2 and 48 since, and the exports say which.
  "ocr-rec": (input) => ({
    task: "text-recognition",
    labels: [],
    steps: () => [BGR, ...textLine(Number(input?.shape[2]) || 48, 320)],
  }),
  "ocr-cls": () => ({
    task: "classification",
    labels: ["0", "180"],
    steps: () => [BGR, ...textLine(48, 192, 192)],
  }),
};
