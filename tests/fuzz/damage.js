// Cuts real models short and swaps their weights. Each must be refused with the cause.
import fs from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ConversionError, convert, inspect } from "p2o-wasm";
import { say, stop } from "../../scripts/lib/process.js";
import { fieldEnds } from "../api/wire.js";

const cutCount = 20;
const programName = /\.pdmodel$|\.json$|^(__)?model(__)?$/;
const combinedName = /\.pdiparams$|^(__)?params(__)?$/;

/** The model of a folder, if it has weights and converts. `weights` maps file names to bytes. */
async function load(name, folder) {
  const names = fs.readdirSync(folder);
  const program = names.find((file) => programName.test(file));
  if (!program) return undefined;
  const read = (file) => fs.readFileSync(join(folder, file));
  const model = { name, program, bytes: read(program), weights: {} };
  const report = await inspect(model.bytes).catch(() => undefined);
  const combined = names.find((file) => combinedName.test(file));
  const declared = report?.graph.values.filter(({ weight }) => weight) ?? [];
  const separate = declared.map((value) => value.name).filter((file) => names.includes(file));
  if (!report || (!combined && separate.length === 0)) return undefined;
  const files = combined ? [combined] : names.filter((file) => file !== program);
  model.weights = Object.fromEntries(files.map((file) => [file, read(file)]));
  return {
    ...model,
    combined,
    victims: combined ? [combined] : separate,
    isPir: report.format === "pir",
  };
}

function sourceOf({ program, bytes, weights, combined }) {
  if (combined) return { model: bytes, weights: weights[combined] };
  const files = Object.entries({ [program]: bytes, ...weights });
  return files.map(([path, data]) => ({ path, data: new Blob([data]) }));
}

/** Spread evenly, from inside the first header to the last byte. */
const cutAt = (length, index) => 21 + Math.floor(((length - 22) * index) / (cutCount - 1));

const withWeights = (model, file, bytes) => ({
  ...model,
  weights: { ...model.weights, [file]: bytes },
});

/** The first header of a weights file, which holds the first weight's type and shape. */
const firstHeader = (bytes) => bytes.subarray(0, 20 + bytes.readUInt32LE(16));

/** Yields [kind, label, damaged model, the causes that its error may give]. */
function* damages(model, models) {
  const programCut = (size) => ({ ...model, bytes: model.bytes.subarray(0, size) });
  for (let index = 0; index < cutCount; index++) {
    const size = cutAt(model.bytes.length, index);
    yield ["program cut", size, programCut(size), /^damaged-program .*cut short/];
    const file = model.victims[Math.floor((index * model.victims.length) / cutCount)];
    const cut = model.weights[file].subarray(0, cutAt(model.weights[file].length, index));
    const label = `${file} at ${cut.length}`;
    yield ["weights cut", label, withWeights(model, file, cut), /^damaged-weights .*cut short/];
  }
  for (const size of model.isPir ? [] : fieldEnds(model.bytes).slice(0, -1))
    yield ["program cut between fields", size, programCut(size), /^damaged-program/];

  const [file] = model.victims;
  const own = model.weights[file];
  for (const other of models.filter(({ combined }) => !combined === !model.combined)) {
    const bytes = other.weights[other.victims[0]];
    if (bytes.length === own.length && firstHeader(bytes).equals(firstHeader(own))) continue;
    yield ["other weights", other.name, withWeights(model, file, bytes), /another model/];
  }
}

async function outcomeOf(model) {
  try {
    const { onnx } = await convert(sourceOf(model));
    return { onnx: Buffer.from(await onnx.arrayBuffer()) };
  } catch (error) {
    if (!(error instanceof ConversionError)) throw error;
    return { causes: error.diagnostics.map(({ code, message }) => `${code} ${message}`) };
  }
}

const [collection] = process.argv.slice(2);
if (!collection) stop("Usage: node tests/fuzz/damage.js <folder of model folders>", 2);
const models = [];
for (const entry of fs.readdirSync(collection, { withFileTypes: true })) {
  const model = entry.isDirectory() && (await load(entry.name, join(collection, entry.name)));
  if (model) models.push(model);
}

const counts = {};
let failures = 0;
for (const model of models) {
  for (const [kind, label, damaged, cause] of damages(model, models)) {
    const outcome = await outcomeOf(damaged);
    const { causes } = outcome;
    let verdict = causes?.some((text) => cause.test(text)) ? "refused with the cause" : "FAILED";
    // A legacy program may end in versions that make no difference to its conversion.
    if (verdict === "FAILED" && kind === "program cut between fields")
      if (isDeepStrictEqual(outcome, await outcomeOf(model))) verdict = "same result as when whole";
    counts[`${kind}: ${verdict}`] = (counts[`${kind}: ${verdict}`] ?? 0) + 1;
    if (verdict !== "FAILED") continue;
    failures++;
    say(`${model.name}, ${kind}, ${label}: ${causes?.[0] ?? "converted"}`);
  }
}
say(`${models.length} models with weights`);
for (const [verdict, count] of Object.entries(counts).sort()) say(`${count}\t${verdict}`);
if (failures > 0 || models.length === 0)
  stop("Not every damaged model was refused with the cause.");
