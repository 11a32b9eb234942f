// The library in a browser. On a page's main thread, the work is done in a worker.

import { compileFetched, loadModule } from "./core/module.js";
import { ConversionError, failure, reasonOf, say } from "./errors.js";
import { configOption, parseOptions } from "./options/parse.js";
import { parseSource } from "./sources/items.js";
import { outcomeOf } from "./verify/outcome.js";

export * from "./shared.js";

/** @import { Reply, Request, Results } from "./platform/browser-session.js" */
/** @import { Controls } from "./options/parse.js" */

/**
 * @import { Conversion, Inspection, ModelEntry, OperatorList,
 *   Options, Outcome, Progress, Source, Verification } from "./types.js"
 */

/**
 * Converts a Paddle model to ONNX.
 * @param {Source} source
 * @param {Options} [options]
 * @returns {Promise<Conversion>}
 */
export function convert(source, options) {
  return perform("convert", source, options);
}

/**
 * Converts a model, runs the result and compares it. Unlike `convert` with the option `verify`, it
 * resolves after a mismatch too.
 * @param {Source} source
 * @param {Options} [options]
 * @returns {Promise<Verification>}
 */
export function verify(source, options) {
  return outcomeOf(convert(source, { ...options, verify: true }));
}

/**
 * Converts every model in the given folders and archives, and goes on after a failure.
 * @param {Source} source
 * @param {Options} [options]
 * @returns {Promise<Outcome<Conversion>[]>}
 */
export async function convertAll(source, options) {
  return (await perform("convertAll", source, options)).map(({ model, conversion, error }) =>
    conversion
      ? { model, conversion, error: null }
      : { model, conversion, error: new ConversionError(error?.diagnostics ?? [], error?.report) },
  );
}

/**
 * Describes a model, convertible or not. The program alone is enough.
 * @param {Source} source
 * @param {Options} [options]
 * @returns {Promise<Inspection>}
 */
export function inspect(source, options) {
  return perform("inspect", source, options);
}

/**
 * Lists the models in an archive or a list of files.
 * @param {Source} source
 * @param {Options} [options]
 * @returns {Promise<ModelEntry[]>}
 */
export function listModels(source, options) {
  return perform("listModels", source, options);
}

/**
 * Lists the Paddle operators that can be converted.
 * @param {Options} [options]
 * @returns {Promise<OperatorList>}
 */
export function listOperators(options) {
  return perform("listOperators", [], options);
}

/** @type {Worker[]} Kept for later calls, which then need no network. */
const idleWorkers = [];
const MAX_IDLE_WORKERS = 2;
/** @type {string | undefined} */
let workerScript;

/**
 * @template {keyof Results} Action
 * @param {Action} action
 * @param {Source} source
 * @param {Options} [options]
 */
async function perform(action, source, options) {
  const { settings, controls } = parseOptions(options);
  const items = parseSource(source);
  const replacements = settings.replaceOp.map(([, replacement]) => replacement);
  const all = [items, ...replacements].flatMap(({ files, weights }) => files.concat(weights ?? []));
  for (const item of [...all, settings.dictionary, settings.sample, configOption(settings)]) {
    if (typeof item !== "string" && !(item instanceof URL)) continue;
    const advice = say`Fetch it, and pass the Blob.`;
    throw failure("invalid-source", say`a browser cannot open the path ${item}`, advice);
  }

  const wasm = controls.wasm ?? new URL("../dist/p2o.wasm", import.meta.url);
  const module = await unlessAborted(loadModule(wasm, compileFetched), controls.signal);
  const request = { action, source: items, settings, module };
  const onMainThread = "document" in globalThis && "Worker" in globalThis;
  // ONNX Runtime cannot be sent to a worker.
  const result =
    onMainThread && !settings.verify
      ? await performInWorker(request, controls)
      : await (await import("./platform/browser-session.js")).performHere(request, controls);
  return /** @type {Results[Action]} */ (result);
}

/**
 * @param {Request} request
 * @param {Controls} controls
 */
async function performInWorker(request, { signal, onProgress }) {
  const worker = idleWorkers.pop() ?? startWorker();
  /** @type {Promise<Exclude<Reply, { progress: Progress }>>} */
  const answered = new Promise((resolve, reject) => {
    worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
      try {
        if ("progress" in data) onProgress?.(data.progress);
        else resolve(data);
      } catch (error) {
        reject(error);
      }
    };
    worker.onerror = worker.onmessageerror = (/** @type {Event} */ event) => {
      const reason = event instanceof ErrorEvent ? event.message : "worker.js could not be loaded";
      reject(workerFailure(reason));
    };
    worker.postMessage(request);
  });

  let reply;
  try {
    reply = await unlessAborted(answered, signal);
  } finally {
    worker.onmessage = worker.onerror = worker.onmessageerror = null;
    // A worker remembers an import that failed, though the network may come back.
    const isSound =
      reply && ("result" in reply || reply.diagnostics[0]?.code !== "wasm-unavailable");
    if (isSound && idleWorkers.length < MAX_IDLE_WORKERS) idleWorkers.push(worker);
    else worker.terminate();
  }
  if ("result" in reply) return reply.result;
  throw new ConversionError(reply.diagnostics, reply.report);
}

function startWorker() {
  try {
    const here = import.meta.url;
    if (/^https?:/.test(here) && new URL(here).origin !== self.origin) return startFromAfar(here);
    return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  } catch (error) {
    throw workerFailure(reasonOf(error));
  }
}

/**
 * A worker's script must be of the page's origin, but it may import from any, such as a CDN.
 * @param {string} library The address of this module.
 */
function startFromAfar(library) {
  const script = `import ${JSON.stringify(new URL("worker.js", library))};`;
  workerScript ??= URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  return new Worker(workerScript, { type: "module" });
}

/** @param {string} reason */
function workerFailure(reason) {
  const advice = say`Serve worker.js beside the library. From another origin, it needs CORS, and blob: in the page's worker-src.`;
  return failure("wasm-unavailable", say`the worker failed: ${reason}`, advice);
}

/**
 * @template T
 * @param {Promise<T>} promise
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
function unlessAborted(promise, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
