// The runner for onnxruntime-web's WebGPU back end on Dawn, Chromium's WebGPU, in Node. There it
// can use Mesa's software adapter, which is several times as fast as Chromium's.
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { dawnPath, lavapipePath } from "../../../../scripts/lib/cached.js";
import { serve } from "../in-node.js";

process.env.VK_ICD_FILENAMES = lavapipePath();
const { create, globals } = await import(pathToFileURL(dawnPath()));
Object.assign(globalThis, globals);
Object.defineProperty(globalThis, "navigator", { value: { gpu: create([]), userAgent: "" } });

// These bindings take no view of shared memory.
const { writeBuffer } = GPUQueue.prototype;
GPUQueue.prototype.writeBuffer = function (buffer, offset, data, ...range) {
  writeBuffer.call(this, buffer, offset, data.slice(), ...range);
};
// The shaders do the work, and optimising the module would take a minute.
setFlagsFromString("--liftoff-only");

const ort = await import("onnxruntime-web/webgpu");
const module = import.meta.resolve("onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm");
ort.env.wasm.wasmBinary = readFileSync(fileURLToPath(module));
await serve(ort, "webgpu");
process.exit();
