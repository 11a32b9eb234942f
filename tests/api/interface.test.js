/** Pins the public names. A release may add to these lists, and never take from them. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as library from "p2o-wasm";
import { FLAGS } from "../../wasm/cli/flags.js";
import { PADDLE2ONNX_FLAGS } from "../../wasm/cli/paddle2onnx.js";
import { p2o } from "../cli/command.js";
import { folderWith, shapes } from "./support.js";

const words = (text) => text.trim().split(/\s+/).sort();
const assertNames = (names, text) =>
  assert.deepEqual(
    words(text).filter((name) => !names.includes(name)),
    [],
  );
const assertFields = (object, text) => assertNames(Object.keys(object), text);

test("the functions", async () => {
  const shared =
    "ConversionError OPTIONS toFlags explainer convert convertAll inspect listModels listOperators";
  assertFields(library, `${shared} convertFile`);
  assertFields(await import("../../wasm/browser.js"), shared);
});

test("the options", async () => {
  const options = words(`
    customOp dequantize dictionary externalData externalDataThreshold fp16 inputShape linkWeights
    metadata model noNms noOptimize onProgress opset optimize outputs raiseOpset rename replaceOp
    signal wasm`);
  for (const name of [...options, "other"]) {
    await assert.rejects(library.convert(shapes.pir, { [name]: Symbol("bad") }), (error) => {
      assert.equal(error.code, name === "wasm" ? "wasm-unavailable" : "invalid-option", name);
      assert.equal(/unknown|no option/i.test(error.message), name === "other", error.message);
      return true;
    });
  }
});

test("the flags and exit codes", (t) => {
  assertNames(
    [...FLAGS.map(({ flag }) => flag.slice(2)), ...PADDLE2ONNX_FLAGS],
    `custom-op dequantize dictionary external-data external-data-threshold fp16 help input-shape
    inspect json link-weights list-ops metadata model no-dictionary no-nms no-optimize opset output
    outputs quiet raise-opset rename replace-op version
    custom_ops deploy_backend enable_auto_update_opset enable_dev_version enable_dist_prim_all
    enable_onnx_checker enable_optimization enable_paddle_fallback enable_verbose export_fp16_model
    external_filename input_shape_dict model_dir model_filename opset_version optimize_tool
    output_names params_filename save_calibration_file save_file`,
  );
  const folder = folderWith(t, { "empty.pdmodel": "" });
  assert.equal(p2o(folder, shapes.pir, "-o", "out.onnx").status, 0);
  assert.equal(p2o(folder, "empty.pdmodel").status, 1);
  assert.equal(p2o(folder, "--other").status, 2);
});

test("the results and the report's fields", async (t) => {
  const common = `
    diagnostics files format inputs operators opset outputs paddleVersion pirVersion weights`;
  const converted = await library.convert(shapes.pir, { externalData: true });
  const { report } = converted;
  assertFields(converted, "externalData name onnx report");
  assertFields(converted.externalData[0], "data path");
  assertFields(report, `${common} counts dataFile irVersion nodes`);
  assertFields(report.files, "dictionary program weights");
  assertFields(report.weights, "bytes count");
  assertFields(report.inputs[0], "dtype name shape");
  assertFields(report.outputs[0], "dtype name shape");
  assertFields(report.operators[0], "count name supported");
  assertFields(report.counts, "fileBytes initializers onnxNodes paddleOperators weightBytes");
  assertFields(report.nodes[0], "name paddleOperator place type");

  const inspected = await library.inspect(shapes.pir);
  const { graph } = inspected;
  assertFields(inspected, `${common} convertible graph`);
  assertFields(graph, "arguments edges nodes results values");
  assertFields(graph.nodes[0], "attributes blocked id inputs layer operator outputs place regions");
  assertFields(graph.edges[0], "from to value");
  assertFields(graph.values[0], "dtype name shape weight");

  const written = await library.convertFile(shapes.pir, join(folderWith(t), "out.onnx"));
  assertFields(written, "dataPath outputPath report");
  assertFields((await library.listModels(shapes.pir))[0], "format name wantedWeights weights");
  assertFields(await library.listOperators(), "legacy pir");

  const error = await library.convert(new Uint8Array(0)).catch((caught) => caught);
  assertFields(error, "code diagnostics name report");
  const refused = await library.convert(shapes.pir, { outputs: "none" }).catch((caught) => caught);
  const fields = "advice class code count facts message operator option place severity";
  assertFields(refused.diagnostics[0], fields);
});
