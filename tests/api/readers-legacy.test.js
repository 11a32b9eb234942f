import assert from "node:assert/strict";
import { test } from "node:test";
import { convert, inspect } from "p2o-wasm";
import { runModel } from "../operators/onnx-file.js";
import {
  assertRefused,
  bytesOf,
  codesOf,
  decode,
  floats,
  program,
  run,
  weights,
} from "./support.js";
import * as wire from "./wire.js";

const { feed, fetch, field, legacyProgram, operator, record, subBlock, variable } = wire;

const relu = (X, Out, ...attributes) => operator("relu", { X }, { Out }, ...attributes);
const add = (X, Y, Out) => operator("elementwise_add", { X, Y }, { Out });
const pairs = (...names) => names.map((name) => variable(name, [2]));
const namesOf = (values) => values.map(({ name }) => name);
const onnxOf = async (source, options) => bytesOf((await convert(source, options)).onnx);

async function valuesOf(source, ...inputs) {
  const feeds = inputs.map((values) => floats([values.length], values));
  return (await run((await convert(source)).onnx, ...feeds)).map(({ data }) => [...data]);
}

/** y = x + w */
const withWeight = (dims, settings) =>
  legacyProgram([
    ...pairs("x", "y"),
    variable("w", dims, { isWeight: true, ...settings }),
    ...[feed("x"), add("x", "w", "y"), fetch("y")],
  ]);

test("packed numbers and unknown fields change nothing", async () => {
  const transposing = (list, extra) =>
    Buffer.concat([
      ...extra,
      legacyProgram([
        ...extra,
        ...[variable("x", [-1, 300], { list }), variable("y", [300, -1], { list }), feed("x")],
        operator("transpose2", { X: "x" }, { Out: "y" }, wire.ints("axis", [1, 0], list), ...extra),
        fetch("y"),
      ]),
      ...extra,
    ]);
  const unknown = [field(77, 5), field(1000, "later")];
  const plain = await onnxOf(transposing(wire.repeated, []));
  assert.deepEqual(await onnxOf(transposing(wire.packed, [])), plain);
  assert.deepEqual(await onnxOf(transposing(wire.repeated, unknown)), plain);
});

test("inputs and outputs go by their columns", async () => {
  const model = legacyProgram([
    ...[...pairs("a", "b", "c", "d"), feed("a", 1), feed("b", 0)],
    ...[relu("a", "c"), relu("b", "d"), fetch("c", 1), fetch("d", 0)],
  ]);
  const { inputs, outputs } = await inspect(model);
  assert.deepEqual([...namesOf(inputs), ...namesOf(outputs)], ["b", "a", "d", "c"]);
});

test("an output that is named like an input gets a suffix", async () => {
  const report = await inspect(
    legacyProgram([...pairs("x"), feed("x"), relu("x", "x"), fetch("x")]),
  );
  assert.deepEqual(namesOf([...report.inputs, ...report.outputs]), ["x", "x_1"]);
  assert.deepEqual(codesOf(report), ["output-renamed"]);
});

test("a variable that is written often has a name for each value", async () => {
  const model = legacyProgram([
    ...[...pairs("x", "y", "y@1"), feed("x"), add("x", "x", "y"), add("y", "y", "x")],
    ...[add("x", "y", "y@1"), add("y@1", "x", "y"), fetch("y"), add("y", "y", "y")],
  ]);
  const { graph } = await inspect(model);
  assert.deepEqual(
    graph.nodes.flatMap(({ outputs }) => outputs),
    ["y@2", "x@1", "y@1", "y"],
  );
  assert.deepEqual(await valuesOf(model, [1, 2]), [[10, 20]]);
});

test("a cut drops the inputs that it no longer needs, and a slip names the nearest value", async () => {
  const model = legacyProgram([
    ...[...pairs("a", "b", "relu_0.tmp_0", "y"), feed("a"), feed("b", 1)],
    ...[relu("a", "relu_0.tmp_0"), add("relu_0.tmp_0", "b", "y"), fetch("y")],
  ]);
  const { report } = await convert(model, { outputs: ["relu_0.tmp_0"] });
  assert.deepEqual(namesOf(report.inputs), ["a"]);
  const slip = convert(model, { outputs: ["relu0.tmp_0"] });
  await assertRefused(slip, "invalid-option", /nearest name is relu_0\.tmp_0/);
  await assertRefused(convert(model, { noNms: true }), "invalid-option", /no NMS/);
});

test("names that are not UTF-8 stay distinct, and order the weights by their bytes", async () => {
  const [first, second] = [Buffer.of(0x77, 0xfe), Buffer.of(0x77, 0xff)];
  const model = legacyProgram([
    ...pairs("x", "y", "z"),
    ...[second, first].map((name) => variable(name, [2], { isWeight: true })),
    ...[feed("x"), add("x", first, "y"), add("x", second, "z"), fetch("y"), fetch("z", 1)],
  ]);
  const weights = Buffer.concat([record([2], [1, 2]), record([2], [10, 20])]);
  assert.deepEqual(await valuesOf({ model, weights }, [0, 0]), [
    [1, 2],
    [10, 20],
  ]);
});

test("a record may have a LoD, packed sizes, or a size that the program leaves open", async () => {
  for (const [dims, settings] of [
    [[2], { lod: [[0, 1, 2]] }],
    [[2], { list: wire.packed }],
    [[-1], {}],
  ]) {
    const source = { model: withWeight(dims), weights: record([2], [1, 2], settings) };
    assert.deepEqual(await valuesOf(source, [10, 10]), [[11, 12]]);
  }
  const unknowable = convert(withWeight([-1]), { linkWeights: true });
  await assertRefused(unknowable, "missing-weights", /size of w/);
});

test("linked weights point into the given file, whatever its headers hold", async () => {
  const weights = record([2], [1, 2], { lod: [[0, 2]] });
  const { onnx } = await convert({ model: withWeight([2]), weights }, { linkWeights: true });
  const [{ externalData }] = (await decode(onnx)).graph.initializer;
  assert.equal(externalData.find(({ key }) => key === "offset").value, `${weights.length - 8}`);
});

test("no dimensions mean 0-D only where the release had such tensors", async () => {
  const summing = legacyProgram([
    ...[...pairs("x"), variable("y", []), feed("x")],
    ...[operator("reduce_sum", { X: "x" }, { Out: "y" }), fetch("y")],
  ]);
  for (const [version, shape] of [
    [1008005, [1]],
    [2006002, []],
    [2004002, []],
    [0, []],
  ]) {
    const { outputs } = await inspect(Buffer.concat([summing, field(4, [field(1, version)])]));
    assert.deepEqual(outputs[0].shape, shape, `version ${version}`);
  }
});

test("a weight of as many elements in another shape is another model's", async () => {
  const source = { model: withWeight([1, 2]), weights: record([2, 1], [1, 2]) };
  await assertRefused(convert(source), "weights-mismatch", /w as float32\[1, 2\].*\[2, 1\]/);
});

test("a model that keeps state between runs is refused", async () => {
  const model = legacyProgram([
    ...[...pairs("x", "y"), variable("w", [2], { isWeight: true }), feed("x")],
    ...[add("x", "w", "w"), relu("w", "y"), fetch("y")],
  ]);
  const source = { model, weights: record([2], [1, 2]) };
  await assertRefused(convert(source), "keeps-state", /weight w/);
  const { onnx } = await convert(source, { allow: "keeps-state" });
  assert.deepEqual([...(await run(onnx, floats([2], [1, -5])))[0].data], [2, 0]);
});

test("an attribute that no lowering knows is refused", async () => {
  const model = legacyProgram([
    ...pairs("x", "y"),
    feed("x"),
    relu("x", "y", wire.int("slope", 2)),
    fetch("y"),
  ]);
  await assertRefused(convert(model), "unread-argument", /slope/);
  assert.deepEqual(codesOf((await convert(model, { allow: "unread-argument" })).report), [
    "unread-argument",
  ]);
});

test("a quantiser's weights are what their file says, and no other model's", async () => {
  const weight = (name, dims) => variable(name, dims, { isWeight: true });
  const model = legacyProgram([
    ...[...pairs("x", "y", "v"), weight("s", [2]), weight("w", [2]), feed("x")],
    operator("dequantize_linear", { X: "w", Scale: "s" }, { Y: "v" }, wire.int("quant_axis", 0)),
    ...[add("x", "v", "y"), fetch("y")],
  ]);
  const levels = Buffer.from([...Array(16).fill(0), 4, 0, 0, 0, 8, 21, 16, 2, 127, 254]);
  const withScales = (...rest) => ({ model, weights: Buffer.concat([record(...rest), levels]) });
  assert.deepEqual(await valuesOf(withScales([1, 2], [127, 254]), [0, 1]), [[127, -3]]);
  await assertRefused(convert(withScales([1, 3], [1, 2, 3])), "weights-mismatch", /another model/);
  const cut = { model, weights: withScales([1, 2], [1, 2]).weights.subarray(0, -1) };
  await assertRefused(convert(cut), "damaged-weights", /cut short/);
  await assertRefused(convert(model, { linkWeights: true }), "missing-weights", /types/);
  await assertRefused(
    convert({ model: withWeight([2]), weights: levels }),
    "weights-mismatch",
    /int8/,
  );
});

const ends = [...pairs("x", "y"), variable("go", [1], { dtype: "bool" }), feed("x"), feed("go", 1)];
const around = (...operators) => [...ends, ...operators, fetch("y")];
const loopOver = (block) => operator("while", { Condition: "go" }, {}, subBlock(block));
const nested = (depth) =>
  legacyProgram(
    around(relu("x", "y"), loopOver(1)),
    ...Array.from({ length: depth }, (_, i) => [i + 1 < depth ? loopOver(i + 2) : relu("y", "y")]),
  );
const huge = 2n ** 32n;

const refusals = {
  "an optimiser": [[around(relu("x", "y"), operator("adam", {}, {}))], "training-program", /adam/],
  "no fetch": [[[...ends, relu("x", "y")]], "training-program", /no outputs/],
  "a TensorRT engine": [
    [around(operator("tensorrt_engine", { Xs: "x" }, { Ys: "y" }))],
    "compiled-program",
    /TensorRT/,
  ],
  "Paddle-Lite's kernels": [
    [around(relu("x", "y", wire.text("__@kernel_type_attr@__", "relu/def/4/1/1")))],
    "compiled-program",
    /Paddle-Lite/,
  ],
  "operators in a cycle": [
    [[...pairs("z"), ...around(relu("z", "y"), relu("y", "z"))]],
    "damaged-program",
    /z\S* is read/,
  ],
  "blocks in a cycle": [[around(loopOver(1)), [loopOver(1)]], "damaged-program", /two places/],
  "a missing block": [[around(loopOver(1))], "damaged-program", /lacks block 1/],
  "one input twice": [[around(feed("x", 2), relu("x", "y"))], "damaged-program", /two inputs/],
  "a rank of 33": [
    [[variable("z", Array(33).fill(1)), ...around(relu("x", "y"))]],
    "limit-exceeded",
    /33 dimensions/,
  ],
};
for (const [fault, [blocks, code, pattern]] of Object.entries(refusals)) {
  test(`a program with ${fault} is refused`, async () => {
    await assertRefused(convert(legacyProgram(...blocks)), code, pattern);
  });
}

test("a program that is cut just before its version is refused", async () => {
  const model = program.subarray(0, wire.fieldEnds(program)[0]);
  await assertRefused(convert({ model, weights }), "damaged-program", /cut short/);
});

test("weights of an unsupported type, or of a size that overflows, are refused", async () => {
  await assertRefused(inspect(withWeight([2], { dtype: "float8" })), "unsupported-type", /w/);
  const source = { model: withWeight([huge, huge]), weights: record([huge, huge], []) };
  await assertRefused(convert(source), "limit-exceeded");
});

test("loops nest 31 deep and no further", async () => {
  const { onnx } = await convert(nested(31));
  const stop = { dtype: "bool", shape: [1], data: new Uint8Array(1) };
  const [[y]] = await runModel(new Uint8Array(await onnx.arrayBuffer()), [
    [{ dtype: "float32", shape: [2], data: Float32Array.of(1, -1) }, stop],
  ]);
  assert.deepEqual([...y.data], [1, 0]);
  await assertRefused(inspect(nested(32)), "limit-exceeded", /31 deep/);
});

test("100,000 operators convert, as a chain and side by side", async () => {
  const count = 100_000;
  const chain = legacyProgram([
    ...pairs("x"),
    feed("x"),
    ...Array(count).fill(add("x", "x", "x")),
    fetch("x"),
  ]);
  const names = Array.from({ length: count }, (_, i) => `y${i}`);
  const wide = legacyProgram([
    ...[...pairs("x"), feed("x")],
    ...names.flatMap((name, i) => [variable(name, [2]), relu("x", name), fetch(name, i)]),
  ]);
  for (const model of [chain, wide])
    assert.equal((await convert(model)).report.counts.paddleOperators, count);
});
