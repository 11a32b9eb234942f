// Judges one run. After a mismatch, it finds out what noise alone would move.

import { isNoise, PRECISIONS, toleranceFor } from "./bounds.js";
import { compareOutputs } from "./compare.js";
import { jittered } from "./inputs.js";

/** @import { Precision } from "./bounds.js" */
/** @import { Finding, Rules, Tolerance } from "./compare.js" */
/** @import { Feed } from "./inputs.js" */
/** @import { TensorData } from "./tensor.js" */

/**
 * @typedef {{ precision: Precision, selects: boolean }} Nature
 * @typedef {{ findings: Finding[], tolerances: Tolerance[] }} Judgement
 */

/** Runtimes compute a sigmoid near 0 only to about 1e-7, so smaller outputs get this scale. */
const LEAST_SCALE = 1e-3;
const FEW_ELEMENTS = 100;
const MOST_JITTER = 0.2;
/** A quantised model can always be off by a level, whether or not jitter moves one. */
const ONE_LEVEL = 1 / 127;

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
 * The RMS by which each output moves. It is infinite for one whose shape or integers do.
 * @param {TensorData[]} outputs
 * @param {TensorData[][]} nearby
 */
function sensitivitiesOf(outputs, nearby) {
  const moves = nearby.map((moved) =>
    compareOutputs(moved, outputs, { tolerance: { bound: 0, rms: true } }),
  );
  return outputs.map((_, k) =>
    Math.max(...moves.map((findings) => findings[k].error ?? Number.POSITIVE_INFINITY)),
  );
}

/**
 * Each output gets the bound that its own sensitivity earns. Where that would pass the widest bound,
 * a difference that noise could explain proves nothing.
 * @param {TensorData[]} actual
 * @param {TensorData[]} expected
 * @param {number[]} sensitivities
 * @param {boolean} selects
 * @returns {Judgement}
 */
function judgeQuantized(actual, expected, sensitivities, selects) {
  const tolerances = sensitivities.map((each) =>
    toleranceFor("int8", selects, Math.max(each, ONE_LEVEL)),
  );
  const isChaotic = selects && sensitivities.some((each) => isNoise(PRECISIONS.int8.bound, each));
  const findings = tolerances.map((tolerance, k) => {
    const finding = compareOutputs(actual, expected, rulesOf(tolerance, selects))[k];
    const { verdict, cause, error = 0 } = finding;
    if (verdict !== "differs" || cause === "nan" || cause === "dtype") return finding;
    const isExcused = selects
      ? isChaotic && actual[k].shape.length === expected[k].shape.length
      : cause === "values" && isNoise(error, sensitivities[k]);
    return isExcused ? /** @type {Finding} */ ({ verdict: "unstable" }) : finding;
  });
  return { findings, tolerances };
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
  const { precision, selects } = nature;
  const strict = toleranceFor(precision, selects);
  const rules = rulesOf(strict, selects);
  const findings = compareOutputs(actual, expected, rules);
  const tolerances = expected.map(() => strict);
  if (!anyDiffers(findings) || (strict.rms && precision !== "int8"))
    return { findings, tolerances };

  const { jitter } = PRECISIONS[precision];
  // One draw says little of how far a few numbers move.
  const isSmall = precision === "int8" && expected.some(({ data }) => data.length < FEW_ELEMENTS);
  /** @param {number} size */
  const shake = async (size) => {
    const results = [];
    for (const seed of isSmall ? "abcd" : "a") {
      for (const amount of [size, -size]) results.push(await again(jittered(feed, amount, seed)));
    }
    return results;
  };
  const nearby = await shake(jitter);
  const [other, shaken] = side === "expected" ? [actual, expected] : [expected, actual];
  if (precision === "int8") {
    let sensitivities = sensitivitiesOf(shaken, nearby);
    // Inputs beyond the first quantiser's range need more noise before any level changes.
    for (let size = 4 * jitter; size < MOST_JITTER && !sensitivities.some(Boolean); size *= 4) {
      sensitivities = sensitivitiesOf(shaken, await shake(size));
    }
    return judgeQuantized(actual, expected, sensitivities, selects);
  }
  const lenient = compareOutputs(other, shaken, { ...rules, nearby });
  // With the sides swapped, a difference would be told the wrong way round.
  const isKept = (/** @type {number} */ k) =>
    findings[k].verdict !== "differs" || (side === "actual" && lenient[k].verdict === "differs");
  return { findings: findings.map((finding, k) => (isKept(k) ? finding : lenient[k])), tolerances };
}
