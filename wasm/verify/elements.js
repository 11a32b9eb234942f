// Compares two tensors of one shape, element by element.

import { fillIn, say } from "../errors.js";
import { describe, haveSameShape, isFloat, rangeOf, sizeOf, valuesOf } from "./tensor.js";

/** @import { Finding, Tolerance } from "./compare.js" */
/** @import { TensorData, Values } from "./tensor.js" */

/** An output that rounding decides in more places than this proves nothing. */
export const MOST_UNSTABLE = 0.5;

/**
 * Measures values against one expected tensor. Integers, NaN and infinities are right or infinitely
 * wrong.
 * @param {TensorData} expected
 * @param {Tolerance} tolerance
 */
export function gaugeOf(expected, { scale = (_, largest) => largest }) {
  const wanted = valuesOf(expected);
  const { min, max } = rangeOf(wanted);
  const largest = Math.max(-min, max);
  const isExact = !isFloat(expected);
  /** @type {(value: number | bigint, index: number) => number} */
  const errorAt = (value, index) => {
    const target = wanted[index];
    if (value === target || Object.is(value, target)) return 0;
    if (isExact) return Number.POSITIVE_INFINITY;
    const error = Math.abs(Number(value) - Number(target)) / scale(Number(target), largest);
    return Number.isNaN(error) ? Number.POSITIVE_INFINITY : error;
  };
  return { wanted, errorAt, zeroError: largest && largest / scale(largest, largest) };
}

/**
 * @param {Values} got
 * @param {Values} wanted
 */
function rmsError(got, wanted) {
  let [errors, magnitudes] = [0, 0];
  for (let i = 0; i < wanted.length; i++) {
    const [value, target] = [Number(got[i]), Number(wanted[i])];
    if (!Object.is(value, target)) errors += (value - target) ** 2;
    if (Number.isFinite(target)) magnitudes += target ** 2;
  }
  return Number.isNaN(errors) ? Number.POSITIVE_INFINITY : errors && Math.sqrt(errors / magnitudes);
}

/** @param {number | bigint} value */
export const show = (value) => (typeof value === "bigint" ? value : Number(value.toPrecision(8)));

/**
 * @param {number} index
 * @param {readonly number[]} shape
 */
const coordinates = (index, shape) =>
  shape.map((size, axis) => Math.floor(index / sizeOf(shape.slice(axis + 1))) % size);

/**
 * @param {TensorData} actual
 * @param {TensorData} expected
 * @param {Tolerance} tolerance
 * @param {TensorData[]} nearby
 * @returns {Finding}
 */
export function compareElements(actual, expected, tolerance, nearby) {
  const { bound, strays = 0 } = tolerance;
  const got = valuesOf(actual);
  const { wanted, errorAt, zeroError } = gaugeOf(expected, tolerance);
  const isEmpty = wanted.length === 0 || (isFloat(expected) && zeroError <= bound);
  if (tolerance.rms && isFloat(expected) && zeroError > 0) {
    // The factor is 1, unless the tolerance gives small outputs a larger scale.
    const error = rmsError(got, wanted) * zeroError;
    if (error <= bound) return { verdict: isEmpty ? "empty" : "matches", error };
    const detail = fillIn(
      say`has an RMS error of ${error.toExponential(1)}, over ${bound.toExponential(1)}`,
    );
    return { verdict: "differs", cause: "values", error, detail };
  }

  const neighbours = nearby.filter((each) => haveSameShape(each, expected)).map(valuesOf);
  // Most of a row of probabilities is near 0 whatever it says, so rows go astray as a whole.
  const rowLength =
    isFloat(expected) && expected.shape.length > 1 ? (expected.shape.at(-1) ?? 1) : 1;
  let [error, wrong, first, strayRows, lastRow, unstable, excused] = [0, 0, 0, 0, -1, 0, 0];
  let hasOverflow = false;
  for (let i = 0; i < wanted.length; i++) {
    const here = errorAt(got[i], i);
    if (neighbours.length > 0 && neighbours.some((values) => errorAt(values[i], i) > bound)) {
      unstable++;
      if (here > bound) excused++;
      continue;
    }
    if (here <= bound || strays === 0) error = Math.max(error, here);
    if (here <= bound) continue;
    if (wrong++ === 0) first = i;
    // No tie makes a float infinite.
    hasOverflow ||= isFloat(expected) && here === Number.POSITIVE_INFINITY;
    const row = Math.floor(i / rowLength);
    if (row !== lastRow) strayRows++;
    lastRow = row;
  }

  const strayShare = strayRows && (strayRows * rowLength) / wanted.length;
  if (strayShare > strays || hasOverflow) {
    const detail = fillIn(
      say`at [${coordinates(first, expected.shape)}] is ${show(got[first])}, expected ${show(wanted[first])} (${wrong} of ${describe(expected)} differ)`,
    );
    return { verdict: "differs", cause: "values", error, strayShare, detail };
  }
  if (excused > 0 && unstable > MOST_UNSTABLE * wanted.length) return { verdict: "unstable" };
  return { verdict: isEmpty ? "empty" : "matches", error, strayShare, excused };
}
