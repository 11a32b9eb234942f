/**
 * Runs the recorded operator cases in a target's runtime, which is how its profile is learnt:
 * `node tests/targets/survey.js TARGET [FAMILY,...] [PATTERN]`. With EVERY=4 it takes every fourth
 * case, and with ALL=1 it lists those that match too.
 */
import { outputsDifference } from "../operators/compare.js";
import { families, loadCases } from "../operators/recordings.js";
import { convertCase } from "../operators/replay.js";
import { Runner } from "./runner.js";

const [target, chosen, pattern] = process.argv.slice(2);
const runner = new Runner(target);

/** Some runtimes have no tensors of rank 0, and some of no rank 1, so only the elements count. */
const withShapesOf = (expected, results) =>
  results.map((result, i) => {
    const bare = ({ shape }) => `${shape.filter((size) => size !== 1)}`;
    const isSame =
      bare(result) === bare(expected[i]) || result.data.length + expected[i].data?.length === 0;
    return isSame ? { ...result, shape: expected[i].shape } : result;
  });

async function outcomeOf(recorded) {
  const [{ inputs, outputs }] = recorded.runs;
  const sized = Object.entries(inputs).filter(([, { shape }]) => shape.length > 0);
  if (sized.some(([, { data }]) => data.length === 0)) return null;
  const inputShape = sized.map(([name, { shape }]) => [name, shape]);
  const { bytes, report, diagnostics } = await convertCase(recorded, {
    target,
    inputShape,
    raiseOpset: true,
  });
  if (!bytes) return { verdict: "refused" };
  // These change the outputs, and the models' run in tests/reference checks them.
  if (diagnostics.some(({ code }) => /^(dequantized|ends-before-nms)$/.test(code))) return null;
  const operators = [...new Set(report.nodes.map(({ type }) => type))];
  return runner.run(bytes, report, inputs).then(
    (results) => {
      const fault = outputsDifference(withShapesOf(outputs, results), outputs, recorded.expect);
      return { verdict: fault ? "differ" : "match", fault, operators };
    },
    ({ message }) => ({ verdict: "fail", fault: message, operators }),
  );
}

let seen = 0;
const counts = { match: 0, refused: 0, fail: 0, differ: 0 };
for (const family of chosen ? chosen.split(",") : families()) {
  const plain = [...loadCases({ family, pattern })].filter(
    ({ expect }) => !expect.refuses && !expect.options,
  );
  // Both dialects mostly give one graph, so the last recording of each name stands for all.
  for (const recorded of new Map(
    plain.map((each) => [each.name.replace(/\/(pir|legacy)$/, ""), each]),
  ).values()) {
    if (seen++ % (process.env.EVERY ?? 1)) continue;
    const outcome = await outcomeOf(recorded);
    if (!outcome) continue;
    counts[outcome.verdict]++;
    if (outcome.fault || process.env.ALL)
      console.log(
        [outcome.verdict, family, recorded.name, outcome.operators?.join(), outcome.fault].join(
          "\t",
        ),
      );
  }
}
runner.close();
console.log(target, counts);
