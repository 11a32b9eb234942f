// Runs a conversion in ONNX Runtime, whose Node and web packages have one interface.

import { fromBytes } from "./tensor.js";

/** @import { Conversion } from "../types.js" */
/** @import { TensorData } from "./tensor.js" */

/**
 * What is used of `onnxruntime-node` or `onnxruntime-web`, spelt out so that neither need be
 * installed for the types to check.
 * @typedef {object} Runtime
 * @property {{ create(model: Uint8Array, options: any): Promise<any> }} InferenceSession
 * @property {new (type: any, data: any, dims: readonly number[]) => any} Tensor
 *
 * @typedef {Pick<Conversion, "onnx" | "externalData" | "report">} Runnable
 */

const FATAL_ONLY = 4;

/** @param {Blob} blob */
const load = async (blob) => new Uint8Array(await blob.arrayBuffer());

/**
 * @param {Runtime} runtime
 * @param {Runnable} conversion
 * @param {{ optimize: boolean }} options Whether the runtime's own optimizer is on, as is usual.
 */
export async function openModel(runtime, { onnx, externalData, report }, { optimize }) {
  const session = await runtime.InferenceSession.create(await load(onnx), {
    externalData: await Promise.all(
      externalData.map(async ({ path, data }) => ({ path, data: await load(data) })),
    ),
    graphOptimizationLevel: optimize ? "all" : "disabled",
    enableCpuMemArena: false,
    logSeverityLevel: FATAL_ONLY,
  });
  return {
    /**
     * @param {TensorData[]} inputs In the order of the report's inputs.
     * @returns {Promise<TensorData[]>}
     */
    async run(inputs) {
      const feed = inputs.map(({ dtype, data, shape }, k) => [
        report.inputs[k].name,
        new runtime.Tensor(dtype, data, shape),
      ]);
      const results = await session.run(Object.fromEntries(feed), { logSeverityLevel: FATAL_ONLY });
      return report.outputs.map(({ name }) => {
        const { type, dims, data } = results[name];
        return fromBytes(type, dims, new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
      });
    },
    /** @returns {Promise<void>} */
    close: () => session.release(),
  };
}
