/** --all and convertAll. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ConversionError, convert, convertAll, listModels } from "p2o-wasm";
import { tar, zip } from "../api/archivers.js";
import { adder, chain } from "../api/programs.js";
import {
  assertRefused,
  bytesOf,
  codesOf,
  floats,
  folderWith,
  lfsPointer,
  listing,
  metadataOf,
  named,
  run,
  within,
} from "../api/support.js";
import { assertExit, p2o, shell } from "./command.js";

/** A model that adds `mark`, by which its output can be told from the others. */
function model(mark, more) {
  const { model, weights } = adder(4, [mark]).source;
  return { "inference.json": model, "inference.pdiparams": weights, ...more };
}

async function marksIn(folder) {
  const markOf = async (name) =>
    (await run(join(folder, name), floats([1, 4], [0, 0, 0, 0])))[0].data[0];
  return Object.fromEntries(
    await Promise.all(listing(folder).map(async (name) => [name, await markOf(name)])),
  );
}

const pipeline = {
  ...within("ocr/det", model(1)),
  "ocr/det.tar": tar(within("det", model(1))),
  "ocr/rec.tar": tar(
    within("rec", model(2, { "inference.yml": "PostProcess: {character_dict: [a, b]}" })),
  ),
  "ocr/more/cls.zip": zip(model(3)),
};

test("every model is converted once, with its own config", async (t) => {
  const folder = folderWith(t, pipeline);
  const { stderr } = assertExit(p2o(folder, "--all", "ocr", "-o", "out"), 0);
  assert.match(stderr, /^(ocr\S+inference\.json -> out.\w+\.onnx\n){3}$/);
  assert.deepEqual(await marksIn(join(folder, "out")), {
    "det.onnx": 1,
    "rec.onnx": 2,
    "cls.onnx": 3,
  });
  assert.equal((await metadataOf(join(folder, "out/rec.onnx"))).character, "a\nb");
  assert.equal((await metadataOf(join(folder, "out/det.onnx"))).character, undefined);

  const outcomes = await convertAll(named(pipeline));
  assert.equal(outcomes.length, 3);
  for (const { conversion } of outcomes) {
    assert.deepEqual(
      await bytesOf(conversion.onnx),
      await bytesOf(join(folder, "out", conversion.name)),
    );
  }
});

test("one conversion names the archives that it passes over, and can choose from them", async () => {
  const source = named(pipeline);
  const { diagnostics } = (await convert(source)).report;
  assert.match(diagnostics[0].message, /not searched: ocr\/rec\.tar, ocr\/more\/cls\.zip$/);
  for (const { name } of await listModels(source)) {
    assert.equal((await convert(source, { model: name })).report.files.program, name);
  }
});

test("no two results take one name", async (t) => {
  const folder = folderWith(t, {
    ...within("a/det", model(1)),
    ...within("b/DET", model(2)),
    ...within("c/v1/rec", model(3)),
    ...within("c/v2/rec", model(4)),
    ...within("c/DET-2", model(5)),
  });
  assertExit(p2o(folder, "--all", "a/det", "b/DET", "c", "-o", "out"), 0);
  const marks = await marksIn(join(folder, "out"));
  assert.deepEqual(Object.values(marks).sort(), [1, 2, 3, 4, 5]);
  assert.deepEqual([marks["det.onnx"], marks["v1-rec.onnx"], marks["v2-rec.onnx"]], [1, 3, 4]);
  assert.equal(new Set(Object.keys(marks).map((name) => name.toLowerCase())).size, 5);
});

test("it goes on after each kind of failure, names it, and exits with 1", async (t) => {
  const files = {
    "in/a-unknown/inference.json": chain("3.mystery").model,
    ...within("in/b-pointer", model(1, { "inference.json": lfsPointer })),
    "in/c-cut.tar": tar(model(1)).subarray(0, 700),
    "in/d-alone/inference.pdiparams": model(1)["inference.pdiparams"],
    ...within("in/z-good", model(7)),
  };
  const codes = ["bad-archive", "missing-program", "not-a-program", "unsupported-operator"];
  const folder = folderWith(t, { ...files, "empty/README.md": "" });
  const { stdout, stderr } = assertExit(
    p2o(folder, "--all", "gone", "in", "empty", "-o", "out", "--json"),
    1,
  );
  assert.equal(stderr.match(/ -> failed\n {2}error: /g).length, 6);
  assert.deepEqual(
    JSON.parse(stdout).flatMap(codesOf).sort(),
    [...codes, "missing-program", "unreadable-file"].sort(),
  );
  assert.deepEqual(await marksIn(join(folder, "out")), { "z-good.onnx": 7 });

  const errors = (await convertAll(named(files))).flatMap(({ error }) => error ?? []);
  assert.ok(errors.every((error) => error instanceof ConversionError));
  assert.deepEqual(errors.map(({ code }) => code).sort(), codes);
});

test("what a shell's * brings along is no failure", async (t) => {
  const folder = folderWith(t, { "README.md": "# Models" });
  for (const mark of [1, 2]) adder(4, [mark]).save(folder, `m${mark}`);
  assertExit(shell(folder, "p2o-wasm --all * -o out -q"), 0, /^$/);
  assert.deepEqual(await marksIn(join(folder, "out")), { "m1.onnx": 1, "m2.onnx": 2 });
});

test("what suits only one model is wrong usage, and a signal ends them all", async (t) => {
  const folder = folderWith(t, { ...pipeline, file: "" });
  assertExit(p2o(folder, "--all", "ocr"), 2, /-o with a folder/);
  assertExit(p2o(folder, "--all", "ocr", "-o", "file"), 2, /is a file/);
  assertExit(
    p2o(folder, "--all", "ocr", "-o", "out", "--link-weights"),
    2,
    /--link-weights is for one/,
  );
  await assertRefused(convertAll(named(pipeline), { externalData: "w.bin" }), "invalid-option");
  assert.ok(!fs.existsSync(join(folder, "out")));

  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(convertAll(named(pipeline), options), { name: "AbortError" });
});
