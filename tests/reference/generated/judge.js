/** Replays the recording on each line of standard input, and answers each with a line. */
import { createInterface } from "node:readline";
import { decodeRun, decodeTensor } from "../../operators/recordings.js";
import { allOpsets, convertCase, replay } from "../../operators/replay.js";

const honestRefusals = /^(unsupported-|needs-static-shape|precision-loss|aliased-write)/;

const decodeWithNearby = (run) => ({
  ...decodeRun(run),
  nearby: run.nearby?.map((outputs) => outputs.map(decodeTensor)),
});

/** The conversion at the lowest opset from `least` on that is not too low, simplified or not. */
async function convertFrom(recorded, least) {
  let conversion;
  for (const opset of allOpsets.filter((each) => each >= least)) {
    conversion = await convertCase(recorded, { opset });
    conversion.plain = await convertCase(recorded, { opset, noOptimize: true });
    const diagnostics = [...conversion.diagnostics, ...conversion.plain.diagnostics];
    if (!diagnostics.some(({ code }) => code === "opset-too-low")) break;
  }
  return conversion;
}

async function judge({ program, weights, runs, opset: least, isPir, expect }) {
  const model = Buffer.from(program, isPir ? "utf8" : "base64");
  const source = weights ? { model, weights: Buffer.from(weights, "base64") } : model;
  const recorded = { source, runs: runs.map(decodeWithNearby), expect };
  const { bytes, opset, diagnostics } = await convertFrom(recorded, least);
  if (!bytes) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const isHonest = errors.every(({ code, operator }) => operator && honestRefusals.test(code));
    const detail = errors.map(({ code, operator, message }) => `${operator} [${code}] ${message}`);
    return { outcome: isHonest ? "refused" : "wrong", detail: detail.join("; ") };
  }
  let models;
  const operators = await replay(
    { ...recorded, expect: { ...expect, options: { opset } } },
    { onModels: (all) => (models = all.map((each) => Buffer.from(each.bytes).toString("base64"))) },
  );
  return { outcome: "matches", operators, models };
}

for await (const line of createInterface({ input: process.stdin })) {
  const verdict = await judge(JSON.parse(line)).catch(({ message }) => ({
    outcome: "wrong",
    detail: message.slice(0, 500),
  }));
  console.log(JSON.stringify(verdict));
}
