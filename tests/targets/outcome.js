/** Converts the recorded operator cases for a target, and judges what a runtime makes of them. */
import { valuesOf } from "../../wasm/verify/tensor.js";
import { outputsDifference } from "../operators/compare.js";
import { loadCases } from "../operators/recordings.js";
import { convertCase } from "../operators/replay.js";

/** Some runtimes have no tensors of rank 0, and some of no rank 1, so only the elements count. */
const withShapesOf = (expected, results) =>
  results.map((result, i) => {
    const bare = ({ shape }) => `${shape.filter((size) => size !== 1)}`;
    const isSame =
      bare(result) === bare(expected[i]) || result.data.length + expected[i].data?.length === 0;
    return isSame ? { ...result, shape: expected[i].shape } : result;
  });

const DEGENERATE_BOXES = /flipped|irregular|nan_box|no_area|under_a_pixel/;

/** Whether the case breaks a condition that the conversion's report states. */
function breaksStatedCondition({ name, runs: [{ inputs, outputs }] }, diagnostics) {
  const notice = (wanted) =>
    diagnostics.map(({ code, message }) => (code === wanted ? message : "")).join("");
  const has = (dtypes, isBeyond) =>
    [...Object.values(inputs), ...outputs].some(
      (tensor) => dtypes.test(tensor.dtype) && tensor.data && valuesOf(tensor).some(isBeyond),
    );
  const arithmetic = notice("runtime-arithmetic");
  return (
    (/finite/.test(arithmetic) && has(/float/, (x) => !Number.isFinite(x))) ||
    (/integers/.test(arithmetic) && has(/int/, (x) => x > 2 ** 24 || x < -(2 ** 24))) ||
    (/float16/.test(arithmetic) &&
      (has(/int/, (x) => x > 2048 || x < -2048) || has(/float/, (x) => Math.abs(x) > 65504))) ||
    (notice("nms-rule") && DEGENERATE_BOXES.test(name)) ||
    (/equal scores/.test(notice("nms-rule")) && /\/ties\b/.test(name))
  );
}

/** The recording, with float32 for the outputs of which a notice says so. */
function withStatedFloats(recorded, { outputs: declared }, diagnostics) {
  const [{ inputs, outputs }] = recorded.runs;
  const isStated = ({ name }) =>
    diagnostics.some(({ message }) => message.endsWith(`the output ${name} is float32`));
  const stated = outputs.map((tensor, i) =>
    isStated(declared[i])
      ? { ...tensor, dtype: "float32", data: tensor.data && Float32Array.from(tensor.data, Number) }
      : tensor,
  );
  return { ...recorded, runs: [{ inputs, outputs: stated }] };
}

/** Both dialects mostly give one graph, so the last recording of each name stands for all. */
export function plainCases(family, pattern) {
  const plain = [...loadCases({ family, pattern })].filter(
    ({ expect }) => !expect.refuses && !expect.options,
  );
  return [
    ...new Map(plain.map((each) => [each.name.replace(/\/(pir|legacy)$/, ""), each])).values(),
  ];
}

/** `results` is a promise of the outputs of the case's first run. */
export function verdictOf(results, { runs: [{ outputs }], expect }) {
  return results.then(
    (tensors) => {
      const fault = outputsDifference(withShapesOf(outputs, tensors), outputs, expect);
      return { verdict: fault ? "differ" : "match", fault };
    },
    ({ message }) => ({ verdict: "fail", fault: message }),
  );
}

/** Null for a case that cannot be judged. `run(bytes, report, recorded)` gives the verdict. */
export async function outcomeOf(recorded, target, run) {
  const sized = Object.entries(recorded.runs[0].inputs).filter(([, { shape }]) => shape.length > 0);
  if (sized.some(([, { data }]) => data.length === 0)) return null;
  const inputShape = sized.map(([name, { shape }]) => [name, shape]);
  const options = { target, inputShape, raiseOpset: true };
  const { bytes, report, diagnostics } = await convertCase(recorded, options);
  if (!bytes) {
    const [{ code, message }] = diagnostics;
    return { verdict: code === "internal-error" ? "fail" : "refused", fault: message };
  }
  // These change the outputs, and the models' run in tests/reference checks them.
  if (diagnostics.some(({ code }) => /^(dequantized|ends-before-.*)$/.test(code))) return null;
  const stated = withStatedFloats(recorded, report, diagnostics);
  if (diagnostics.some(({ message }) => message.includes("computes in float16")))
    stated.expect = { ...recorded.expect, options: { fp16: true } };
  const outcome = await run(bytes, report, stated);
  const isStated = outcome.verdict === "differ" && breaksStatedCondition(recorded, diagnostics);
  const operators = [...new Set(report.nodes.map(({ type }) => type))];
  return { ...outcome, ...(isStated && { verdict: "stated" }), operators };
}
