/** Looks inside ONNX files and runs them, with none of the converter's own code. */
import { createRequire } from "node:module";
import ort from "onnxruntime-node";
import { valuesOf } from "../../wasm/verify/tensor.js";

// ONNX Runtime's generated reader of the whole schema, which its package does not export by name.
const { onnx } = createRequire(import.meta.resolve("onnxruntime-web"))(
  "../lib/onnxjs/ort-schema/protobuf/onnx.js",
);
const { BFLOAT16, FLOAT } = onnx.TensorProto.DataType;

export const decodeModel = (bytes) => onnx.ModelProto.decode(bytes);

export const opsetOf = (model) => Number(model.opsetImport.find((set) => !set.domain).version);

/** The nodes of a graph and of all its subgraphs. */
export const allNodes = (graph) =>
  graph.node.flatMap((node) => [
    node,
    ...node.attribute.flatMap(({ g }) => (g ? allNodes(g) : [])),
  ]);

export const graphBytes = (model) => Buffer.from(onnx.GraphProto.encode(model.graph).finish());

/** Sizes and symbols, or null for a size or a rank that is not declared. */
export const declaredShape = ({ type }) =>
  type.tensorType.shape?.dim.map((dim) =>
    dim.value === "dimValue" ? Number(dim.dimValue) : dim.dimParam || null,
  ) ?? null;

const isBfloat16 = (value) => value.type.tensorType?.elemType === BFLOAT16;
const outerName = (value) => (isBfloat16(value) ? `${value.name} as float32` : value.name);

/** The Node binding has no bfloat16, so such inputs and outputs pass through an exact cast. */
function withFloatInterface(bytes) {
  const model = decodeModel(bytes);
  const { graph } = model;
  const cast = (from, to, type) => ({
    opType: "Cast",
    input: [from],
    output: [to],
    attribute: [{ name: "to", type: onnx.AttributeProto.AttributeType.INT, i: type }],
  });
  const inputs = graph.input.filter(isBfloat16);
  const outputs = graph.output.filter(isBfloat16);
  graph.node.unshift(...inputs.map((value) => cast(outerName(value), value.name, BFLOAT16)));
  const computed = outputs.filter((value) => !inputs.some(({ name }) => name === value.name));
  graph.node.push(...computed.map((value) => cast(value.name, outerName(value), FLOAT)));
  for (const value of [...inputs, ...outputs]) {
    value.name = outerName(value);
    value.type.tensorType.elemType = FLOAT;
  }
  return onnx.ModelProto.encode(model).finish();
}

const toRuntime = ({ dtype, shape, data }) =>
  dtype === "bfloat16"
    ? new ort.Tensor("float32", valuesOf({ dtype, data }), shape)
    : new ort.Tensor(dtype, data, shape);

function fromRuntime({ type, dims, data }, declared) {
  const bitsOf = (ArrayType) => new ArrayType(data.buffer, data.byteOffset, data.length);
  if (isBfloat16(declared)) {
    const bits = Uint16Array.from(bitsOf(Uint32Array), (value) => value >>> 16);
    return { dtype: "bfloat16", shape: dims, data: bits };
  }
  return { dtype: type, shape: dims, data: type === "float16" ? bitsOf(Uint16Array) : data };
}

export const inputsOf = (model) => model.graph.input;

/** Runs a model once for each list of input tensors, and gives a list of outputs for each. */
export async function runModel(bytes, feeds, { optimize = true } = {}) {
  const { graph } = decodeModel(bytes);
  const inputs = graph.input;
  const needsCasts = [...inputs, ...graph.output].some(isBfloat16);
  const session = await ort.InferenceSession.create(
    needsCasts ? withFloatInterface(bytes) : bytes,
    {
      graphOptimizationLevel: optimize ? "all" : "disabled",
      intraOpNumThreads: 1,
      enableCpuMemArena: false,
      logSeverityLevel: 4,
    },
  );
  try {
    const results = [];
    for (const tensors of feeds) {
      const feed = inputs.map((value, i) => [outerName(value), toRuntime(tensors[i])]);
      const outputs = await session.run(Object.fromEntries(feed));
      results.push(graph.output.map((value) => fromRuntime(outputs[outerName(value)], value)));
    }
    return results;
  } finally {
    await session.release();
  }
}
