import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { chain } from "../api/programs.js";
import {
  assertClassifies,
  assertClassifiesInPlace,
  codesOf,
  folderWith,
  legacyFiles,
  listing,
  loadDetector,
  within,
} from "../api/support.js";
import { assertExit, p2o, reportOf } from "./command.js";

const setUp = (t) => folderWith(t, within("det", legacyFiles));
const usual = ["--model_dir", "det", "--save_file", "m.onnx"];

test("a command from a tutorial works, in each spelling", async (t) => {
  const lines = [
    "--model_dir ./det --model_filename inference.pdmodel --params_filename inference.pdiparams --save_file ./new/m.onnx --opset_version 11 --enable_onnx_checker True",
    "--model_dir=det/ --model_filename=inference.pdmodel --params_filename=None --save_file=new/m.onnx --opset_version=11",
    "-m det -mf inference.pdmodel -pf inference.pdiparams -s new/m.onnx -ov 11 -d onnxruntime",
    "--model_d det --model_file inference.pdmodel --params inference.pdiparams --save_f new/m.onnx --opset_v 11",
  ];
  for (const line of lines) {
    const folder = setUp(t);
    assert.equal(reportOf(folder, ...line.split(" ")).opset, 11);
    await assertClassifies(join(folder, "new/m.onnx"));
  }
});

test("a tutorial's file name for a Paddle 3 model gets the right one", (t) => {
  const folder = folderWith(t, { "det/inference.json": chain("1.relu").model });
  const result = p2o(folder, ...usual, "--model_filename", "inference.pdmodel");
  assertExit(result, 1, /inference\.pdmodel: no such file.*has inference\.json/s);
});

test("a missing weights file matters only to a model that has weights", (t) => {
  const flags = [...usual, "-mf", "inference.pdmodel", "-pf", "gone.pdiparams"];
  const weightless = folderWith(t, { "det/inference.pdmodel": chain("1.relu").model });
  assert.equal(reportOf(weightless, ...flags).nodes[0].type, "Relu");
  assertExit(p2o(setUp(t), ...flags), 1, /gone\.pdiparams: no such file/);
});

test("the opset is 9 by default, and is raised unless that is turned off", (t) => {
  assert.equal(reportOf(setUp(t), ...usual).opset, 9);
  const folder = folderWith(t, { "det/m.json": loadDetector().model });
  assert.equal(reportOf(folder, ...usual, "-ov", "7").opset, 11);
  assertExit(
    p2o(folder, ...usual, "-ov", "7", "--enable_auto_update_opset", "False"),
    1,
    /multiclass_nms3/,
  );
});

test("shapes and names are Python literals", (t) => {
  const folder = setUp(t);
  for (const dict of [
    "{'image':[2,1,32,32]}",
    '{"image": (2, 1, 32, 32,)}',
    "{image:[2,1,32,32]}",
    "'{image:(2,None,32,32)}'",
  ]) {
    assert.deepEqual(
      reportOf(folder, ...usual, `--input_shape_dict=${dict}`).outputs[0].shape,
      [2, 4],
    );
  }
  const [{ name }] = reportOf(folder, ...usual).outputs;
  for (const names of ["['scores']", "scores", `{'${name}': 'scores'}`]) {
    assert.equal(reportOf(folder, ...usual, "--output_names", names).outputs[0].name, "scores");
  }
  assertExit(p2o(folder, ...usual, "-on", "['a','b']"), 2, /2 names/);
  assertExit(
    p2o(folder, ...usual, "--input_shape_dict", "{'image':[1,"),
    2,
    /cannot read --input_shape_dict/,
  );
  assertExit(p2o(folder, ...usual, "--export_fp16_model", "maybe"), 2, /True or False/);
});

test("flags with a counterpart have its effect", async (t) => {
  const folder = setUp(t);
  const countsOf = (...flags) => reportOf(folder, ...usual, "-ov", "13", ...flags).counts;
  const [plain, half, unoptimized] = [[], ["--fp16"], ["--no-optimize"]].map((flags) =>
    countsOf(...flags),
  );
  assert.notDeepEqual(plain, half);
  assert.notDeepEqual(plain, unoptimized);
  assert.deepEqual(countsOf("--export_fp16_model", "True"), half);
  assert.deepEqual(
    countsOf("--export_fp16_model", "False", "--enable_optimization", "True"),
    plain,
  );
  assert.deepEqual(countsOf("--enable_optimization", "False"), unoptimized);
  assert.deepEqual(countsOf("--optimize_tool", "None"), unoptimized);

  countsOf("--external_filename", "weights.bin");
  assert.ok(!listing(folder).includes("weights.bin"));
  countsOf("--external_filename", "weights.bin", "--external-data-threshold", "1kB");
  assert.ok(listing(folder).includes("weights.bin"));
  await assertClassifiesInPlace(join(folder, "m.onnx"));

  const custom = folderWith(t, { "det/m.json": chain("3.mystery").model });
  assert.equal(
    reportOf(custom, ...usual, "--custom_ops", '{"mystery":"Mine"}').nodes[0].type,
    "Mine",
  );
});

test("each flag without a counterpart gets a notice", (t) => {
  const values = {
    deploy_backend: "tensorrt",
    save_calibration_file: "c.cache",
    optimize_tool: "polygraphy",
  };
  for (const name of [
    "onnx_checker",
    "verbose",
    "dev_version",
    "paddle_fallback",
    "dist_prim_all",
  ]) {
    values[`enable_${name}`] = "True";
  }
  const flags = Object.entries(values).map(([flag, value]) => `--${flag}=${value}`);
  assert.deepEqual(
    codesOf(reportOf(setUp(t), ...usual, ...flags)),
    flags.map(() => "flag-ignored"),
  );
});
