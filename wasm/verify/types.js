// The public types of a check. This module has no code.

/**
 * @typedef {object} CheckedValue An output of the ONNX file, beside the reference's.
 * @property {string} name
 * @property {string} dtype
 * @property {number[]} shape
 * @property {number} min Of the finite values.
 * @property {number} max
 * @property {number} nanCount
 * @property {number[]} first The first few values.
 * @property {"matches" | "differs" | "empty" | "unstable"} verdict "empty": both sides hold nothing,
 *   or only zeros. "unstable": slight noise on the inputs changes most of it.
 * @property {"count" | "dtype" | "shape" | "nan" | "values" | "detections" | null} cause
 * @property {string | null} detail The difference, in words that follow the name.
 * @property {number | null} error Null where there is no finite measure of it.
 * @property {number} bound
 * @property {"largest" | "rms"} measure The largest error over the largest magnitude, or the
 *   error's root mean square over the output's.
 * @property {number} strayShare The share of rows or detections beyond the bound.
 * @property {number} excused How many elements or detections differ on a near tie.
 */

/**
 * @typedef {object} CheckedRun
 * @property {{ name: string, dtype: string, shape: number[] }[]} inputs
 * @property {CheckedValue[]} outputs
 * @property {number} milliseconds What the ONNX file took.
 */

/**
 * @typedef {object} Verification
 * @property {"matches" | "differs" | "unproven"} verdict
 * @property {"sample" | "paddle" | "plain"} truth What the file was compared with. "plain" is this
 *   converter's own unsimplified result, and Paddle was not asked.
 * @property {string | null} paddleVersion Of the Paddle that was asked.
 * @property {CheckedRun[]} runs
 * @property {CheckedValue[]} innerValues Compared too, if the outputs proved little.
 * @property {import("./trace.js").Difference | null} firstDifference The first Paddle operator whose
 *   value differs, where the truth can tell.
 * @property {string | null} failure Why the file, or the truth, did not run.
 */

export {};
