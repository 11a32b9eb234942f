/** Holds ONNX Runtime's tensors to Paddle's. Each function gives a difference, or undefined. */
import { compareOutputs, shapeDifference } from "../../wasm/verify/compare.js";
import { show } from "../../wasm/verify/elements.js";
import { describe, valuesOf } from "../../wasm/verify/tensor.js";

const lastPlace = { float16: 2 ** -10, bfloat16: 2 ** -7 };
const halfPlacesAllowed = 4;
/** sqrt(-ln(significance / 2) / 2) of the Kolmogorov-Smirnov test, for a significance of 1e-9. */
const kolmogorovSmirnov = 3.27;

function toleranceFor({ dtype }, fp16) {
  if (dtype in lastPlace) {
    const scale = (value) => Math.max(1, Math.abs(value));
    return { bound: halfPlacesAllowed * lastPlace[dtype], scale };
  }
  return fp16 ? { bound: 1e-2 } : { bound: 1e-4, scale: (value) => 0.1 + Math.abs(value) };
}

function distributionDifference(actual, expected, anyRank) {
  if (actual.dtype !== expected.dtype || shapeDifference(actual, expected, { anyRank })) {
    return `is ${describe(actual)}, expected ${describe(expected)}`;
  }
  const values = Array.from(valuesOf(actual), Number);
  const slack = kolmogorovSmirnov * Math.sqrt(2 / values.length);
  const share = (test) => values.filter(test).length / values.length;
  if (values.some(Number.isNaN)) return "has NaN";
  for (const [percent, limit] of expected.percentiles.entries()) {
    const below = share((value) => value < limit - 1e-5 * Math.abs(limit));
    const upTo = share((value) => value <= limit + 1e-5 * Math.abs(limit));
    if (below > percent / 100 + slack || upTo < percent / 100 - slack) {
      return `has ${Math.round(100 * below)}% of its values below ${show(limit)}, Paddle ${percent}%`;
    }
  }
  return undefined;
}

/**
 * `expect` holds a case's settings, which say what need not be equal. `nearby` is what Paddle gives
 * when its rounding falls otherwise.
 */
export function outputsDifference(actual, expected, expect = {}, nearby = []) {
  // Of a random output only the distribution is recorded, so here it stands for itself.
  const comparable = expected.map((tensor, i) => (tensor.percentiles && actual[i]) || tensor);
  const findings = compareOutputs(actual, comparable, {
    tolerance: (tensor) => toleranceFor(tensor, expect.options?.fp16),
    unordered: expect.unordered === true ? [...expected.keys()] : expect.unordered,
    anyRank: expect.any_rank,
    sameNan: true,
    nearby,
  });
  for (const [i, { detail }] of findings.entries()) {
    const difference =
      detail ??
      (expected[i].percentiles && distributionDifference(actual[i], expected[i], expect.any_rank));
    if (difference) return `output ${i} ${difference}`;
  }
  return undefined;
}

/** Declared sizes must be the actual ones, and a symbol must stand for one size throughout a run. */
export function declarationDifference(values) {
  const symbols = new Map();
  const fits = (declared, size) => {
    if (typeof declared !== "string") return declared === null || declared === size;
    if (!symbols.has(declared)) symbols.set(declared, size);
    return symbols.get(declared) === size;
  };
  const wrong = values.find(
    ({ declared, shape }) =>
      declared?.length !== shape.length || !declared.every((dim, axis) => fits(dim, shape[axis])),
  );
  if (!wrong) return undefined;
  const known = [...symbols].map(([name, size]) => `, ${name} = ${size}`).join("");
  return `${wrong.name} is declared [${wrong.declared ?? "no rank"}] but is [${wrong.shape}]${known}`;
}
