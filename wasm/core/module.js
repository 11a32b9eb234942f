// Compiles the WebAssembly module, once for each place that it comes from.

import { failure, reasonOf, say } from "../errors.js";

/** @import { WasmSource } from "../types.js" */

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const byAddress = new Map();
/** @type {WeakMap<object, Promise<WebAssembly.Module>>} */
const byBytes = new WeakMap();

/**
 * @param {WasmSource} source
 * @param {(address: string) => WebAssembly.Module | Promise<WebAssembly.Module>} compileAddress
 * @returns {Promise<WebAssembly.Module>}
 */
export async function loadModule(source, compileAddress) {
  const key = source instanceof URL ? source.href : source;
  const isAddress = typeof key === "string";
  try {
    if (key instanceof WebAssembly.Module) return checked(key);
    if (!isAddress && typeof key !== "object") throw new Error(`${key} is no URL and no bytes`);
    let module = isAddress ? byAddress.get(key) : byBytes.get(key);
    if (!module) {
      const compiling = isAddress ? compileAddress(key) : WebAssembly.compile(key);
      module = Promise.resolve(compiling).then(checked);
      if (isAddress) byAddress.set(key, module);
      else byBytes.set(key, module);
    }
    return await module;
  } catch (error) {
    // A network may come back, so a failure is not remembered.
    if (isAddress) byAddress.delete(key);
    throw failure(
      "wasm-unavailable",
      say`cannot load the WebAssembly module ${isAddress ? key : "p2o.wasm"}: ${reasonOf(error)}`,
      say`The option wasm takes the URL or the bytes of p2o.wasm, or the compiled module.`,
    );
  }
}

/** @param {WebAssembly.Module} module */
function checked(module) {
  if (WebAssembly.Module.exports(module).some(({ name }) => name === "sniff")) return module;
  throw new Error("it is not p2o.wasm");
}

/** @param {string} address */
export async function compileFetched(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const canStream = response.headers.get("content-type") === "application/wasm";
  return canStream
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
