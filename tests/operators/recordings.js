/** Reads the operator cases that Paddle recorded, as docs/internals/operator-cases.md describes. */
import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { ARRAY_TYPES } from "../../wasm/verify/tensor.js";

const folder = new URL("recorded/", import.meta.url);
const suffix = ".jsonl.gz";

export const families = () =>
  readdirSync(folder)
    .filter((name) => name.endsWith(suffix))
    .map((name) => name.slice(0, -suffix.length))
    .sort();

/** A copy, because a small Buffer is an unaligned view of a shared pool. */
const bytesOf = (text, encoding = "base64") => new Uint8Array(Buffer.from(text, encoding));

/** `{ dtype, shape, data }` with a typed array. A random output has `percentiles` instead. */
export function decodeTensor(tensor) {
  if (tensor.data === undefined) return tensor;
  const ArrayType = ARRAY_TYPES[tensor.dtype] ?? Uint8Array;
  return { ...tensor, data: new ArrayType(bytesOf(tensor.data).buffer) };
}

/** `{ inputs: { name: tensor }, outputs: [tensor] }` */
export const decodeRun = ({ inputs, outputs }) => ({
  inputs: Object.fromEntries(Object.entries(inputs).map(([name, t]) => [name, decodeTensor(t)])),
  outputs: outputs.map(decodeTensor),
});

function decodeCase(family, { name, expect }, target, recorded) {
  const dialect = target.split("-")[0];
  const model = bytesOf(recorded.program, dialect === "pir" ? "utf8" : "base64");
  const source = recorded.weights ? { model, weights: bytesOf(recorded.weights) } : model;
  const runs = recorded.runs.map(decodeRun);
  return { family, name, target, dialect, expect, model, source, runs };
}

/** A pattern is a part of a name. `*` stands for any text, and commas separate alternatives. */
const toRegExp = (pattern) =>
  new RegExp(
    pattern
      .replace(/[^\w*,]/g, "\\$&")
      .replaceAll("*", ".*")
      .replaceAll(",", "|"),
  );

/** Yields a case once for each target. `source` is what `convert` takes. */
export function* loadCases({ family = "", pattern = "", target = "" } = {}) {
  const wanted = toRegExp(pattern);
  for (const name of family ? family.split(",") : families()) {
    const file = readFileSync(new URL(name + suffix, folder));
    const lines = file.length > 0 ? gunzipSync(file).toString().trimEnd().split("\n") : [];
    for (const row of lines.map((line) => JSON.parse(line))) {
      if (!wanted.test(row.name)) continue;
      for (const [key, recorded] of Object.entries(row.targets)) {
        if (!key.startsWith(target)) continue;
        yield decodeCase(name, row, key, recorded);
        if (recorded.eager) yield decodeCase(name, row, `${key}-eager`, recorded.eager);
      }
    }
  }
}

/** One case as a fixture, such as `loadCase("sample", "conv_and_norm", "pir")`. */
export function loadCase(family, name, target) {
  for (const found of loadCases({ family, target })) if (found.name === name) return found;
  throw new Error(`${family} has no case ${name} for ${target}`);
}
