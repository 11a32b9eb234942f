// Starts a session in Node, for the library and the command.

import fs from "node:fs";
import { compileFetched, loadModule } from "../core/module.js";
import { parseOptions } from "../options/parse.js";
import { Session } from "../session.js";
import { NodePlatform } from "./disk.js";

/** @import { Options } from "../types.js" */

/** A bundler leaves the file behind, so the module comes as a script. */
const ownModule = async () => (await import("../../dist/p2o.js")).default;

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
  const module = await loadModule(parsed.controls.wasm ?? (await ownModule()), compileAddress);
  const platform = new NodePlatform();
  return Session.run(module, platform, parsed, (session) => work(session, platform));
}
