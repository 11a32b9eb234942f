/** Serves the product's comparator and its bounds to comparator.py, a line of JSON at a time. */
import { createInterface } from "node:readline";
import { toleranceFor } from "../../../wasm/verify/bounds.js";
import { compareOutputs } from "../../../wasm/verify/compare.js";
import { decodeTensor } from "../../operators/recordings.js";

for await (const line of createInterface({ input: process.stdin })) {
  const { actual, expected, precision, selects, sensitivity, rms } = JSON.parse(line);
  const tolerance = { ...toleranceFor(precision, selects, sensitivity), ...(rms && { rms }) };
  // Paddle's releases disagree on the rank of a single number.
  const rules = { tolerance, detections: selects, anyRank: true };
  const findings = compareOutputs(actual.map(decodeTensor), expected.map(decodeTensor), rules);
  console.log(JSON.stringify({ bound: tolerance.bound, findings }));
}
