/** The replay sees saturation only on a CPU without VNNI, so here the form itself is checked. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { convert } from "../../wasm/node.js";
import { decodeModel } from "./onnx-file.js";
import { loadCase } from "./recordings.js";

const dtypeNames = { 2: "uint8", 3: "int8" };

for (const [name, dtype] of [
  ["saturation/matmul/True", "uint8"],
  ["saturation/matmul/False", "uint8"],
  ["saturation/large_weight", "uint8"],
  ["saturation/conv", "uint8"],
  ["saturation/activations", "uint8"],
  ["conv/slim/True", "int8"],
]) {
  test(`the second operand in ${name} is ${dtype}`, async () => {
    const { onnx } = await convert(loadCase("quantized", name, "legacy").source);
    const { graph } = decodeModel(new Uint8Array(await onnx.arrayBuffer()));
    const product = graph.node.find(({ opType }) => /^(Conv|MatMul|Gemm)$/.test(opType));
    const scaling = graph.node.find(({ output }) => output[0] === product.input[1]);
    const zeroPoint = graph.initializer.find((tensor) => tensor.name === scaling.input[2]);
    assert.equal(dtypeNames[zeroPoint.dataType], dtype);
  });
}
