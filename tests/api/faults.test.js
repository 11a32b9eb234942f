import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { convert, convertFile } from "p2o-wasm";
import { adder } from "./programs.js";
import {
  assertClassifies,
  assertClassifiesInPlace,
  assertRefused,
  bytesOf,
  filesIn,
  folderWith,
  legacyFiles,
  listing,
  program,
  root,
  shapes,
  weights,
} from "./support.js";

const source = { model: program, weights };

/** A model of a few buffers' length, and an earlier output that must survive a failure. */
function setUp(t) {
  const folder = folderWith(t, { "out.onnx": "earlier" });
  return {
    model: adder(1 << 20).save(folder),
    weightsPath: join(folder, "model.pdiparams"),
    output: join(folder, "out.onnx"),
    assertNoTrace() {
      assert.deepEqual(
        listing(folder).filter((name) => !name.startsWith("model.")),
        ["out.onnx"],
      );
      assert.equal(fs.readFileSync(join(folder, "out.onnx"), "utf8"), "earlier");
    },
  };
}

const whenWriting =
  (at, action) =>
  ({ stage, fraction }) =>
    stage === "writing" && fraction === at && action();

test("convertFile writes the bytes of convert, and makes the folder", async (t) => {
  const { model, output } = setUp(t);
  const outputPath = join(output, "../new/folder/m.onnx");
  assert.equal((await convertFile(model, outputPath)).outputPath, outputPath);
  assert.ok(fs.readFileSync(outputPath).equals(await bytesOf((await convert(model)).onnx)));
});

test("convertFile names external data after the output", async (t) => {
  const output = join(folderWith(t), "模型 1.onnx");
  const { dataPath } = await convertFile(source, output, { externalData: true });
  assert.equal(dataPath, `${output}.data`);
  await assertClassifiesInPlace(output);
});

test("an output that is a link stays one, and keeps its permissions", async (t) => {
  const folder = folderWith(t, { "real.onnx": "earlier" });
  fs.chmodSync(join(folder, "real.onnx"), 0o600);
  fs.symlinkSync("real.onnx", join(folder, "link.onnx"));
  await convertFile(source, join(folder, "link.onnx"));
  await assertClassifies(join(folder, "real.onnx"));
  assert.equal(fs.statSync(join(folder, "real.onnx")).mode & 0o777, 0o600);
});

test("an output that is an input is refused, under any name", async (t) => {
  const folder = folderWith(t, { ...legacyFiles, "keys.txt": "a\nb\n" });
  const at = (name) => join(folder, name);
  fs.symlinkSync("inference.pdiparams", at("link.onnx"));
  fs.linkSync(at("inference.pdmodel"), at("m.onnx.data"));
  const before = filesIn(folder);
  const cases = [
    ["inference.pdmodel"],
    ["inference.pdiparams"],
    ["link.onnx"],
    ["keys.txt", { dictionary: at("keys.txt") }],
    ["m.onnx", { externalData: true }],
    ["inference.pdiparams", { linkWeights: true }],
  ];
  for (const [name, options] of cases) {
    await assertRefused(convertFile(at("inference.pdmodel"), at(name), options), "output-is-input");
  }
  assert.deepEqual(filesIn(folder), before);
});

test("an output that cannot be written is named", async (t) => {
  const { model, output, assertNoTrace } = setUp(t);
  await assertRefused(
    convertFile(model, join(output, "m.onnx")),
    "write-failed",
    /not a directory/,
  );
  await assertRefused(convertFile(model, join(output, "..")), "write-failed", /is a folder/);
  assertNoTrace();
});

const changes = {
  "is cut short": (path) => fs.truncateSync(path, 100),
  "is rewritten": (path) => {
    fs.writeFileSync(path, "new", { flag: "r+" });
    fs.utimesSync(path, 1, 1);
  },
  vanishes: (path) => fs.rmSync(path),
};
for (const [change, apply] of Object.entries(changes)) {
  test(`an input that ${change} midway is noticed`, async (t) => {
    const { model, weightsPath, output, assertNoTrace } = setUp(t);
    const onProgress = whenWriting(0, () => apply(weightsPath));
    await assertRefused(
      convertFile(model, output, { onProgress }),
      "input-changed",
      /model\.pdiparams/,
    );
    assertNoTrace();
  });
}

test("cancelling at any point rejects with the reason, and leaves nothing", async (t) => {
  const { model, output, assertNoTrace } = setUp(t);
  const reason = new Error("enough");
  const moments = [
    ({ stage }) => stage === "converting",
    whenWriting(0, () => true),
    whenWriting(1, () => true),
  ];
  for (const isTime of moments) {
    const controller = new AbortController();
    const onProgress = (progress) => isTime(progress) && controller.abort(reason);
    const options = { signal: controller.signal, onProgress, externalData: true };
    await assert.rejects(convertFile(model, output, options), reason);
    assertNoTrace();
  }
  await assert.rejects(convert(source, { signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("progress moves forward and ends at 1", async () => {
  const stages = ["reading", "converting", "optimizing", "writing"];
  const seen = [];
  await convert(source, {
    onProgress: ({ stage, fraction }) => seen.push(stages.indexOf(stage) + fraction),
  });
  assert.deepEqual(
    seen,
    seen.toSorted((a, b) => a - b),
  );
  assert.ok(seen.length > 2 && seen[0] >= 0 && seen.at(-1) === stages.length);
});

test("an exception from onProgress reaches the caller, and the library goes on", async () => {
  const onProgress = () => assert.fail("from the callback");
  await assert.rejects(convert(source, { onProgress }), /from the callback/);
  await assertClassifies((await convert(source)).onnx);
});

test("concurrent calls are independent", async () => {
  const calls = [9, 11, 13, 17].flatMap((opset) => [
    convert(shapes.pir, { opset }).then(async ({ onnx, report }) => {
      assert.equal(report.opset, opset);
      await assertClassifies(onnx);
    }),
    assertRefused(convert(program, { opset }), "missing-weights"),
  ]);
  await Promise.all(calls);
});

test("a trap is an error like any other", async () => {
  const name = (text) => [text.length, ...Buffer.from(text)];
  const section = (id, ...bytes) => [id, bytes.length, ...bytes];
  const trapping = Uint8Array.from([
    ...Buffer.from("\0asm\x01\0\0\0"),
    ...section(1, 1, 0x60, 0, 0),
    ...section(3, 1, 0),
    ...section(7, 2, ...name("sniff"), 0, 0, ...name("sniffBuffer"), 0, 0),
    ...section(10, 1, 3, 0, 0x00, 0x0b),
  ]);
  await assertRefused(convert(source, { wasm: trapping }), "internal-error", /unreachable/);
});

/** Runs a scenario of strain.js in a Node of its own, and gives what it printed. */
function strain(scenario, ...nodeFlags) {
  const script = join(root, "tests/api/strain.js");
  return JSON.parse(execFileSync(process.execPath, [...nodeFlags, script, scenario]));
}

test("running out of memory is an error, and the library goes on", () => {
  assert.deepEqual(strain("exhaust", "--wasm-max-mem-pages=512"), ["out-of-memory", "converted"]);
});

test("1,000 good and bad conversions leave nothing behind", () => {
  const { early, late, outcomes } = strain("repeat", "--expose-gc");
  assert.deepEqual(outcomes, {
    converted: 400,
    "damaged-weights": 200,
    "unsupported-operator": 200,
    "bad-archive": 200,
  });
  assert.equal(late.descriptor, early.descriptor);
  assert.ok(late.bytes - early.bytes < 2 << 20, `grew from ${early.bytes} to ${late.bytes} bytes`);
});
