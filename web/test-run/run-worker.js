// Runs a converted model once, in onnxruntime-web.

import runtimeAddress from "onnxruntime-web/ort-wasm-simd-threaded.wasm?url";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { generateData } from "./inputs.js";

/**
 * @import { Conversion } from "../../wasm/browser.js"
 * @import { Input } from "./inputs.js"
 * @typedef {Pick<Conversion, "onnx" | "externalData"> & { inputs: Input[] }} Request
 * @typedef {{ loadTime: number, runTime: number, outputs: Input[] } | { error: string }} Reply
 */

// Threads would need cross-origin isolation, which a static host may not offer.
env.wasm.numThreads = 1;
env.wasm.wasmPaths = { wasm: runtimeAddress };
env.logLevel = "fatal";

/**
 * @param {Request} request
 * @returns {Promise<Reply>}
 */
async function run({ onnx, externalData, inputs }) {
  const start = performance.now();
  const session = await InferenceSession.create(await onnx.arrayBuffer(), {
    externalData,
    logSeverityLevel: 4,
  });
  const loadTime = performance.now() - start;

  const feeds = inputs.map((input) => {
    const type = /** @type {Tensor.Type} */ (input.dtype);
    return [input.name, new Tensor(type, generateData(input, inputs), input.shape)];
  });
  const runStart = performance.now();
  const results = await session.run(Object.fromEntries(feeds));
  const runTime = performance.now() - runStart;
  const outputs = session.outputNames.map((name) => ({
    name,
    dtype: results[name].type,
    shape: [...results[name].dims],
  }));
  return { loadTime, runTime, outputs };
}

self.onmessage = async ({ data }) => {
  self.postMessage(await run(data).catch((error) => ({ error: String(error?.message ?? error) })));
};
