// Starts a session in Node, for the library and the command.

import fs from "node:fs";
import { NodePlatform } from "./disk.js";
import { compileFetched, loadModule } from "./module.js";
import { parseOptions } from "./options.js";
import { Session } from "./session.js";

/** @import { Options } from "./types.js" */

const WASM_URL = new URL("../dist/p2o.wasm", import.meta.url);

/** @param {string} address A path or a URL. */
function compileAddress(address) {
  if (/^(https?|data|blob):/.test(address)) return compileFetched(address);
  const location = address.startsWith("file:") ? new URL(address) : address;
  return new WebAssembly.Module(fs.readFileSync(location));
}

/**
 * @template T
 * @param {Options | undefined} options
 * @param {(session: Session, platform: NodePlatform) => T | Promise<T>} work
 */
export async function withSession(options, work) {
  const parsed = parseOptions(options);
  const module = await loadModule(parsed.controls.wasm ?? WASM_URL, compileAddress);
  const platform = new NodePlatform();
  return Session.run(module, platform, parsed, (session) => work(session, platform));
}
