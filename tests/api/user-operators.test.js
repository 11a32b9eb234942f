import assert from "node:assert/strict";
import { test } from "node:test";
import { convert } from "p2o-wasm";
import { outputsDifference } from "../operators/compare.js";
import { declaredShape } from "../operators/onnx-file.js";
import { loadCase } from "../operators/recordings.js";
import { adder, chain, Program } from "./programs.js";
import { assertRefused, codesOf, decode, floats, run } from "./support.js";
import { feed, fetch, int, ints, legacyProgram, operator, text, variable } from "./wire.js";

/** y = mine(A = a, B = b) */
const model = legacyProgram([
  ...["a", "b", "y"].map((name) => variable(name, [-1, 2])),
  ...[feed("a"), feed("b", 1)],
  operator(
    "mine",
    { A: "a", B: "b" },
    { Out: "y" },
    ...[int("k", 3), ints("sizes", [4]), ints("none", []), text("mode", "fast")],
    text("op_callstack", "/home/someone/train.py"),
  ),
  fetch("y"),
]);

/** The first input minus the second. */
function difference(first, second, shape = [-1, 2]) {
  const p = new Program();
  return p.output("y", p.op("1.subtract", [p.input(first, shape), p.input(second, shape)], shape))
    .source;
}

async function valuesOf(source, replaceOp, ...rows) {
  const { onnx } = await convert(source, { replaceOp });
  return [...(await run(onnx, ...rows.map((row) => floats([1, 2], row))))[0].data];
}

test("a custom node has the operator's inputs, attributes and declared type", async () => {
  const { onnx, report } = await convert(model, { customOp: { mine: "Mine" } });
  const { graph } = await decode(onnx);
  const [{ opType, domain, input, attribute }] = graph.node;
  assert.deepEqual([opType, domain, input], ["Mine", "Paddle", ["a", "b"]]);
  assert.deepEqual(
    attribute.map(({ name, type, i, ints, s }) => `${name} ${type} ${i} ${ints} ${Buffer.from(s)}`),
    ["k 2 3  ", "sizes 7 0 4 ", "none 7 0  ", "mode 3 0  fast"],
  );
  assert.equal(declaredShape(graph.output[0])[1], 2);
  assert.deepEqual(codesOf(report), ["custom-node"]);
});

test("a replacement takes its inputs in order, or by the names of the slots", async () => {
  const rows = [
    [5, 7],
    [1, 2],
  ];
  assert.deepEqual(await valuesOf(model, { mine: difference("p", "q") }, ...rows), [4, 5]);
  assert.deepEqual(await valuesOf(model, { mine: difference("B", "A") }, ...rows), [-4, -5]);
});

test("a replacement brings its weights, and may be used many times", async () => {
  const twice = chain("3.mine", "3.mine").model;
  assert.deepEqual(await valuesOf(twice, { mine: adder(2, [1, 10]).source }, [0, 0]), [2, 20]);
});

test("a replacement may use the operator that it replaces", async () => {
  const replaceOp = { square: chain("1.square", "1.square").model };
  assert.deepEqual(await valuesOf(chain("1.square").model, replaceOp, [2, 3]), [16, 81]);
});

test("replacements that use each other without end are refused", async () => {
  const replaceOp = { one: chain("3.other").model, other: chain("3.one").model };
  await assertRefused(convert(chain("3.one").model, { replaceOp }), "limit-exceeded");
});

test("an operator inside a loop can be replaced", async () => {
  const { source, runs } = loadCase("control_arrays", "greedy_decoding", "pir");
  const renamed = Buffer.from(source.model).toString().replace("1.tanh", "3.mine");
  const p = new Program();
  const mine = p.output("y", p.op("1.tanh", [p.input("x", [-1, -1])], [-1, -1])).model;
  const { onnx } = await convert(
    { ...source, model: Buffer.from(renamed) },
    { replaceOp: { mine } },
  );
  const outputs = await run(onnx, ...Object.values(runs[0].inputs));
  assert.equal(outputsDifference(outputs, runs[0].outputs), undefined);
});

test("a replacement that does not fit says how", async () => {
  for (const [mine, pattern] of [
    [chain("1.relu").model, /2 inputs and 1 outputs, and its replacement has 1 and 1/],
    [difference("p", "q", [-1]), /input p is float32\[-1\]/],
    [difference("p", "q", [1, 2]), /input p is float32\[1, 2\]/],
  ])
    await assertRefused(convert(model, { replaceOp: { mine } }), "invalid-option", pattern);
});
