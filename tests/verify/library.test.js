/** The library's check, against samples and the plain conversion. */
import assert from "node:assert/strict";
import { test } from "node:test";
import web from "onnxruntime-web";
import { convert, verify } from "p2o-wasm";
import { codesOf, decode, floats, loadDetector, shapes } from "../api/support.js";
import { loadCase } from "../operators/recordings.js";
import {
  image,
  npy,
  npz,
  probabilities,
  sampleOf,
  spoilConvolution,
  spoiledRuntime,
} from "./support.js";

const sample = npz({ image, output_0: probabilities });
const causes = ({ runs }) => runs.at(-1).outputs.map(({ verdict, cause }) => cause ?? verdict);

test("without a truth it runs two sizes, and says that Paddle was not asked", async () => {
  const { report } = await convert(shapes.legacy, { verify: true });
  const { verdict, truth, runs } = report.verification;
  assert.deepEqual([verdict, truth], ["matches", "plain"]);
  assert.deepEqual(
    runs.map(({ inputs }) => inputs[0].shape),
    [
      [1, 1, 32, 32],
      [2, 1, 32, 32],
    ],
  );
  assert.match(report.diagnostics.at(-1).message, /Paddle was not asked/);
  const timeless = (all) => all.map(({ inputs, outputs }) => [inputs, outputs]);
  assert.deepEqual(timeless((await verify(shapes.legacy)).runs), timeless(runs));
});

test("the file that is checked is the one that is delivered", async () => {
  const graphs = [];
  const runtime = spoiledRuntime({ file: (graph) => graphs.push(JSON.stringify(graph)) });
  const options = { fp16: true, opset: 11, rename: { image: "x" } };
  const { onnx } = await convert(shapes.pir, { ...options, verify: true, runtime });
  assert.equal(graphs[0], JSON.stringify((await decode(onnx)).graph));
  assert.deepEqual(await onnx.text(), await (await convert(shapes.pir, options)).onnx.text());
});

test("the cost of int8 weights is measured against float ones", async () => {
  const { verdict, runs, innerValues } = await verify(shapes.pir, { int8Weights: true });
  const values = [...runs.flatMap(({ outputs }) => outputs), ...innerValues];
  assert.deepEqual([verdict, values[0].bound, values[0].measure], ["matches", 0.1, "rms"]);
  assert.ok(values.some(({ error }) => error > 1e-4));
});

for (const options of [
  {},
  { fp16: true },
  { opset: 7 },
  { externalData: true },
  { linkWeights: true },
  { rename: { image: "x" } },
]) {
  test(`a sample passes with ${JSON.stringify(options)}`, async () => {
    const { verdict, truth, runs } = await verify(shapes.legacy, { ...options, sample });
    assert.deepEqual([verdict, truth], ["matches", "sample"]);
    const [{ shape, error, bound, first, max }] = runs[0].outputs;
    assert.deepEqual(shape, probabilities.shape);
    assert.ok(error <= bound && bound === (options.fp16 ? 2e-2 : 1e-3));
    assert.ok(Math.abs(first[0] - probabilities.data[0]) < 0.02 && max <= 1);
  });
}

test("onnxruntime-web can be handed in", async () => {
  web.env.wasm.numThreads = 1;
  assert.equal((await verify(shapes.pir, { sample, runtime: web })).verdict, "matches");
});

for (const [dialect, place] of [
  ["legacy", /conv2d_\d/],
  ["pir", /conv2d_1\.tmp_0/],
]) {
  test(`a spoiled weight fails, and its operator is named [${dialect}]`, async () => {
    const runtime = spoiledRuntime({ file: spoilConvolution(1) });
    const { verdict, firstDifference } = await verify(shapes[dialect], { runtime });
    assert.equal(verdict, "differs");
    assert.equal(firstDifference.operator, "conv2d");
    assert.match(firstDifference.place, place);
    assert.match(firstDifference.detail, /float32\[\d,16,16,16\]/);
    await assert.rejects(convert(shapes[dialect], { verify: true, runtime }), {
      code: "verify-mismatch",
      message: /first operator that differs is conv2d/,
    });
  });
}

test("a fault that a confident classifier hides is found in its logits", async () => {
  const file = (graph) => {
    const gemm = graph.node.find(({ opType }) => /Gemm|MatMul/.test(opType));
    const weight = graph.initializer.find(({ name }) => name === gemm?.input[1]);
    const values = new Float32Array(new Uint8Array(weight.rawData).buffer);
    weight.rawData = new Uint8Array(values.map((value) => 1.1 * value).buffer);
  };
  const result = await verify(shapes.pir, { runtime: spoiledRuntime({ file }) });
  assert.deepEqual(causes(result), ["matches"]);
  assert.equal(result.verdict, "differs");
  assert.equal(result.firstDifference.operator, "matmul");
});

test("a NaN fails", async () => {
  const results = ([output]) => [{ ...output, data: output.data.with(1, Number.NaN) }];
  const result = await verify(shapes.pir, { sample, runtime: spoiledRuntime({ results }) });
  assert.deepEqual([result.verdict, ...causes(result)], ["differs", "nan"]);
  assert.equal(result.runs[0].outputs[0].nanCount, 1);
});

test("swapped outputs fail", async () => {
  const outputs = ["conv2d_0.tmp_0", "relu_0.tmp_0"];
  const runtime = spoiledRuntime({
    results: ([first, second, ...rest]) => [second, first, ...rest],
  });
  assert.equal((await verify(shapes.pir, { outputs })).verdict, "matches");
  assert.deepEqual(causes(await verify(shapes.pir, { outputs, runtime })), ["values", "values"]);
});

test("a dropped box fails", async () => {
  const { source, runs } = loadDetector();
  const [boxes, ...rest] = runs[0].outputs;
  assert.equal((await verify(source, { sample: sampleOf(runs[0]) })).verdict, "matches");
  const results = ([found, ...others]) => [
    { ...found, dims: [found.dims[0] - 1, 6], data: found.data.slice(6) },
    ...others,
  ];
  const result = await verify(source, {
    sample: sampleOf({ inputs: runs[0].inputs, outputs: [boxes, ...rest] }),
    runtime: spoiledRuntime({ results }),
  });
  assert.deepEqual([result.verdict, causes(result)[0]], ["differs", "detections"]);
  assert.match(result.runs[0].outputs[0].detail, /lacks 1 of/);
});

test("two empty results are no proof", async () => {
  const { source, runs } = loadDetector();
  const zeros = (tensor) => ({ ...tensor, data: tensor.data.map(() => 0) });
  const inputs = Object.fromEntries(Object.entries(runs[0].inputs).map(([k, t]) => [k, zeros(t)]));
  const outputs = runs[0].outputs.map((tensor) =>
    tensor.shape.length === 1
      ? zeros(tensor)
      : { ...tensor, shape: [0, tensor.shape[1]], data: tensor.data.slice(0, 0) },
  );
  const error = await convert(source, { sample: sampleOf({ inputs, outputs }) }).catch((e) => e);
  assert.deepEqual(codesOf(error).slice(-1), ["verify-unproven"]);
  assert.ok(causes(error.report.verification).every((each) => each === "empty"));
});

test("a sample's inner values can name the operator", async () => {
  const wrong = floats([image.shape[0], 8, 32, 32], Array(image.shape[0] * 8192).fill(1));
  const turned = { ...probabilities, data: probabilities.data.toReversed() };
  const arrays = { image, output_0: turned };
  assert.equal((await verify(shapes.pir, { sample: npz(arrays) })).firstDifference, null);
  const named = await verify(shapes.pir, { sample: npz({ ...arrays, "relu_0.tmp_0": wrong }) });
  assert.equal(named.firstDifference.operator, "relu");
});

test("quantised and float layers pass against Paddle's recordings", async () => {
  for (const { source, runs } of [
    loadCase("quantized", "conv/slim/True", "legacy"),
    loadCase("sample", "conv_and_norm", "pir"),
  ]) {
    assert.equal((await verify(source, { sample: sampleOf(runs[0]) })).verdict, "matches");
    assert.equal((await verify(source)).verdict, "matches");
  }
});

test("a quantised model with a spoiled weight fails", async () => {
  const { source, runs } = loadCase("quantized", "conv/slim/True", "legacy");
  const file = ({ initializer }) => {
    const weight = initializer.find(({ dims }) => dims.length === 4);
    if (weight) weight.rawData = weight.rawData.map((level) => -level);
  };
  const runtime = spoiledRuntime({ file });
  assert.equal((await verify(source, { runtime })).verdict, "differs");
  assert.equal((await verify(source, { runtime, sample: sampleOf(runs[0]) })).verdict, "differs");
});

test("verifyShape sizes the seeded inputs, and must fit", async () => {
  const { runs } = await verify(shapes.pir, { verifyShape: [3, 1, 32, 32] });
  assert.deepEqual(runs[0].outputs[0].shape, [3, 4]);
  for (const verifyShape of ["image=1,3,32,32", "image=-1,1,32,32", "picture=1,1,32,32"]) {
    await assert.rejects(verify(shapes.pir, { verifyShape }), { code: "invalid-option" });
  }
});

test("a sample is read as NumPy may have saved it", async () => {
  const [rows, columns] = probabilities.shape;
  const byColumn = probabilities.data.map(
    (_, i) => probabilities.data[(i % rows) * columns + Math.floor(i / rows)],
  );
  const swapped = new Float32Array(
    new Uint8Array(Buffer.from(image.data.slice().buffer).swap32()).buffer,
  );
  for (const file of [
    npz({ image, fetch_name_0: probabilities }, { method: 0, zip64: true }),
    npz({ image, output_0: { ...probabilities, data: byColumn, fortran: "True" } }),
    npz({ image: { ...image, data: swapped, descr: ">f4" }, output_0: probabilities }),
    npz({
      image: { ...image, dtype: "float64", data: Float64Array.from(image.data) },
      output_0: probabilities,
    }),
  ]) {
    const { verdict, truth } = await verify(shapes.pir, { sample: new Blob([file]) });
    assert.deepEqual([verdict, truth], ["matches", "sample"]);
  }
});

test("a sample that does not fit is refused with the cause", async () => {
  for (const [file, message] of [
    [npy(image), /is not a .npz file/],
    [npz({ arr_0: image }), /lacks the input image; it holds \[arr_0\]/],
    [npz({ image, outptu_0: probabilities }), /outptu_0 is no input, output or value/],
    [npz({ image: floats([32, 32], Array(1024).fill(0)) }), /takes float32\[\?,1,32,32\]/],
    [npz({ image: { ...image, descr: "|O" } }), /not of a dtype that a model has/],
    [npz({ image: { ...image, data: image.data.slice(1) } }), /no whole NumPy array/],
  ]) {
    await assert.rejects(verify(shapes.pir, { sample: file }), { code: "bad-sample", message });
  }
});
