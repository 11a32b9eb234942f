// Finds the first Paddle operator whose value differs between two answers for one model.

import { fillIn, say } from "../errors.js";
import { PRECISIONS } from "./bounds.js";
import { compareOutputs } from "./compare.js";
import { sizeOf } from "./tensor.js";
import { rulesOf } from "./trial.js";

/** @import { GraphValue } from "../types.js" */
/** @import { Precision } from "./bounds.js" */
/** @import { Finding } from "./compare.js" */
/** @import { Subject } from "./converted.js" */
/** @import { Feed } from "./inputs.js" */
/** @import { Program } from "./program.js" */

/** @typedef {{ operator: string, place: string, value: string, detail: string }} Difference */

/** Values are fetched in batches of about this many elements, since all at once take gigabytes. */
const BATCH = { elements: 1e8, values: 250, dynamicSize: 48 };
/** A float32 error that is this far inside the bound is still no rounding. */
const TELLTALE = 1 / 30;

/** @param {GraphValue[]} values */
function* batchesOf(values) {
  let [batch, elements] = [/** @type {string[]} */ ([]), 0];
  for (const { name, shape } of values) {
    batch.push(name);
    elements += sizeOf((shape ?? []).map((size, axis) => size ?? (axis ? BATCH.dynamicSize : 2)));
    if (elements < BATCH.elements && batch.length < BATCH.values) continue;
    yield batch;
    [batch, elements] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/**
 * An error may pass the bound some operators after the one that made it.
 * @param {string} name
 * @param {Program} program
 * @param {Map<string, Finding>} findings
 * @param {number} least
 * @returns {string}
 */
function originOf(name, program, findings, least) {
  const errorOf = (/** @type {string} */ input) => findings.get(input)?.error ?? 0;
  const inputs = program.producerOf(name)?.inputs.filter((input) => errorOf(input) > least) ?? [];
  const [worst] = inputs.sort((a, b) => errorOf(b) - errorOf(a));
  return worst ? originOf(worst, program, findings, least) : name;
}

/**
 * @param {Subject} delivered
 * @param {Subject} reference
 * @param {{ feed: Feed, program: Program, precision: Precision }} run
 * @returns {Promise<Difference | null>}
 */
export async function firstDifference(delivered, reference, { feed, program, precision }) {
  const { bound } = PRECISIONS[precision];
  const isExact = precision === "float32";
  /** @type {Map<string, Finding>} */
  const findings = new Map();
  for (const batch of batchesOf(program.innerValues())) {
    const wanted = await reference.values(feed, batch);
    const names = batch.filter((_, k) => wanted[k]);
    const got = names.length > 0 ? await delivered.values(feed, names) : [];
    for (const [k, expected] of wanted.filter((tensor) => tensor !== null).entries()) {
      const [name, actual] = [names[k], got[k]];
      const node = program.producerOf(name);
      if (!actual || !node) continue;
      const rules = rulesOf({ bound, rms: !isExact }, /nms/.test(node.operator));
      const [finding] = compareOutputs([actual], [expected], rules);
      findings.set(name, finding);
      if (finding.verdict !== "differs") continue;

      const value = isExact ? originOf(name, program, findings, TELLTALE * bound) : name;
      const { operator, place } = program.producerOf(value) ?? node;
      const { detail, error } = findings.get(value) ?? finding;
      return {
        operator,
        place,
        value,
        detail: detail ?? fillIn(say`is off by ${error?.toExponential(1)}`),
      };
    }
  }
  return null;
}
