// Compares rows whose order is open as sets: each row needs a partner of its own, on both sides.

import { fillIn, say } from "../errors.js";
import { gaugeOf, MOST_UNSTABLE, show } from "./elements.js";
import { isFloat, sizeOf, valuesOf } from "./tensor.js";

/** @import { Finding, Tolerance } from "./compare.js" */
/** @import { TensorData } from "./tensor.js" */

/**
 * @typedef {[actual: number, expected: number, error: number]} Pair
 * @typedef {{ rows: number[][], images: number[] }} Detections The image that each row is of.
 * @typedef {{ scales: number[], slacks: number[] }} Gauge For each column: what its error is a share
 *   of, and the difference that is not an error.
 */

/** A label, a score and a box, and perhaps a few more numbers. */
const COLUMNS = { least: 6, most: 16 };

/**
 * Gives each expected row the closest free row within the bound.
 * @param {number} actualCount
 * @param {number} expectedCount
 * @param {(actual: number, expected: number) => number} distance
 * @param {number} bound
 * @returns {Pair[]}
 */
function pairRows(actualCount, expectedCount, distance, bound) {
  const free = new Set(Array(actualCount).keys());
  /** @type {Pair[]} */
  const pairs = [];
  for (let row = 0; row < expectedCount; row++) {
    // Most rows are where they should be, which spares the search.
    const isInPlace = free.has(row) && distance(row, row) <= bound / 100;
    let [closest, least] = [-1, Number.POSITIVE_INFINITY];
    for (const candidate of isInPlace ? [row] : free) {
      const error = distance(candidate, row);
      if (error < least) [closest, least] = [candidate, error];
    }
    if (least > bound) continue;
    free.delete(closest);
    pairs.push([closest, row, least]);
  }
  return pairs;
}

/**
 * Compares outputs of equal shapes whose rows move together.
 * @param {TensorData[]} actual
 * @param {TensorData[]} expected
 * @param {(tensor: TensorData) => Tolerance} toleranceOf
 * @returns {Finding}
 */
export function compareRowSets(actual, expected, toleranceOf) {
  const [count] = expected[0].shape;
  const distances = expected.map((tensor, k) => {
    const tolerance = toleranceOf(tensor);
    const { errorAt } = gaugeOf(tensor, tolerance);
    const got = valuesOf(actual[k]);
    const columns = [...Array(sizeOf(tensor.shape.slice(1))).keys()];
    return (/** @type {number} */ i, /** @type {number} */ j) =>
      columns.every(
        (c) => errorAt(got[i * columns.length + c], j * columns.length + c) <= tolerance.bound,
      );
  });
  const pairs = pairRows(count, count, (i, j) => Number(!distances.every((is) => is(i, j))), 0);
  if (pairs.length === count) return { verdict: count > 0 ? "matches" : "empty" };
  const detail = fillIn(say`has no row for ${count - pairs.length} of the ${count} expected`);
  return { verdict: "differs", cause: "values", detail };
}

/**
 * The rows of an output that is laid out as Paddle's detectors do it, or null. "Nothing found" is
 * no rows, a lone -1, or a row with the label -1.
 * @param {TensorData} tensor
 */
export function detectionRows(tensor) {
  if (!isFloat(tensor) || tensor.shape.length !== 2) return null;
  const [count, width] = tensor.shape;
  if (width < COLUMNS.least || width > COLUMNS.most) {
    return width === 1 && count === 1 && valuesOf(tensor)[0] === -1 ? [[-1]] : null;
  }
  const values = Array.from(/** @type {ArrayLike<number>} */ (valuesOf(tensor)));
  const rows = Array.from({ length: count }, (_, i) => values.slice(i * width, (i + 1) * width));
  return rows.every(([label]) => Number.isInteger(label)) ? rows : null;
}

/**
 * Pairs detections of one image and label. Each column is measured by its own largest magnitude.
 * @param {Detections} actual
 * @param {Detections} expected
 * @param {number} bound
 * @param {Gauge} gauge
 */
function pairDetections(actual, expected, bound, { scales, slacks }) {
  /** @type {(i: number, j: number) => number} */
  const distance = (i, j) => {
    const [got, wanted] = [actual.rows[i], expected.rows[j]];
    const isAlike = got[0] === wanted[0] && got.length === wanted.length;
    if (!isAlike || actual.images[i] !== expected.images[j]) return Number.POSITIVE_INFINITY;
    let error = 0;
    for (let c = 1; c < wanted.length; c++) {
      const gap = Math.abs(got[c] - wanted[c]);
      if (got[c] !== wanted[c] && !(gap <= slacks[c])) error = Math.max(error, gap / scales[c]);
    }
    return error;
  };
  return pairRows(actual.rows.length, expected.rows.length, distance, bound);
}

/**
 * Whole numbers after the box are ranks, such as a reading order. Among hundreds of keys some are
 * near enough to change places, so a rank may be off by as much as noise moves any.
 * @param {Detections} expected
 * @param {Detections[]} nearby
 * @param {number} bound
 * @param {number[]} scales
 */
function slacksOfRanks(expected, nearby, bound, scales) {
  const open = scales.map((_, c) =>
    c >= COLUMNS.least && expected.rows.every((row) => Number.isInteger(row[c]))
      ? Number.POSITIVE_INFINITY
      : 0,
  );
  const slacks = scales.map(() => 0);
  for (const each of open.some(Boolean) ? nearby : []) {
    for (const [i, j] of pairDetections(each, expected, bound, { scales, slacks: open })) {
      for (const c of open.keys()) {
        const gap = Math.abs(each.rows[i][c] - expected.rows[j][c]);
        if (open[c] && gap > slacks[c]) slacks[c] = gap;
      }
    }
  }
  return slacks;
}

/**
 * @param {Detections} actual
 * @param {Detections} expected
 * @param {Tolerance} tolerance
 * @param {Detections[]} nearby
 * @returns {Finding & { pairs: Pair[] }}
 */
export function compareDetections(actual, expected, { bound, strays = 0 }, nearby) {
  const scales = (expected.rows[0] ?? actual.rows[0] ?? []).map((_, c) =>
    expected.rows.reduce(
      (largest, row) => (Number.isFinite(row[c]) ? Math.max(largest, Math.abs(row[c])) : largest),
      0,
    ),
  );
  /** @type {(detections: Detections, pairs: Pair[], side: 0 | 1) => number[]} */
  const unpaired = ({ rows }, pairs, side) => {
    const paired = new Set(pairs.map((pair) => pair[side]));
    return [...rows.keys()].filter((row) => !paired.has(row));
  };
  const gauge = { scales, slacks: slacksOfRanks(expected, nearby, bound, scales) };
  const pairs = pairDetections(actual, expected, bound, gauge);
  const [extra, missing] = [unpaired(actual, pairs, 0), unpaired(expected, pairs, 1)];

  const unstable = new Set(
    nearby.flatMap((each) => unpaired(expected, pairDetections(each, expected, bound, gauge), 1)),
  );
  // Noise cannot show these ties, and runtimes round such a sigmoid to 1 from different points on.
  const saturated = [...expected.rows.keys()].filter(
    (row) => Math.abs(expected.rows[row][1] - 1) < 1e-6,
  );
  if (nearby.length > 0 && saturated.length > 1) for (const row of saturated) unstable.add(row);
  const seenNearby = new Set(
    nearby.flatMap((each) => pairDetections(actual, each, bound, gauge).map(([row]) => row)),
  );
  const lost = missing.filter((row) => !unstable.has(row));
  // Each unstable row that went may have been replaced by another.
  const junk = extra.filter((row) => !seenNearby.has(row)).slice(missing.length - lost.length);

  const error = pairs.reduce((largest, pair) => Math.max(largest, pair[2]), 0);
  const strayShare = Math.max(
    lost.length && lost.length / expected.rows.length,
    junk.length && junk.length / actual.rows.length,
  );
  if (strayShare > strays || junk.some((row) => !actual.rows[row].every(Number.isFinite))) {
    const example = lost.length > 0 ? expected.rows[lost[0]] : actual.rows[junk[0]];
    const detail = fillIn(
      say`lacks ${lost.length} of the ${expected.rows.length} expected detections and has ${junk.length} others; the first is [${example.map(show).join(", ")}]`,
    );
    return { verdict: "differs", cause: "detections", error, strayShare, detail, pairs };
  }
  const reranked = pairs.filter(([i, j]) =>
    gauge.slacks.some((slack, c) => slack > 0 && actual.rows[i][c] !== expected.rows[j][c]),
  );
  for (const [, row] of reranked) unstable.add(row);
  const excused = missing.length - lost.length + extra.length - junk.length + reranked.length;
  const found = expected.rows.filter(([label]) => label >= 0).length;
  if (excused > 0 && unstable.size >= MOST_UNSTABLE * found) return { verdict: "unstable", pairs };
  return { verdict: found > 0 ? "matches" : "empty", error, strayShare, excused, pairs };
}
