/** What a target, --avoid and --input-value do to a file. tests/targets runs the runtimes. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { convert, OPTIONS } from "p2o-wasm";
import { reportOf } from "../cli/command.js";
import { outputsDifference } from "../operators/compare.js";
import { allNodes } from "../operators/onnx-file.js";
import { loadCase, loadCases } from "../operators/recordings.js";
import { adder, chain, Program } from "./programs.js";
import {
  assertRefused,
  codesOf,
  decode,
  floats,
  loadDetector,
  metadataOf,
  named,
  root,
  run,
  shapes,
} from "./support.js";

const typesOf = ({ nodes }) => nodes.map(({ type }) => type);
const shapesOf = ({ inputs }) => Object.entries(inputs).map(([name, { shape }]) => [name, shape]);
const targets = reportOf(root, "--list-targets");

test("the option offers the core's targets, however they are spelt", async () => {
  assert.deepEqual(
    OPTIONS.find(({ name }) => name === "target").choices,
    targets.map(({ name }) => name),
  );
  assert.equal((await convert(shapes.pir)).report.target, "onnxruntime");
  assert.equal((await convert(shapes.pir, { target: " OpenCV-5" })).report.target, "opencv5");
  await assertRefused(
    convert(shapes.pir, { target: "caffe" }),
    "invalid-option",
    /one of onnxruntime, /,
  );
  await assertRefused(
    convert(shapes.pir, { target: "mnn", opset: 23 }),
    "invalid-option",
    /mnn takes opsets up to 18/,
  );
});

test("a target that needs fixed sizes names the flag", async () => {
  const { source } = adder(2, [1, 2]);
  const error = await assertRefused(convert(source, { target: "opencv4" }), "needs-static-shape");
  assert.match(error.diagnostics[0].advice, /--input-shape x=1,2,/);
  await convert(source, { target: "opencv4", inputShape: [1, 2] });
});

test("it takes those sizes from the model's config", async () => {
  const p = new Program();
  const { model } = p.output(
    "y",
    p.op("1.relu", [p.input("x", [-1, 3, -1, -1])], [-1, 3, -1, -1]),
  ).source;
  const adviceWith = async (steps) => {
    const config = `PreProcess:\n  transform_ops:\n  - ${steps}\nPostProcess:\n  Topk: {topk: 1}\n`;
    const source = named({ "inference.json": model, "inference.yml": config });
    return (await assertRefused(convert(source, { target: "rknn" }), "needs-static-shape"))
      .diagnostics[0].advice;
  };
  assert.match(await adviceWith("CropImage: {size: 224}"), /--input-shape x=1,3,224,224,/);
  assert.match(
    await adviceWith("ResizeImage: {resize_short: 256}"),
    /--input-shape x=1,3,SIZE,SIZE,/,
  );
});

test("every use that a profile rules out is one that the core knows", () => {
  const table = fs.readFileSync(join(root, "src/target/uses.def"), "utf8");
  const operators = fs.readFileSync(join(root, "src/ir/operators.def"), "utf8");
  const listed = targets.flatMap(({ lackedUses }) => lackedUses).map((each) => each.split(":"));
  for (const [operator, use] of listed) {
    assert.ok(operator === "*" || operators.includes(`OPERATOR(${operator},`), operator);
    assert.ok(/^(bool|(int|float)\d+)$/.test(use) || table.includes(`USE("${use}",`), use);
  }
  for (const [, use] of table.matchAll(/^USE\("(.*?)"/gm))
    assert.ok(
      listed.some(([, each]) => each === use),
      `no profile names ${use}`,
    );
});

test("tensorrt says that it has not been run", () => {
  assert.match(targets.find(({ name }) => name === "tensorrt").runtime, /has not been run/);
});

test("a target without ArgMax ends at the scores, and keeps the axis", async () => {
  for (const dialect of ["pir", "legacy"]) {
    const { source, runs } = loadCase("deploy", "opencv/argmax/image", dialect);
    const options = { target: "ncnn", inputShape: shapesOf(runs[0]), verify: true };
    const { onnx, report } = await convert(source, options);
    assert.ok(codesOf(report).includes("ends-before-argmax"));
    assert.deepEqual(
      report.outputs.map(({ name }) => name),
      ["scores"],
    );
    assert.equal((await metadataOf(onnx))["argmax.axis"], "1");
    const [{ data, shape }] = await run(onnx, ...Object.values(runs[0].inputs));
    const pixels = shape[2] * shape[3];
    const best = Array.from({ length: pixels }, (_, pixel) => {
      const scores = Array.from({ length: shape[1] }, (_, c) => data[c * pixels + pixel]);
      return scores.indexOf(Math.max(...scores));
    });
    assert.deepEqual(best, Array.from(runs[0].outputs[0].data, Number));
  }
});

test("a loop's refusal asks for fixed sizes, with which it is unrolled", async () => {
  const { source, runs, expect } = loadCase("control_flow", "recurrent/forwards", "legacy");
  const error = await assertRefused(convert(source, { target: "tract" }), "target-lacks", /Loop/);
  assert.match(error.diagnostics[0].advice, /^Add --input-shape .* If that does not do: /);
  const { onnx, report } = await convert(source, {
    target: "tract",
    inputShape: shapesOf(runs[0]),
  });
  assert.ok(!typesOf(report).includes("Loop"));
  const results = await run(onnx, ...Object.values(runs[0].inputs));
  assert.ifError(outputsDifference(results, runs[0].outputs, expect));
});

for (const target of ["mnn", "tract", "opencv5"])
  test(`NMS for ${target} has no control flow, and gives Paddle's boxes`, async () => {
    for (const name of ["batches", "nms_top_k", "nothing_found"]) {
      const { source, runs, expect } = loadCase(
        "detection_nms",
        `multiclass_nms3/${name}/pir`,
        "pir",
      );
      const { onnx, report } = await convert(source, { target });
      const ties = target === "mnn" ? ["nms-rule"] : [];
      assert.deepEqual(codesOf(report), ["runtime-arithmetic", "nms-rule", ...ties]);
      const { allBut } = targets.find((each) => each.name === target).operators;
      assert.deepEqual(
        typesOf(report).filter((type) => ["If", "Loop", ...allBut].includes(type)),
        [],
      );
      for (const { inputs, outputs } of runs)
        assert.ifError(
          outputsDifference(await run(onnx, ...Object.values(inputs)), outputs, expect),
        );
    }
  });

test("without a target, a detector's report tells of them", async () => {
  const { source } = loadDetector();
  assert.deepEqual(codesOf((await convert(source)).report), ["nms-control-flow"]);
  assert.deepEqual(codesOf((await convert(source, { target: "onnxruntime" })).report), []);
});

test("a target without NMS ends at boxes and scores, and keeps the thresholds", async () => {
  const { source, runs } = loadDetector();
  const options = { target: "opencv4", inputShape: shapesOf(runs[0]) };
  const { onnx, report } = await convert(source, { ...options, verify: true });
  assert.deepEqual(
    report.outputs.map(({ name }) => name),
    ["boxes", "scores"],
  );
  assert.ok(codesOf(report).includes("ends-before-nms"));
  const inputs = Object.values(runs[0].inputs);
  assert.ifError(outputsDifference(await run(onnx, ...inputs), inputs, {}));
  const metadata = await metadataOf(onnx);
  assert.equal(metadata.nms, "multiclass_nms3");
  assert.ok(metadata["nms.nms_threshold"] > 0 && metadata["nms.nms_threshold"] < 1);
});

test("a target that gets int8 wrong gets the file of --dequantize", async () => {
  const [{ source }] = loadCases({ family: "deploy", pattern: "levels_as_floats" });
  const fitted = await convert(source, { target: "openvino" });
  assert.ok(codesOf(fitted.report).includes("dequantized"));
  assert.deepEqual(
    typesOf(fitted.report),
    typesOf((await convert(source, { dequantize: true })).report),
  );
  assert.notDeepEqual(typesOf(fitted.report), typesOf((await convert(source)).report));
});

test("a refusal names the operator, and a cut that converts", async () => {
  const { source } = chain("1.exp", "1.abs", "1.sqrt", "1.tanh");
  const error = await assertRefused(
    convert(source, { avoid: "Sqrt" }),
    "target-lacks",
    /sqrt: .*without Sqrt/,
  );
  const [, outputs] = /--outputs (\S+)/.exec(error.diagnostics[0].advice);
  assert.deepEqual(typesOf((await convert(source, { avoid: "Sqrt", outputs })).report), [
    "Exp",
    "Abs",
  ]);
  await assertRefused(
    convert(source, { avoid: "hardswish" }),
    "invalid-option",
    /hardswish is not/,
  );
});

test("operators that are made of each other are refused together", async () => {
  const options = { avoid: ["Floor", "Ceil", "Cast", "Round"] };
  await assertRefused(convert(chain("1.floor").source, options), "target-lacks");
});

test("for tract only inputs and outputs name their dynamic sizes, and a Split has its sizes", async () => {
  const { graph } = await decode((await convert(loadDetector().source, { target: "tract" })).onnx);
  const namesOf = (values) =>
    values.flatMap(({ type }) => type.tensorType.shape.dim).filter((dim) => dim.dimParam);
  assert.ok(namesOf(graph.input).length > 0 && graph.valueInfo.length > 0);
  assert.deepEqual(namesOf(graph.valueInfo), []);
  const splits = allNodes(graph).filter(({ opType }) => opType === "Split");
  assert.deepEqual(new Set(splits.map(({ input }) => input.length)), new Set([2]));
});

function scaled() {
  const p = new Program();
  const inputs = [p.input("x", [-1, 2]), p.input("scale_factor", [-1, 2])];
  return p.output("y", p.op("1.multiply", inputs, [-1, 2])).source;
}

test("an input value takes the input's place, however it is typed", async () => {
  const spellings = [
    "scale_factor=2,0.5",
    "scale_factor = [[2, .5]]",
    "scale_factor＝２，5e-1",
    { scale_factor: [[2, 0.5]] },
    { scale_factor: Float32Array.of(2, 0.5) },
  ];
  for (const inputValue of spellings) {
    const { onnx, report } = await convert(scaled(), { inputValue, verify: true });
    assert.deepEqual(
      report.inputs.map(({ name }) => name),
      ["x"],
    );
    assert.deepEqual([...(await run(onnx, floats([2, 2], [1, 2, 3, 4])))[0].data], [2, 1, 6, 2]);
  }
});

test("an input value that does not fit is refused", async () => {
  const faults = {
    "scale=1,1": /names no input/,
    "scale_factor=1,1,1": /does not fill the shape/,
    "scale_factor=1,a": /takes numbers/,
    "scale_factor=1,,1": /takes numbers/,
    "scale_factor=1,1e60": /not a list of float32/,
  };
  for (const [inputValue, pattern] of Object.entries(faults))
    await assertRefused(convert(scaled(), { inputValue }), "invalid-option", pattern);
});

test("for rknn, a roll of slices that also flip keeps the flip", async () => {
  const name = "strided_slice/flipped_and_rolled";
  const { source, runs, expect } = loadCase("shape_slice", name, "pir");
  const { onnx } = await convert(source, { target: "rknn" });
  const [{ inputs, outputs }] = runs;
  assert.ifError(outputsDifference(await run(onnx, ...Object.values(inputs)), outputs, expect));
});
