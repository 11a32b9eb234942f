/**
 * A target's forms are still ONNX, so ONNX Runtime must give Paddle's result for them too. Each
 * target gets its share of the cases, or with EVERY_TARGET=1 all of them.
 */
import assert from "node:assert/strict";
import { test } from "node:test";
import { OPTIONS } from "../../wasm/node.js";
import { outcomeOf, plainCases, verdictOf } from "../targets/outcome.js";
import { runModel } from "./onnx-file.js";
import { families } from "./recordings.js";

const targets = OPTIONS.find(({ name }) => name === "target").choices.slice(1);

function outcomeInOnnxRuntime(recorded, target) {
  const feedOf = ({ inputs }) => inputs.map(({ name }) => recorded.runs[0].inputs[name]);
  return outcomeOf(recorded, target, (bytes, report, expected) =>
    verdictOf(
      runModel(bytes, [feedOf(report)], { optimize: false }).then(([results]) => results),
      expected,
    ),
  );
}

for (const family of process.env.FAMILY?.split(",") ?? families())
  test(`${family} for the targets`, async () => {
    const faults = [];
    for (const [index, recorded] of plainCases(family, process.env.CASE).entries()) {
      for (const target of process.env.EVERY_TARGET ? targets : [targets[index % targets.length]]) {
        const { verdict, fault } = (await outcomeInOnnxRuntime(recorded, target)) ?? {};
        if (/fail|differ/.test(verdict)) faults.push(`${recorded.name} for ${target}: ${fault}`);
      }
    }
    assert.ok(faults.length === 0, faults.join("\n"));
  });

for (const [name, verdict] of Object.entries({
  "while/break_and_continue": "match",
  "while/shrinking": "match",
  "recurrent/backwards": "match",
  "if/two_results": "match",
  "if/sizes_differ": "refused",
  "while/growing": "refused",
}))
  test(`without control flow, ${name}: ${verdict}`, async () => {
    const [recorded] = plainCases("control_flow", name);
    const outcome = await outcomeInOnnxRuntime(recorded, "opencv5");
    assert.equal(outcome.verdict, verdict, outcome.fault);
    assert.doesNotMatch(`${outcome.operators}`, /\b(If|Loop)\b/);
  });

for (const [family, name, target, lacked] of [
  ["nn_resize", "grid_sample/bilinear_five_axes", "opencv4", /GridSample/],
  ["math_binary", "remainder/int64", "opencv4", /Mod/],
  ["math_binary", "floor_divide/indices", "rknn", /TopK/],
  ["math_binary", "atan2", "rknn", /Atan/],
  ["deploy", "global_context", "opencv5", /Add/],
])
  test(`${name} has a form for ${target}`, async () => {
    const [recorded] = plainCases(family, name);
    const outcome = await outcomeInOnnxRuntime(recorded, target);
    assert.equal(outcome.verdict, "match", outcome.fault);
    assert.doesNotMatch(`${outcome.operators}`, lacked);
  });

for (const [name, target, operators] of [
  ["six_channels", "webgpu", "Pad,Conv"],
  ["pool_beyond_picture", "rknn", "Pad,Max,MaxPool"],
  ["fixed_query", "rknn", "Transpose,MatMul,Max,Softmax,Relu"],
])
  test(`${name} is respelt for ${target}, which gets it wrong as it is`, async () => {
    const outcome = await outcomeInOnnxRuntime(plainCases("deploy", name)[0], target);
    assert.equal(outcome.verdict, "match", outcome.fault);
    assert.equal(`${outcome.operators}`, operators);
  });
