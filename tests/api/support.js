/** Fixtures and assertions that the tests of the library and of the command share. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ConversionError } from "p2o-wasm";
import { outputsDifference } from "../operators/compare.js";
import { decodeModel, runModel } from "../operators/onnx-file.js";
import { loadCase } from "../operators/recordings.js";

export const root = fileURLToPath(new URL("../../", import.meta.url));
const fixtures = join(root, "tests/fixtures/shapes");

/** One trained classifier, as a folder in each of Paddle's formats. */
export const shapes = {
  pir: join(root, "examples/model"),
  legacy: join(fixtures, "legacy"),
  combined: join(fixtures, "fluid-combined"),
  separate: join(fixtures, "fluid-separate"),
};
export const program = fs.readFileSync(join(shapes.legacy, "shapes.pdmodel"));
export const weights = fs.readFileSync(join(shapes.legacy, "shapes.pdiparams"));
export const pirProgram = fs.readFileSync(join(shapes.pir, "shapes.json"));
export const pirWeights = fs.readFileSync(join(shapes.pir, "shapes.pdiparams"));
export const legacyFiles = { "inference.pdmodel": program, "inference.pdiparams": weights };

/** A program of one NMS, which needs opset 11, with a recorded run. */
export const loadDetector = () => loadCase("detection_nms", "multiclass_nms3/batches/pir", "pir");

export const lfsPointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"4d".repeat(32)}\nsize 35000\n`;
export const checkpoint = Buffer.from(
  "\x80\x04\x95\x20\0\0\0\0\0\0\0}\x94(\x8c\x06weight.",
  "latin1",
);

export const floats = (shape, values) => ({
  dtype: "float32",
  shape,
  data: Float32Array.from(values),
});
const sample = JSON.parse(fs.readFileSync(join(fixtures, "sample.json"), "utf8"));
const sampleInput = floats(sample.input.shape, sample.input.data);

export async function bytesOf(file) {
  return typeof file === "string" ? fs.readFileSync(file) : Buffer.from(await file.arrayBuffer());
}

export const decode = async (file) => decodeModel(await bytesOf(file));

export async function metadataOf(file) {
  return Object.fromEntries((await decode(file)).metadataProps.map((p) => [p.key, p.value]));
}

/** Runs a Blob or a path once. */
export async function run(file, ...inputs) {
  return (await runModel(await bytesOf(file), [inputs]))[0];
}

/** The converted classifier gives Paddle's probabilities. */
export async function assertClassifies(file, options) {
  const expected = [floats(sample.output.shape, sample.output.data)];
  assert.equal(outputsDifference(await run(file, sampleInput), expected, { options }), undefined);
}

/** The same for a model on disk whose weights ONNX Runtime must find in another file. */
export async function assertClassifiesInPlace(path) {
  const { default: ort } = await import("onnxruntime-node");
  const session = await ort.InferenceSession.create(path, { intraOpNumThreads: 1 });
  const input = new ort.Tensor("float32", sampleInput.data, sampleInput.shape);
  const [{ dims, data }] = Object.values(await session.run({ [session.inputNames[0]]: input }));
  await session.release();
  const expected = [floats(sample.output.shape, sample.output.data)];
  assert.equal(outputsDifference([floats(dims, data)], expected), undefined);
}

/** Gives the error, for further assertions. */
export async function assertRefused(promise, code, pattern = /./) {
  const error = await promise.then(
    () => assert.fail(`succeeded, but should fail with ${code}`),
    (caught) => caught,
  );
  assert.ok(error instanceof ConversionError, error);
  assert.equal(error.code, code, error.message);
  assert.match(error.message, pattern);
  return error;
}

export const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

/** A folder that lasts as long as the test, holding `files` by their relative paths. */
export function folderWith(t, files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "p2o-test-")));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content);
  }
  return folder;
}

export const listing = (folder) => fs.readdirSync(folder, { recursive: true }).sort();

/** Files as a browser's picker or a dropped folder gives them. */
export const named = (files) =>
  Object.entries(files).map(([path, content]) => ({ path, data: new Blob([content]) }));

export const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, data]) => [`${folder}/${path}`, data]));

export const filesIn = (folder) =>
  Object.fromEntries(listing(folder).map((name) => [name, fs.readFileSync(join(folder, name))]));

/** A seeded source of choices, so that a property test fails the same way every time. */
export function randomness(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (list) => list[below(list.length)];
  const some = (limit, make) => Array.from({ length: below(limit + 1) }, make);
  return { below, pick, some };
}
