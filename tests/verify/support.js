/** Samples and spoiled runtimes, for the tests of --verify. */
import fs from "node:fs";
import { join } from "node:path";
import ort from "onnxruntime-node";
import { bytesOf } from "../../wasm/verify/tensor.js";
import { zip } from "../api/archivers.js";
import { floats, root } from "../api/support.js";
import { decodeModel } from "../operators/onnx-file.js";

const recorded = JSON.parse(fs.readFileSync(join(root, "tests/fixtures/shapes/sample.json")));
/** An input of the classifier of shapes, and what Paddle gives for it. */
export const image = floats(recorded.input.shape, recorded.input.data);
export const probabilities = floats(recorded.output.shape, recorded.output.data);

const codes = { float32: "<f4", float64: "<f8", int32: "<i4", int64: "<i8", bool: "|b1" };

/** `descr` and `fortran` go into the header as they are. */
export function npy({ dtype, shape, data, descr = codes[dtype], fortran = "False" }) {
  const sizes = shape.map((size) => `${size},`).join(" ");
  const header = `{'descr': '${descr}', 'fortran_order': ${fortran}, 'shape': (${sizes}), }\n`;
  const start = Buffer.from(`\x93NUMPY\x01\0\0\0${header}`, "latin1");
  start.writeUInt16LE(header.length, 8);
  return Buffer.concat([start, bytesOf({ data })]);
}

export const npz = (arrays, options) =>
  zip(
    Object.fromEntries(Object.entries(arrays).map(([name, array]) => [`${name}.npy`, npy(array)])),
    options,
  );

/** A recorded run as a sample. */
export const sampleOf = ({ inputs, outputs }) =>
  npz({ ...inputs, ...Object.fromEntries(outputs.map((tensor, k) => [`output_${k}`, tensor])) });

/**
 * ONNX Runtime, with a fault in each file that is checked, and none in the plain conversion.
 * `file` changes the decoded model, and `results` the list of its outputs.
 */
export function spoiledRuntime({ file = () => {}, results = (outputs) => outputs }) {
  async function create(bytes, options) {
    if (options.graphOptimizationLevel !== "all")
      return ort.InferenceSession.create(bytes, options);
    const model = decodeModel(bytes);
    file(model.graph);
    const session = await ort.InferenceSession.create(
      model.constructor.encode(model).finish(),
      options,
    );
    const names = session.outputNames;
    return {
      release: () => session.release(),
      async run(feed) {
        const outputs = await session.run(feed);
        const spoiled = results(names.map((name) => outputs[name]));
        return Object.fromEntries(names.map((name, k) => [name, spoiled[k]]));
      },
    };
  }
  return { Tensor: ort.Tensor, InferenceSession: { create } };
}

/** Negates the weight of the convolution at this place in the graph, if it has one there. */
export const spoilConvolution = (index) => (graph) => {
  const node = graph.node.filter(({ opType }) => opType === "Conv")[index];
  const weight = graph.initializer.find(({ name }) => name === node?.input[1]);
  if (!weight) return;
  const values = new Float32Array(new Uint8Array(weight.rawData).buffer).map((value) => -value);
  weight.rawData = new Uint8Array(values.buffer);
};
