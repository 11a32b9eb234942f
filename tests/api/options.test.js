import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as library from "p2o-wasm";
import { outputsDifference } from "../operators/compare.js";
import { allNodes, declaredShape, opsetOf } from "../operators/onnx-file.js";
import { loadCase } from "../operators/recordings.js";
import { adder, chain, Program } from "./programs.js";
import {
  assertClassifies,
  assertClassifiesInPlace,
  assertRefused,
  bytesOf,
  codesOf,
  decode,
  floats,
  folderWith,
  legacyFiles,
  loadDetector,
  metadataOf,
  program,
  root,
  run,
  shapes,
  weights,
} from "./support.js";

const { convert, convertFile, inspect, listOperators } = library;
const source = { model: program, weights };
const typesOf = async (onnx) => allNodes((await decode(onnx)).graph).map(({ opType }) => opType);

test("the report describes the file", async () => {
  const { onnx, report } = await convert(source);
  const { graph, irVersion } = await decode(onnx);
  assert.deepEqual([report.opset, report.irVersion], [17, Number(irVersion)]);
  assert.deepEqual(
    [report.counts.fileBytes, report.counts.onnxNodes],
    [onnx.size, graph.node.length],
  );
  assert.deepEqual(report.inputs, [
    { name: "image", dtype: "float32", shape: declaredShape(graph.input[0]) },
  ]);
  assert.equal(report.nodes.find(({ type }) => type === "Conv").paddleOperator, "conv2d");
});

test("listOperators gives both dialects", async () => {
  const { legacy, pir } = await listOperators();
  assert.ok(
    legacy.includes("elementwise_add") && pir.includes("add") && !pir.includes("elementwise_add"),
  );
});

test("bad values are refused, naming the option", async () => {
  const bad = {
    opset: [6, 99, 11.5, "new", Number.NaN, 0],
    fp16: ["false", 1],
    inputShape: [
      { image: 3 },
      { image: [1.5] },
      { image: [-2] },
      "image=1,,3",
      "image=0,1,32,32",
      "image=1x",
      { image: ["a,b"] },
    ],
    outputs: [3, [""], "a,,b"],
    rename: [{ image: "" }, "image", ["a=b", "a=c"], "a=b=c", "a=b,c", { image: "a\0b" }],
    metadata: [{ a: {} }, "=b", { a: "\0" }],
    externalData: ["../up.data", "/root.data", "", 1],
    externalDataThreshold: [-1, "2 GX", "1,000"],
    dictionary: [3, true],
    signal: [{}],
    onProgress: ["yes"],
  };
  for (const [name, values] of Object.entries(bad)) {
    for (const value of values) {
      await assertRefused(
        convert(source, { [name]: value }),
        "invalid-option",
        new RegExp(name),
      ).then(({ diagnostics }) => assert.equal(diagnostics[0].option, name));
    }
  }
  await assertRefused(convert(source, { opsett: 11 }), "invalid-option", /opsett/);
  await assertRefused(convert(source, 11), "invalid-option");
  await assertRefused(convert(source, { linkWeights: true, externalData: true }), "invalid-option");
  await assertRefused(convertFile(source, { opset: 11 }), "invalid-option", /path/);
});

for (const opset of [7, 11, 26]) {
  test(`opset ${opset} is kept`, async () => {
    const { onnx } = await convert(source, { opset });
    assert.equal(opsetOf(await decode(onnx)), opset);
    await assertClassifies(onnx);
  });
}

test("raiseOpset goes as high as the model needs", async () => {
  await assertRefused(
    convert(loadDetector().model, { opset: 7 }),
    "opset-too-low",
    /multiclass_nms3.*11/,
  );
  const { report } = await convert(loadDetector().model, { opset: 7, raiseOpset: true });
  assert.deepEqual([report.opset, codesOf(report)], [11, ["opset-raised", "nms-control-flow"]]);
});

test("inputShape fixes and loosens dimensions, in each of its forms", async () => {
  const forms = [
    "image=4，1，32，32",
    { image: [4, 1, 32, 32] },
    new Map([["image", "[4, 1, 32, 32]"]]),
    "image=4,1,32,32",
    ["image=4,1,32,32"],
  ];
  for (const inputShape of forms) {
    const { onnx } = await convert(source, { inputShape });
    assert.deepEqual(declaredShape((await decode(onnx)).graph.output[0]), [4, 4]);
    assert.ok(!(await typesOf(onnx)).includes("Shape"));
    await assertClassifies(onnx);
  }
  const { onnx, report } = await convert(source, { inputShape: { image: ["batch", 1, -1, null] } });
  assert.match(
    report.inputs[0].shape.join(),
    /^batch,1,DynamicDimension\.\d,DynamicDimension\.\d$/,
  );
  assert.deepEqual(report.outputs[0].shape, ["batch", 4]);
  await assertClassifies(onnx);
});

test("an inputShape that does not fit lists the inputs", async () => {
  for (const inputShape of ["x=1,1,32,32", "image=1,32"]) {
    await assertRefused(convert(source, { inputShape }), "invalid-option", /image/);
  }
});

test("outputs ends the graph at a name from inspect, before an unknown operator", async () => {
  const { model } = chain("1.relu", "3.mystery");
  const { graph, convertible } = await inspect(model);
  assert.equal(convertible, false);
  const { outputs } = graph.nodes.find(({ operator }) => operator.endsWith("relu"));
  const { onnx, report } = await convert(model, { outputs });
  assert.deepEqual(
    report.outputs.map(({ name }) => name),
    outputs,
  );
  assert.deepEqual(await run(onnx, floats([1, 2], [-1, 2])), [floats([1, 2], [0, 2])]);
  await assertRefused(convert(model, { outputs: "nowhere" }), "invalid-option", /nowhere/);
});

test("noNms ends a detector at its boxes and scores", async () => {
  const detector = loadDetector();
  const boxesAndScores = Object.values(detector.runs[0].inputs);
  const { onnx } = await convert(detector.source, { noNms: true });
  assert.deepEqual(await run(onnx, ...boxesAndScores), boxesAndScores);
  await assertRefused(convert(source, { noNms: true }), "invalid-option", /NMS/);
});

test("rename renames inputs and outputs", async () => {
  const { onnx } = await convert(adder(2, [1, 2]).source, { rename: { x: "输入", y: "x" } });
  const { input, output } = (await decode(onnx)).graph;
  assert.deepEqual([input[0].name, output[0].name], ["输入", "x"]);
  assert.deepEqual(await run(onnx, floats([1, 2], [10, 20])), [floats([1, 2], [11, 22])]);
  await assertRefused(convert(source, { rename: "nowhere=a" }), "invalid-option", /nowhere/);
  await assertRefused(convert(adder(2).source, { rename: "x=y" }), "invalid-option", /y/);
});

test("fp16 halves the weights and keeps the interface", async () => {
  const [full, half] = await Promise.all([convert(source), convert(source, { fp16: true })]);
  assert.ok(half.report.counts.weightBytes < 0.55 * full.report.counts.weightBytes);
  await assertClassifies(half.onnx, { fp16: true });
});

test("int8Weights makes the weights about a quarter, with fp16 too", async () => {
  const full = await convert(source);
  for (const fp16 of [false, true]) {
    const { onnx, report } = await convert(source, { int8Weights: true, fp16 });
    assert.ok(report.counts.weightBytes < 0.4 * full.report.counts.weightBytes);
    await assertClassifies(onnx, { fp16: true });
  }
  for (const other of [{ linkWeights: true }, { avoid: "Cast" }]) {
    const refused = convert(source, { int8Weights: true, ...other });
    await assertRefused(refused, "invalid-option", /weights/);
  }
});

test("dequantize makes a float model", async () => {
  const { source, runs, expect } = loadCase("quantized", "dequantize/linear", "pir");
  const isQuantized = async (onnx) => /quantize/i.test((await typesOf(onnx)).join());
  const { onnx } = await convert(source, { dequantize: true });
  assert.deepEqual(
    [await isQuantized((await convert(source)).onnx), await isQuantized(onnx)],
    [true, false],
  );
  const [{ inputs, outputs }] = runs;
  assert.equal(
    outputsDifference(await run(onnx, ...Object.values(inputs)), outputs, expect),
    undefined,
  );
});

test("noOptimize keeps the batch norms", async () => {
  assert.ok(!(await typesOf((await convert(source)).onnx)).includes("BatchNormalization"));
  for (const options of [{ noOptimize: true }, { optimize: false }]) {
    const { onnx } = await convert(source, options);
    assert.ok((await typesOf(onnx)).includes("BatchNormalization"));
    await assertClassifies(onnx);
  }
});

test("metadata is kept exactly", async () => {
  const { onnx } = await convert(source, { metadata: { 作者: "a=b\n c ", epochs: 3, empty: "" } });
  assert.deepEqual(await metadataOf(onnx), { 作者: "a=b\n c ", epochs: "3", empty: "" });
});

test("customOp keeps an unknown operator, and replaceOp defines it", async () => {
  const { model } = chain("1.relu", "3.mystery");
  await assertRefused(convert(model), "unsupported-operator", /mystery[\s\S]*--replace-op/);

  const kept = await decode((await convert(model, { customOp: { mystery: "Mystery" } })).onnx);
  assert.equal(kept.graph.node.find(({ opType }) => opType === "Mystery").domain, "Paddle");

  const { onnx } = await convert(model, { replaceOp: { mystery: adder(2, [10, 20]).source } });
  assert.deepEqual(await run(onnx, floats([1, 2], [-1, 2])), [floats([1, 2], [10, 22])]);
});

async function saved(t, { onnx, externalData }) {
  const files = { "m.onnx": await bytesOf(onnx) };
  for (const { path, data } of externalData) files[path] = await bytesOf(data);
  return join(folderWith(t, files), "m.onnx");
}

test("externalData makes a second file, asked or from the threshold", async (t) => {
  const cases = [
    [{ externalData: true }, "legacy.onnx.data"],
    [{ externalData: "parts/weights.bin" }, "parts/weights.bin"],
    [{ externalDataThreshold: 10_000 }, "legacy.onnx.data"],
  ];
  for (const [options, path] of cases) {
    const conversion = await convert(shapes.legacy, options);
    assert.deepEqual(
      [conversion.externalData.map((file) => file.path), conversion.report.dataFile],
      [[path], path],
    );
    assert.ok(conversion.onnx.size < weights.length / 2);
    await assertClassifiesInPlace(await saved(t, conversion));
  }
});

test("linkWeights needs only the program, and runs on the untouched weights", async (t) => {
  const alone = await convert(new File([program], "inference.pdmodel"), { linkWeights: true });
  assert.deepEqual([alone.externalData, alone.report.dataFile], [[], "inference.pdiparams"]);
  const folder = folderWith(t, { ...legacyFiles, "m.onnx": await bytesOf(alone.onnx) });
  await assertClassifiesInPlace(join(folder, "m.onnx"));

  const both = await convert(folder, { linkWeights: true });
  assert.ok(weights.equals(await bytesOf(both.externalData[0].data)));
  await assertClassifiesInPlace(await saved(t, both));
});

test("a weight past 4 GiB is read from the right place", async (t) => {
  const p = new Program();
  p.weight("a_unused", [1100, 2 ** 20]);
  const w = p.weight("w", [300], [5, 6]);
  p.output("y", p.op("1.add", [p.input("x", [300]), w], [300]));
  const { onnx } = await convert(p.save(folderWith(t)));
  const [{ data }] = await run(onnx, floats([300], Array(300).fill(1)));
  assert.deepEqual([...data.subarray(0, 3)], [6, 7, 1]);
});

test("wasm takes a path, a URL, bytes or a module", async () => {
  const path = join(root, "dist/p2o.wasm");
  const bytes = fs.readFileSync(path);
  for (const wasm of [
    path,
    new URL(import.meta.resolve("p2o-wasm/p2o.wasm")),
    bytes,
    new WebAssembly.Module(bytes),
  ]) {
    await assertClassifies((await convert(source, { wasm })).onnx);
  }
  for (const wasm of [`${path}.gone`, program, 3, bytes.subarray(0, 8)]) {
    await assertRefused(convert(source, { wasm }), "wasm-unavailable");
  }
});
