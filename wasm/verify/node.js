// What a check can use only in Node.

import { failure, reasonOf, say } from "../errors.js";

export { Paddle } from "./paddle.js";

/**
 * ONNX Runtime is an optional peer dependency, which bundlers must leave alone.
 * @returns {Promise<import("./runtime.js").Runtime>}
 */
export async function loadRuntime(name = "onnxruntime-node") {
  try {
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)).default;
  } catch (error) {
    const isMissing = /^Cannot find (package|module) 'onnxruntime-node'/.test(reasonOf(error));
    throw failure(
      "verify-unavailable",
      isMissing
        ? say`verifying needs ONNX Runtime, which is not installed`
        : say`ONNX Runtime does not load: ${reasonOf(error)}`,
      say`Run "npm install --ignore-scripts onnxruntime-node" where p2o-wasm is installed, with --global if it is global.`,
    );
  }
}
