// How close a whole model must come to the reference.

/** @import { Tolerance } from "./compare.js" */

/** @typedef {keyof typeof PRECISIONS} Precision */

/** `jitter` is relative noise on the inputs, well above the rounding of that precision. */
export const PRECISIONS = {
  float32: { bound: 1e-3, jitter: 2e-5 },
  float16: { bound: 2e-2, jitter: 2e-3 },
  int8Weights: { bound: 0.1, jitter: 2e-3 },
  int8: { bound: 0.3, jitter: 2e-3 },
};

/**
 * Of a model that is not quantised itself.
 * @param {{ int8Weights: boolean, fp16: boolean }} settings
 * @returns {Precision}
 */
export const precisionOf = ({ int8Weights, fp16 }) =>
  int8Weights ? "int8Weights" : fp16 ? "float16" : "float32";

const STRAYS = 0.2;

/**
 * In a quantised network, one rounding that falls the other way changes many after it, in any
 * implementation. So its bound is this multiple of how far jitter moves the reference itself.
 */
const SENSITIVITY_FACTOR = 3;

/**
 * @param {Precision} precision
 * @param {boolean} selects Whether the model has top-k, argmax, NMS or the like.
 * @param {number} [sensitivity] For int8: the RMS by which jitter moves the reference's outputs.
 * @returns {Tolerance}
 */
export function toleranceFor(precision, selects, sensitivity = 0) {
  const { bound } = PRECISIONS[precision];
  if (precision === "float32") return { bound };
  const earned = Math.max(PRECISIONS.float32.bound, SENSITIVITY_FACTOR * sensitivity);
  const limit = precision === "int8" ? Math.min(bound, earned) : bound;
  return selects ? { bound: limit, strays: STRAYS } : { bound: limit, rms: true };
}

/**
 * Whether a quantised model of this sensitivity could be so far off by rounding alone.
 * @param {number} error
 * @param {number} sensitivity
 */
export const isNoise = (error, sensitivity) => error <= SENSITIVITY_FACTOR * sensitivity;
