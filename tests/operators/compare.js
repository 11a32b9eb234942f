/** Compares ONNX Runtime's tensors with Paddle's. Each function gives a difference, or undefined. */
import { widenBfloat16 } from "./onnx-file.js";

const lastPlace = { float16: 2 ** -10, bfloat16: 2 ** -7 };
const halfPlacesAllowed = 4;
const fp16OptionBound = 1e-2;
/** sqrt(-ln(significance / 2) / 2) of the Kolmogorov-Smirnov test, for a significance of 1e-9. */
const kolmogorovSmirnov = 3.27;

function widenFloat16(bits) {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

function valuesOf({ dtype, data }) {
  if (dtype === "float16") return Array.from(data, widenFloat16);
  return Array.from(dtype === "bfloat16" ? widenBfloat16(data) : data);
}

/** The largest error allowed for an expected value. */
function boundFor(dtype, values, fp16) {
  if (dtype in lastPlace) {
    return (value) => halfPlacesAllowed * lastPlace[dtype] * Math.max(1, Math.abs(value));
  }
  if (!fp16) return (value) => 1e-5 + 1e-4 * Math.abs(value);
  const largest = values.filter(Number.isFinite).reduce((a, b) => Math.max(a, Math.abs(b)), 0);
  return () => fp16OptionBound * largest;
}

/** Both tensors' values, and a test of whether the element at one index matches that at another. */
function pair(actual, expected, fp16) {
  const got = valuesOf(actual);
  const wanted = valuesOf(expected);
  const bound = expected.dtype.includes("float") ? boundFor(expected.dtype, wanted, fp16) : () => 0;
  const matches = (i, j) =>
    Number.isFinite(wanted[j])
      ? Math.abs(got[i] - wanted[j]) <= bound(wanted[j])
      : Object.is(got[i], wanted[j]);
  return { got, wanted, matches };
}

const describe = ({ dtype, shape }) => `${dtype}[${shape}]`;
const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);
const show = (value) => (typeof value === "bigint" ? value : Number(value.toPrecision(8)));
const coordinates = (index, shape) =>
  shape.map((size, axis) => Math.floor(index / sizeOf(shape.slice(axis + 1))) % size);

function typeDifference(actual, expected, anyRank) {
  const bothSingle = sizeOf(actual.shape) === 1 && sizeOf(expected.shape) === 1;
  const sameShape = `${actual.shape}` === `${expected.shape}` || (anyRank && bothSingle);
  if (sameShape && actual.dtype === expected.dtype) return undefined;
  return `is ${describe(actual)}, Paddle gives ${describe(expected)}`;
}

function valueDifference(actual, expected, fp16) {
  const { got, wanted, matches } = pair(actual, expected, fp16);
  const wrong = [...wanted.keys()].filter((i) => !matches(i, i));
  if (wrong.length === 0) return undefined;
  const [first] = wrong;
  return (
    `at [${coordinates(first, expected.shape)}] is ${show(got[first])}, Paddle gives ` +
    `${show(wanted[first])} (${wrong.length} of ${describe(expected)} differ)`
  );
}

function distributionDifference(actual, { percentiles }) {
  const values = valuesOf(actual).map(Number);
  const slack = kolmogorovSmirnov * Math.sqrt(2 / values.length);
  const share = (test) => values.filter(test).length / values.length;
  if (values.some(Number.isNaN)) return "has NaN";
  for (const [percent, limit] of percentiles.entries()) {
    const below = share((value) => value < limit - 1e-5 * Math.abs(limit));
    const upTo = share((value) => value <= limit + 1e-5 * Math.abs(limit));
    if (below > percent / 100 + slack || upTo < percent / 100 - slack) {
      return `has ${Math.round(100 * below)}% of its values below ${show(limit)}, Paddle ${percent}%`;
    }
  }
  return undefined;
}

/** Pairs each expected row with an actual row of its own that matches in all the given outputs. */
function rowSetDifference(actual, expected, fp16) {
  const rowCount = expected[0].shape[0];
  const rowTests = expected.map((tensor, k) => {
    const { matches } = pair(actual[k], tensor, fp16);
    const columns = [...Array(sizeOf(tensor.shape.slice(1))).keys()];
    return (i, j) => columns.every((c) => matches(i * columns.length + c, j * columns.length + c));
  });
  const unused = [...Array(rowCount).keys()];
  for (let row = 0; row < rowCount; row++) {
    const found = unused.findIndex((candidate) => rowTests.every((test) => test(candidate, row)));
    if (found < 0) return `no row matches Paddle's row ${row} of ${rowCount}`;
    unused.splice(found, 1);
  }
  return undefined;
}

/** `expect` holds a case's settings, which say what need not be equal. */
export function outputsDifference(actual, expected, expect = {}) {
  if (actual.length !== expected.length) {
    return `there are ${actual.length} outputs, Paddle gives ${expected.length}`;
  }
  const fp16 = expect.options?.fp16;
  const unordered = expect.unordered === true ? [...expected.keys()] : (expect.unordered ?? []);
  for (const [i, tensor] of expected.entries()) {
    const compare = tensor.percentiles ? distributionDifference : valueDifference;
    const difference =
      typeDifference(actual[i], tensor, expect.any_rank) ??
      (unordered.includes(i) ? undefined : compare(actual[i], tensor, fp16));
    if (difference) return `output ${i} ${difference}`;
  }
  const pick = (tensors) => unordered.map((i) => tensors[i]);
  return unordered.length > 0 ? rowSetDifference(pick(actual), pick(expected), fp16) : undefined;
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
