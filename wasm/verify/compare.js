// The one comparator: of --verify, and of the project's tests against Paddle.

import { fillIn, say } from "../errors.js";
import { compareElements } from "./elements.js";
import { compareDetections, compareRowSets, detectionRows } from "./rows.js";
import { describe, haveSameShape, rangeOf, sizeOf, takeRows, valuesOf } from "./tensor.js";

/** @import { TensorData } from "./tensor.js" */

/**
 * @typedef {object} Tolerance
 * @property {number} bound The largest error that passes.
 * @property {(expected: number, largest: number) => number} [scale] What an element's error is a
 *   share of. Default: the largest magnitude in the expected output.
 * @property {boolean} [rms] Measure a float output as a whole: the error's RMS over its own.
 * @property {number} [strays] The share of rows or detections that may be beyond the bound, where
 *   low precision lets near ties fall the other way.
 *
 * @typedef {object} Rules
 * @property {Tolerance | ((expected: TensorData) => Tolerance)} tolerance
 * @property {boolean} [detections] The model selects, so a table of detections is a set.
 * @property {number[]} [unordered] Outputs whose rows move together, in any order.
 * @property {boolean} [anyRank] A single number may have any rank, as between Paddle's releases.
 * @property {boolean} [sameNan] NaN passes where it is expected. Otherwise any NaN fails.
 * @property {TensorData[][]} [nearby] What the reference gives under noise of the size of rounding.
 *   Only the elements, detections and shapes that move there are not held against the result.
 *
 * @typedef {object} Finding
 * @property {"matches" | "differs" | "empty" | "unstable"} verdict "empty": both sides hold
 *   nothing, or only zeros. "unstable": rounding decides most of it. Neither proves anything.
 * @property {"count" | "dtype" | "shape" | "nan" | "values" | "detections"} [cause] What differs.
 * @property {string} [detail] The difference in words, to follow the output's name.
 * @property {number} [error] In the tolerance's measure. Strays that are allowed do not count.
 * @property {number} [strayShare]
 * @property {number} [excused] How many elements or detections differ where `nearby` does too.
 */

/** @type {(cause: Finding["cause"], detail: string) => Finding} */
const differs = (cause, detail) => ({ verdict: "differs", cause, detail });

/**
 * @param {Rules} rules
 * @param {TensorData} expected
 */
const toleranceOf = ({ tolerance }, expected) =>
  typeof tolerance === "function" ? tolerance(expected) : tolerance;

/**
 * What no tolerance and no order of rows excuses.
 * @param {TensorData} actual
 * @param {TensorData} expected
 * @param {Rules} rules
 */
function grossDifference(actual, expected, { sameNan }) {
  if (actual.dtype !== expected.dtype) {
    return differs("dtype", fillIn(say`is ${describe(actual)}, expected ${describe(expected)}`));
  }
  if (sameNan) return undefined;
  const [got, wanted] = [actual, expected].map((tensor) => rangeOf(valuesOf(tensor)).nanCount);
  if (got + wanted === 0) return undefined;
  return differs(
    "nan",
    fillIn(say`has ${got} NaN in ${describe(actual)}, and the reference ${wanted}`),
  );
}

/**
 * @param {TensorData} actual
 * @param {TensorData} expected
 * @param {Pick<Rules, "anyRank">} rules
 * @param {TensorData[]} [nearby]
 * @returns {Finding | undefined}
 */
export function shapeDifference(actual, expected, { anyRank }, nearby = []) {
  const areSingle = sizeOf(actual.shape) === 1 && sizeOf(expected.shape) === 1;
  if (haveSameShape(actual, expected) || (anyRank && areSingle)) return undefined;
  /** @type {(size: number, axis: number) => boolean} */
  const mayDiffer = (size, axis) =>
    size === actual.shape[axis] || nearby.some(({ shape }) => shape[axis] !== size);
  if (actual.shape.length === expected.shape.length && expected.shape.every(mayDiffer)) {
    return { verdict: "unstable" };
  }
  return differs("shape", fillIn(say`is ${describe(actual)}, expected ${describe(expected)}`));
}

/**
 * The image that each of a table's rows is of, if this output counts the rows of each image.
 * @param {TensorData} counts
 * @param {TensorData} table
 */
function imagesOfRows(counts, table) {
  if (!/^int(32|64)$/.test(counts.dtype) || counts.shape.length !== 1) return null;
  const numbers = Array.from(/** @type {ArrayLike<number>} */ (counts.data), Number);
  const total = numbers.reduce((sum, count) => sum + count, 0);
  if (total !== table.shape[0] || numbers.some((count) => count < 0)) return null;
  return numbers.flatMap((count, image) => Array(count).fill(image));
}

/**
 * Judges the table of detections at `index`, and the outputs that go with it: the count for each
 * image, and those with a row for each detection, such as masks.
 * @param {number} index
 * @param {TensorData[]} actual
 * @param {TensorData[]} expected
 * @param {Rules} rules
 * @param {(Finding | undefined)[]} findings Receives them. Outputs that have one are left alone.
 */
function judgeDetections(index, actual, expected, rules, findings) {
  const sides = [actual, expected, ...(rules.nearby ?? [])];
  const tables = sides.map((outputs) => detectionRows(outputs[index]));
  const widths = [actual, expected].map((outputs) => outputs[index].shape[1]);
  const hasRows = actual[index].shape[0] > 0 && expected[index].shape[0] > 0;
  if (tables.includes(null) || (widths[0] !== widths[1] && !(hasRows && widths.includes(1))))
    return;

  const open = [...expected.keys()].filter((k) => k !== index && !findings[k]);
  const counts = open.find(
    (k) =>
      haveSameShape(actual[k], expected[k]) &&
      sides.every((outputs) => imagesOfRows(outputs[k], outputs[index])),
  );
  const [got, wanted, ...nearby] = sides.map((outputs, side) => ({
    rows: tables[side] ?? [],
    images: counts === undefined ? [] : (imagesOfRows(outputs[counts], outputs[index]) ?? []),
  }));
  const tolerance = toleranceOf(rules, expected[index]);
  const { pairs, ...finding } = compareDetections(got, wanted, tolerance, nearby);
  findings[index] = finding;
  if (counts !== undefined && finding.verdict !== "differs") {
    findings[counts] = { verdict: finding.verdict, error: 0 };
  }

  for (const k of open.filter((each) => each !== counts)) {
    const hasRowEach = (/** @type {TensorData[]} */ outputs) =>
      outputs[k].shape[0] === outputs[index].shape[0];
    if (!hasRowEach(actual) || !hasRowEach(expected) || detectionRows(expected[k])) continue;
    const [mine, theirs] = [actual, expected].map((outputs, side) =>
      takeRows(
        outputs[k],
        pairs.map((pair) => pair[side]),
      ),
    );
    findings[k] =
      shapeDifference(mine, theirs, rules) ??
      compareElements(mine, theirs, toleranceOf(rules, theirs), []);
  }
}

/**
 * A finding for each expected output.
 * @param {TensorData[]} actual
 * @param {TensorData[]} expected
 * @param {Rules} rules
 * @returns {Finding[]}
 */
export function compareOutputs(actual, expected, rules) {
  if (actual.length !== expected.length) {
    const detail = fillIn(say`is among ${actual.length} outputs, expected ${expected.length}`);
    return Array.from({ length: expected.length || 1 }, () => differs("count", detail));
  }
  const findings = expected.map((tensor, k) => grossDifference(actual[k], tensor, rules));
  for (const index of rules.detections ? expected.keys() : []) {
    if (!findings[index]) judgeDetections(index, actual, expected, rules, findings);
  }
  const nearbyOf = (/** @type {number} */ k) => (rules.nearby ?? []).map((outputs) => outputs[k]);
  for (const [k, tensor] of expected.entries()) {
    findings[k] ??= shapeDifference(actual[k], tensor, rules, nearbyOf(k));
  }

  const { unordered = [] } = rules;
  if (unordered.length > 0 && !unordered.some((k) => findings[k])) {
    const [got, wanted] = [actual, expected].map((outputs) => unordered.map((k) => outputs[k]));
    const finding = compareRowSets(got, wanted, (tensor) => toleranceOf(rules, tensor));
    for (const k of unordered) findings[k] = finding;
  }
  return expected.map(
    (tensor, k) =>
      findings[k] ?? compareElements(actual[k], tensor, toleranceOf(rules, tensor), nearbyOf(k)),
  );
}
