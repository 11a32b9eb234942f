// Runs a model in onnxruntime-web: on a picture, or in the library's check.

import runtimeAddress from "onnxruntime-web/ort-wasm-simd-threaded.wasm?url";
import * as runtime from "onnxruntime-web/wasm";
import { PbfReader } from "pbf";
import { ConversionError, convert } from "../../wasm/browser.js";
import { openModel } from "../../wasm/verify/runtime.js";
import { findingOf } from "./findings.js";

/**
 * @import { Diagnostic, Options, Source, Verification } from "../../wasm/browser.js"
 * @import { Finding } from "./findings.js"
 *
 * @typedef {{ source: Source, options: Options, pixels?: ImageData }} Request
 * @typedef {{ finding?: Finding, verification?: Verification | null, diagnostics?: Diagnostic[],
 *   error?: string, isUnavailable?: boolean }} Reply
 */

// Threads would need cross-origin isolation, which a static host may not offer.
runtime.env.wasm.numThreads = 1;
runtime.env.wasm.wasmPaths = { wasm: runtimeAddress };
runtime.env.logLevel = "fatal";

/**
 * The entries of the OCR dictionary, which is the value of the metadata key `character`.
 * @param {Blob} onnx
 */
async function dictionaryOf(onnx) {
  const METADATA = 14;
  const reader = new PbfReader(await onnx.arrayBuffer());
  /** @type {(tag: number, texts: string[]) => void} */
  const addText = (_, texts) => void texts.push(reader.readString());
  /** @type {(tag: number, entries: string[][]) => void} */
  const addEntry = (tag, entries) =>
    void (tag === METADATA && entries.push(reader.readMessage(addText, [])));
  return reader
    .readFields(addEntry, /** @type {string[][]} */ ([]))
    .find(([key]) => key === "character")?.[1]
    .split("\n");
}

/**
 * @param {Request} request
 * @returns {Promise<Reply>}
 */
async function run({ source, options, pixels }) {
  if (!pixels) {
    const { report } = await convert(source, { ...options, verify: true, runtime });
    return { verification: report.verification, diagnostics: report.diagnostics };
  }
  const conversion = await convert(source, options);
  const { width, height, data: rgba } = pixels;
  const data = new Uint8Array(width * height * 3);
  for (let i = 0; i < data.length; i++) data[i] = rgba[i + Math.floor(i / 3)];
  const model = await openModel(runtime, conversion, { optimize: true });
  const outputs = await model.run([{ dtype: "uint8", shape: [1, height, width, 3], data }]);
  const dictionary = await dictionaryOf(conversion.onnx);
  return { finding: findingOf(outputs, conversion.report, { width, height }, dictionary) };
}

/**
 * @param {unknown} error
 * @returns {Reply}
 */
function explain(error) {
  const message = String(Object(error).message ?? error);
  if (message.includes("no available backend")) return { isUnavailable: true };
  if (!(error instanceof ConversionError)) return { error: message };
  return { verification: Object(error.report).verification, diagnostics: error.diagnostics };
}

self.onmessage = async ({ data }) => self.postMessage(await run(data).catch(explain));
