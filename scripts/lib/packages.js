// The npm packages that the checkout needs, found the way Node finds them.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { root, run, say, stop } from "./process.js";

/** @param {string} folder */
function readManifest(folder) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/** Not `require.resolve`, since a package need not export its manifest. @param {string} name */
function packageFolder(name) {
  return createRequire(import.meta.url)
    .resolve.paths(name)
    ?.map((folder) => join(folder, name))
    .find((folder) => existsSync(join(folder, "package.json")));
}

export function ensurePackages() {
  const { devDependencies } = readManifest(root);
  if (Object.keys(devDependencies).every(packageFolder)) return;
  say("Installing npm packages");
  const npm = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ["npm"];
  // No package needs its install script, and ours would start this build again.
  run([...npm, "ci", "--ignore-scripts", "--include=dev", "--dry-run=false"], {
    stdio: ["ignore", process.stderr, "inherit"],
  });
}

/**
 * The command that runs a package's program.
 * @param {string} name
 * @param {string} [program]
 */
export function packageCommand(name, program = name) {
  ensurePackages();
  const folder = packageFolder(name) ?? stop(`${name} is not installed. Run: npm ci`);
  const { bin } = readManifest(folder);
  return [process.execPath, join(folder, typeof bin === "string" ? bin : bin[program])];
}
