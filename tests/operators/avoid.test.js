/** Without any one ONNX operator, a recorded case is refused, or still gives Paddle's result. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { outputsDifference } from "./compare.js";
import { runModel } from "./onnx-file.js";
import { families, loadCases } from "./recordings.js";
import { convertCase } from "./replay.js";

const CASES_PER_OPERATOR_AND_FAMILY = 1;
const REFUSALS = /^(target-lacks|needs-static-shape|precision-loss|unsupported-argument)$/;
const typesOf = ({ nodes }) => new Set(nodes.map(({ type }) => type));

async function faultWithout(avoid, recorded) {
  const { bytes, report, diagnostics } = await convertCase(recorded, { avoid });
  if (!bytes) return !REFUSALS.test(diagnostics[0].code) && diagnostics[0].message;
  if (typesOf(report).has(avoid)) return "it is still there";
  // These say that the result is another.
  if (diagnostics.some(({ code }) => /^(nms-rule|ends-before-.*)$/.test(code))) return null;
  const [{ inputs, outputs }] = recorded.runs;
  return runModel(bytes, [Object.values(inputs)], { optimize: false }).then(
    ([results]) => outputsDifference(results, outputs, recorded.expect),
    ({ message }) => message,
  );
}

for (const family of process.env.FAMILY?.split(",") ?? families())
  test(`${family} without each operator`, async () => {
    const tries = new Map();
    const faults = [];
    for (const recorded of loadCases({ family, pattern: process.env.CASE })) {
      if (recorded.expect.refuses || recorded.expect.options) continue;
      const { report } = await convertCase(recorded, {});
      for (const type of typesOf(report)) {
        tries.set(type, (tries.get(type) ?? 0) + 1);
        const fault =
          tries.get(type) <= CASES_PER_OPERATOR_AND_FAMILY && (await faultWithout(type, recorded));
        if (fault) faults.push(`${recorded.name} [${recorded.target}] without ${type}: ${fault}`);
      }
    }
    assert.ok(faults.length === 0, faults.join("\n"));
  });
