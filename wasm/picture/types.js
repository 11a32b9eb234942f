// The public types of preprocessing, which docs/preprocessing.md explains. This module has no code.

/**
 * @typedef {"nearest" | "linear" | "cubic" | "pillow-linear" | "pillow-cubic"} Interpolation
 * @typedef {{ interpolation: Interpolation, bytes?: boolean }} Resampling
 *
 * @typedef {{ step: "channels", order: "bgr" | "grey" }
 *   | { step: "resize", height: number, width: number } & Resampling
 *   | { step: "scale", height?: number, width?: number, short?: number, long?: number,
 *       longest?: number, only?: "shrink" | "enlarge", rounding?: "down", limit?: number,
 *       multiple?: number, snap?: "nearest", byFactor?: boolean, tellsFactor?: boolean } & Resampling
 *   | { step: "line", height: number, width: number, widest?: number }
 *   | { step: "crop", height: number, width: number }
 *   | { step: "pad", height?: number, width?: number, multiple?: number, fill: number[],
 *       before?: number, atLeast?: boolean, ifSumBelow?: number }
 *   | { step: "normalize", mean: number[], std: number[] }} Step
 *
 * @typedef {object} Recipe
 * @property {"classification" | "detection" | "segmentation" | "text-detection"
 *   | "text-recognition" | "other"} task
 * @property {string[]} labels
 * @property {number} [threshold] The config's lowest score to show.
 * @property {Step[] | null} steps Null if the config has one that cannot be built in.
 * @property {boolean} isBuiltIn
 */

export {};
