// Judges one run. Where rounding can flip a choice, it finds out what noise alone would move.

import { isTooSensitive, PRECISIONS, toleranceFor } from "./bounds.js";
import { compareOutputs } from "./compare.js";
import { jittered } from "./inputs.js";
import { isFloat } from "./tensor.js";

/** @import { Precision } from "./bounds.js" */
/** @import { Finding, Rules, Tolerance } from "./compare.js" */
/** @import { Feed } from "./inputs.js" */
/** @import { TensorData } from "./tensor.js" */

/**
 * @typedef {{ precision: Precision, selects: boolean, isRandom: boolean }} Nature
 * @typedef {{ findings: Finding[], tolerance: Tolerance }} Judgement
 */

/** Runtimes compute a sigmoid near 0 only to about 1e-7, so smaller outputs get this scale. */
const LEAST_SCALE = 1e-3;

/**
 * @param {Tolerance} tolerance
 * @param {boolean} selects
 * @returns {Rules}
 */
export const rulesOf = (tolerance, selects) => ({
  tolerance: { ...tolerance, scale: (_, largest) => Math.max(largest, LEAST_SCALE) },
  detections: selects,
  anyRank: true,
});

/** @param {Finding[]} findings */
export const anyDiffers = (findings) => findings.some(({ verdict }) => verdict === "differs");

/**
 * The largest RMS by which the float outputs move.
 * @param {TensorData[]} outputs
 * @param {TensorData[][]} nearby
 */
function sensitivityOf(outputs, nearby) {
  const errors = nearby.flatMap((moved) =>
    compareOutputs(moved, outputs, { tolerance: { bound: 0, rms: true } })
      .filter((_, k) => isFloat(outputs[k]))
      .map(({ error }) => error ?? Number.POSITIVE_INFINITY),
  );
  return Math.max(0, ...errors);
}

/**
 * @param {object} run
 * @param {Feed} run.feed
 * @param {TensorData[]} run.actual
 * @param {TensorData[]} run.expected
 * @param {(feed: Feed) => Promise<TensorData[]>} run.again Computes one side on another feed.
 * @param {"actual" | "expected"} run.side Which. It is the reference, unless that is a sample.
 * @param {Nature} nature
 * @returns {Promise<Judgement>}
 */
export async function judge({ feed, actual, expected, again, side }, nature) {
  const { precision, selects, isRandom } = nature;
  const isQuantized = precision === "int8";
  let tolerance = toleranceFor(precision, selects);
  let findings = compareOutputs(actual, expected, rulesOf(tolerance, selects));
  if (!anyDiffers(findings) || !(selects || isRandom || isQuantized))
    return { findings, tolerance };

  const { jitter } = PRECISIONS[precision];
  const nearby = [await again(jittered(feed, jitter)), await again(jittered(feed, -jitter))];
  const [other, shaken] = side === "expected" ? [actual, expected] : [expected, actual];
  const sensitivity = isQuantized ? sensitivityOf(shaken, nearby) : 0;
  tolerance = toleranceFor(precision, selects, sensitivity);
  const rules = rulesOf(tolerance, selects);
  findings = compareOutputs(actual, expected, rules);
  const lenient = compareOutputs(other, shaken, { ...rules, nearby });
  const isNoise = (/** @type {Finding} */ { cause, error = 0 }) =>
    cause === "values" && tolerance.rms && isTooSensitive(sensitivity) && error <= 3 * sensitivity;
  return {
    tolerance,
    findings: findings.map((finding, k) => {
      if (finding.verdict !== "differs") return finding;
      if (isNoise(finding)) return { verdict: "unstable" };
      return lenient[k].verdict === "differs" && side === "actual" ? finding : lenient[k];
    }),
  };
}
