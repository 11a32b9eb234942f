// Making the files in dist.
import fs from "node:fs";
import { join } from "node:path";
import { ensurePackages } from "./packages.js";
import { root } from "./process.js";

/**
 * Renames a file into dist, so that a conversion running now never loads half of it.
 * @param {string} name
 * @param {string | Uint8Array} content
 */
export function publish(name, content, mode = 0o666) {
  const path = join(root, "dist", name);
  fs.mkdirSync(join(root, "dist"), { recursive: true });
  fs.writeFileSync(`${path}.${process.pid}`, content, { mode });
  fs.renameSync(`${path}.${process.pid}`, path);
}

/** @param {import("esbuild").BuildOptions} options */
export async function bundle(options) {
  ensurePackages();
  const { build } = await import("esbuild");
  return build({ absWorkingDir: root, bundle: true, minify: true, ...options });
}
