/** What the replay cannot see: saturation on another CPU than this one, and what is fused. */
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import ort from "onnxruntime-node";
import { outputsDifference } from "./compare.js";
import { decodeModel, runModel } from "./onnx-file.js";
import { loadCase, loadCases } from "./recordings.js";
import { convertCase } from "./replay.js";

const dtypeNames = { 2: "uint8", 3: "int8" };
const bytesOf = async (family, name) =>
  (await convertCase(loadCase(family, name, "legacy"), {})).bytes;

for (const [family, name, ...dtypes] of [
  ["quantized", "saturation/matmul/True", "uint8"],
  ["quantized", "saturation/matmul/False", "uint8"],
  ["quantized", "saturation/large_weight", "uint8"],
  ["quantized", "saturation/conv", "uint8"],
  ["quantized", "saturation/activations", "uint8"],
  // Levels from 0 to 127 cannot saturate.
  ["quantized_layers", "integer/relu", "uint8", "int8"],
  ["quantized_layers", "integer/strong", "int8"],
]) {
  test(`the second operands in ${name} are ${dtypes}`, async () => {
    const { graph } = decodeModel(await bytesOf(family, name));
    const products = graph.node.filter(({ opType }) => /^(Conv|MatMul|Gemm)$/.test(opType));
    const found = products.map((product) => {
      const scaling = graph.node.find(({ output }) => output[0] === product.input[1]);
      return dtypeNames[graph.initializer.find(({ name }) => name === scaling.input[2]).dataType];
    });
    assert.deepEqual(found, dtypes);
  });
}

/** The graph once ONNX Runtime has fused it and folded its constants. */
async function fusedGraph(t, name) {
  const folder = mkdtempSync(join(tmpdir(), "p2o-fused-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const optimizedModelFilePath = join(folder, "fused.onnx");
  const options = { optimizedModelFilePath, graphOptimizationLevel: "extended" };
  const bytes = await bytesOf("quantized_layers", name);
  await (await ort.InferenceSession.create(bytes, options)).release();
  return decodeModel(readFileSync(optimizedModelFilePath)).graph;
}

for (const [name, count, kernel = "QLinearConv"] of [
  ["integer/relu", 2],
  ["integer/relu6/4_bits", 1],
  ["integer/residual", 2],
  ["integer/carried", 3],
  ["pointwise/hard_swish", 1, "MatMulIntegerToFloat"],
  ["pointwise/relu/no_bias", 1, "MatMulIntegerToFloat"],
  ["pointwise/rotated", 1, "MatMulIntegerToFloat"],
  ["pointwise/signed", 1, "MatMulIntegerToFloat"],
  ["float/dead_channel", 0],
  ["float/light_among_floats", 0],
]) {
  test(`ONNX Runtime runs ${count} convolutions of ${name} as integers`, async (t) => {
    const graph = await fusedGraph(t, name);
    assert.equal(graph.node.filter(({ opType }) => opType === kernel).length, count);
  });
}

for (const name of ["hard_swish", "relu/no_bias", "signed", "rotated"]) {
  test(`no two neighbouring products of pointwise/${name} pass 16 bits`, async (t) => {
    const { node, initializer } = await fusedGraph(t, `pointwise/${name}`);
    const constant = (type, input) => {
      const wanted = node.find(({ opType }) => opType === type).input[input];
      return initializer.find((each) => each.name === wanted);
    };
    const [highest] = constant("Clip", 2).rawData;
    const { dataType, dims, rawData } = constant("MatMulIntegerToFloat", 1);
    assert.equal(dtypeNames[dataType], "int8");
    const [weights, row] = [Int8Array.from(rawData), Number(dims[1])];
    const firsts = [...weights.keys()].filter((i) => Math.floor(i / row) % 2 === 0);
    assert.ok(firsts.every((i) => Math.abs(weights[i] + weights[i + row]) * highest < 2 ** 15));
  });
}

test("its optimiser keeps Paddle's result at each opset that has other forms", async () => {
  for (const recorded of loadCases({ family: "quantized_layers" })) {
    for (const opset of [10, 12, 13, 21]) {
      const { bytes } = await convertCase(recorded, { opset });
      const [{ inputs, outputs }] = recorded.runs;
      const [results] = await runModel(bytes, [Object.values(inputs)]);
      assert.equal(outputsDifference(results, outputs), undefined, `${recorded.name} at ${opset}`);
    }
  }
});
