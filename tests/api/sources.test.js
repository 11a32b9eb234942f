import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { convert, inspect, listModels } from "p2o-wasm";
import { adder } from "./programs.js";
import {
  assertClassifies,
  assertRefused,
  bytesOf,
  checkpoint,
  codesOf,
  filesIn,
  floats,
  folderWith,
  legacyFiles,
  lfsPointer,
  named,
  pirProgram,
  pirWeights,
  program,
  run,
  shapes,
  weights,
  within,
} from "./support.js";

const expected = await bytesOf((await convert({ model: program, weights })).onnx);

async function assertSameModel(source, options) {
  const conversion = await convert(source, options);
  assert.ok(expected.equals(await bytesOf(conversion.onnx)), "the output differs");
  return conversion;
}

for (const [format, folder] of Object.entries(shapes)) {
  test(`the ${format} format gives Paddle's numbers from a folder, a program and files`, async () => {
    const [{ name }] = await listModels(named(filesIn(folder)));
    for (const source of [folder, join(folder, name), named(filesIn(folder)).reverse()]) {
      const { onnx, externalData, report } = await convert(source);
      await assertClassifies(onnx);
      assert.deepEqual([externalData, report.diagnostics], [[], []]);
    }
  });
}

test("every form of source gives the same bytes", async () => {
  const padded = new Uint8Array([1, 2, 3, ...weights, 4]);
  const [programPath, weightsPath] = ["pdmodel", "pdiparams"].map((extension) =>
    join(shapes.legacy, `shapes.${extension}`),
  );
  const forms = [
    [program, weights],
    [weights, program],
    new Set([new Blob([weights]), new Uint8Array(program).buffer]),
    { length: 2, 0: new File([weights], "a"), 1: new File([program], "b") },
    { model: new Blob([program]), weights: new DataView(padded.buffer, 3, weights.length) },
    { model: programPath, weights },
    { model: program, weights: shapes.legacy },
    { model: programPath },
    [weightsPath, programPath],
    pathToFileURL(programPath),
  ];
  for (const source of forms) await assertSameModel(source);
});

test("a file per weight can be given as the weights", async () => {
  const { __model__: model, ...files } = filesIn(shapes.separate);
  await assertClassifies((await convert({ model, weights: named(files) })).onnx);
  await assertClassifies((await convert({ model, weights: shapes.separate })).onnx);
});

test("what is no source is refused", async () => {
  for (const source of [
    undefined,
    null,
    7,
    {},
    [true],
    "https://example.invalid/m.tar",
    { model: program, params: weights },
  ]) {
    await assertRefused(convert(source), "invalid-source");
  }
  await assertRefused(convert([]), "missing-program");
});

test("names do not matter", async () => {
  const pairs = [
    ["model (1).pdmodel", "model (2).pdiparams"],
    ["MODEL.PDMODEL", "model.PdiParams"],
    ["文字 识别.txt", "权重"],
    ["a.pdiparams", "a.pdmodel"],
    ["graph/program", "data/weights"],
  ];
  for (const [a, b] of pairs) await assertSameModel(named({ [b]: weights, [a]: program }));
});

test("companions are ignored, whatever they hold", async () => {
  const files = {
    ...legacyFiles,
    "._inference.pdmodel": program,
    "__MACOSX/inference.pdmodel": program,
    "inference.pdiparams.info": checkpoint,
    "inference.pdparams": checkpoint,
    "inference.onnx": expected,
    "inference.onnx.data": weights,
    "README.md": "\n# A model\n",
    "config.json": '{"name": "shapes"}',
    ".DS_Store": Buffer.alloc(64),
  };
  const { name, report } = await assertSameModel(named(within("shapes.v2", files)));
  assert.equal(name, "shapes.v2.onnx");
  assert.equal(report.files.weights, "shapes.v2/inference.pdiparams");
});

test("several models are listed, and one can be chosen", async () => {
  const source = named({
    ...within("ocr/det", legacyFiles),
    "ocr/rec/inference.json": pirProgram,
  });
  const wantedWeights = "inference.pdiparams";
  assert.deepEqual(await listModels(source), [
    {
      name: "ocr/det/inference.pdmodel",
      format: "legacy",
      weights: `ocr/det/${wantedWeights}`,
      wantedWeights,
    },
    { name: "ocr/rec/inference.json", format: "pir", weights: null, wantedWeights },
  ]);
  await assertRefused(convert(source), "several-models", /det\/inference.pdmodel, ocr\/rec\/inf/);
  await assertRefused(convert(source, { model: "cls" }), "unknown-model", /ocr\/det/);
  await assertRefused(convert(source, { model: "rec" }), "missing-weights");
  assert.equal((await assertSameModel(source, { model: "det" })).name, "ocr-det-inference.onnx");
});

test("a model saved in both formats has one weights file", async () => {
  const source = named({ "m.json": pirProgram, "m.pdmodel": program, "m.pdiparams": pirWeights });
  for (const model of ["m.json", "m.pdmodel"]) {
    await assertClassifies((await convert(source, { model })).onnx);
  }
});

test("two trainings of one network keep their own weights", async (t) => {
  const folder = folderWith(t);
  const valueFrom = async (source) =>
    (await run((await convert(source)).onnx, floats([1, 1], [0])))[0].data[0];
  const [first, second] = ["m", "m (1)"].map((stem, index) =>
    adder(1, [index + 1]).save(folder, stem),
  );
  assert.deepEqual([await valueFrom(first), await valueFrom(second)], [1, 2]);

  const secondWeights = join(folder, "m (1).pdiparams");
  assert.equal(await valueFrom([first, secondWeights]), 2);
  assert.equal(await valueFrom({ model: first, weights: secondWeights }), 2);

  fs.rmSync(secondWeights);
  await assertRefused(convert(second), "missing-weights", /m \(1\)\.pdiparams/);
});

test("weights under another name are taken with a warning, but not chosen from several", async (t) => {
  const folder = folderWith(t, { "a.pdmodel": program, "b.pdiparams": weights });
  const { report } = await assertSameModel(join(folder, "a.pdmodel"));
  assert.deepEqual(codesOf(report), ["weights-guessed"]);

  fs.writeFileSync(join(folder, "c.pdiparams"), weights);
  await assertRefused(
    convert(join(folder, "a.pdmodel")),
    "missing-weights",
    /b.pdiparams or c.pdiparams/,
  );
});

test("a program alone can be inspected, and names the weights that it wants", async () => {
  const source = new File([pirProgram], "inference.json");
  const { format, inputs, operators, graph, convertible } = await inspect(source);
  assert.deepEqual([format, inputs[0].name, convertible], ["pir", "image", true]);
  assert.equal(operators.find(({ name }) => name.endsWith("conv2d")).count, 3);
  assert.equal(graph.nodes.filter(({ operator }) => operator.endsWith("conv2d")).length, 3);

  const { report } = await assertRefused(
    convert(source),
    "missing-weights",
    /inference\.pdiparams/,
  );
  assert.equal(report.inputs[0].name, "image");
});

test("weights alone ask for the program", async () => {
  const source = new File([weights], "inference.pdiparams");
  assert.deepEqual(await listModels(source), []);
  await assertRefused(convert(source), "missing-program", /inference.pdiparams is a weights file/);
});

test("swapped arguments are named", async () => {
  await assertRefused(convert({ model: weights, weights: program }), "swapped-arguments");
});

const mistakes = {
  "a checkpoint": [checkpoint, /paddle\.jit\.save/],
  "a Git LFS pointer": [lfsPointer, /git lfs pull/],
  "an error page": ["<!DOCTYPE html>\n<html><body>404</body></html>", /HTML|web page/],
  "an ONNX file": [expected, /ONNX/],
  "an empty file": ["", /empty/],
};
for (const [mistake, [content, pattern]] of Object.entries(mistakes)) {
  test(`${mistake} is named, as the program and as the weights`, async () => {
    const inFolder = (files) => named(within("m", { "README.md": "", ...legacyFiles, ...files }));
    await assertRefused(convert(new File([content], "download")), "not-a-program", pattern);
    await assertRefused(
      convert(inFolder({ "inference.pdmodel": content })),
      "not-a-program",
      pattern,
    );
    await assertRefused(
      convert(inFolder({ "inference.pdiparams": content })),
      "not-weights",
      pattern,
    );
    await assertRefused(
      convert({ model: program, weights: new Blob([content]) }),
      "not-weights",
      pattern,
    );
  });
}

test("a checkpoint in place of the weights is named", async () => {
  const source = named({ "model.pdmodel": program, "best.pdparams": checkpoint });
  await assertRefused(convert(source), "not-weights", /best\.pdparams/);
  assert.equal((await inspect(source)).format, "legacy");
});

test("a Paddle.js model is named", async () => {
  const source = named({
    "js/model.json": '{"chunkNum":1,"ops":[],"vars":[]}',
    "js/chunk_1.dat": "abc",
  });
  await assertRefused(convert(source), "not-a-program", /Paddle\.js/);
});

test("weights that are cut short, or for another size, are refused", async () => {
  for (const length of [20, 1000, weights.length - 4, weights.length - 1]) {
    await assertRefused(
      convert({ model: program, weights: weights.subarray(0, length) }),
      "damaged-weights",
    );
  }
  await assertRefused(
    convert({ ...adder(5).source, model: adder(6).model }),
    "weights-mismatch",
    /5/,
  );
});

test("a missing file of a model with a file per weight is named", async () => {
  const { "linear_0.b_0": _, ...files } = filesIn(shapes.separate);
  await assertRefused(convert(named(files)), "missing-weights", /linear_0\.b_0/);
});

test("a weight named like a path reads nothing outside the model's folder", async (t) => {
  const { __model__: model, "linear_0.b_0": bias, ...files } = filesIn(shapes.separate);
  const renamed = (name) =>
    Buffer.from(model.toString("latin1").replaceAll("linear_0.b_0", name), "latin1");
  const folder = folderWith(t, {
    ...within("out", { ...files, __model__: renamed("../outside_0") }),
    ...within("in", { ...files, __model__: renamed("sub/inside_0"), "sub/inside_0": bias }),
    outside_0: bias,
  });
  await assertRefused(convert(join(folder, "out/__model__")), "missing-weights", /outside_0/);
  assert.equal((await convert(join(folder, "in/__model__"))).report.format, "legacy");
});

test("symbolic links work, as in a Hugging Face cache, and a loop is harmless", async (t) => {
  const folder = folderWith(t, {
    "blobs/1a": program,
    "blobs/2b": weights,
    "snapshot/README.md": "",
  });
  const links = {
    "inference.pdmodel": "../blobs/1a",
    "inference.pdiparams": "../blobs/2b",
    loop: ".",
    gone: "x",
  };
  for (const [name, target] of Object.entries(links))
    fs.symlinkSync(target, join(folder, "snapshot", name));
  await assertSameModel(join(folder, "snapshot"));
  await assertSameModel(join(folder, "snapshot/inference.pdmodel"));
});

test("a path that leads nowhere, and a folder without a model, say so", async (t) => {
  const folder = folderWith(t, { "notes.txt": "hello" });
  await assertRefused(
    convert(join(folder, "m.pdmodel")),
    "unreadable-file",
    /m\.pdmodel: no such file/,
  );
  await assertRefused(convert(folder), "missing-program", /notes\.txt/);
});

test("a model is found at any depth", async (t) => {
  await assertSameModel(folderWith(t, within("a/".repeat(30), legacyFiles)));
});

test("a second model is not taken for the first one's weights", async () => {
  const source = { model: shapes.legacy, weights: shapes.pir };
  await assertRefused(convert(source), "several-models", /two models were given/);
});

test("one method of a model saved with combine_params says so", async () => {
  const [forward, other] = [adder(2).source, adder(3).source];
  const source = named({
    "net.json": forward.model,
    "net.pdiparams": Buffer.concat([forward.weights, other.weights]),
    "net.meta": "",
  });
  await assertRefused(convert(source), "weights-mismatch", /one method.*combine_params/s);
});

test("a Blob whose size is too small, as Node 20 gives for 4 GiB and more, is read whole", async () => {
  const blob = Object.defineProperty(new Blob([weights]), "size", { value: 100 });
  blob.arrayBuffer = () => assert.fail("Node 20.5 aborts here for a large Blob");
  await assertSameModel({ model: program, weights: blob });
});
