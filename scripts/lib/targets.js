// What can be built. Each target installs what it needs, and rebuilds only what changed.
import fs from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative } from "node:path";
import { ensurePackages, packageCommand } from "./packages.js";
import { attempt, cache, root, run, runQuietly, say, stop, which } from "./process.js";
import { ensureSources } from "./sources.js";
import { ensureTools, nativeTools, wasmTools } from "./tools.js";

/** @typedef {{ debug?: boolean }} BuildOptions */

/** Progress lines, and the command lines that are echoed after a failure. */
const BUILD_CHATTER = /^\[[\d/ %]+\]|^ninja: no work| -o \S+ .* -l| -o \S+\.o -c /;

/**
 * Configures build/<name>, unless it was last configured the same way.
 * @param {string} name
 * @param {string[]} cmake
 */
async function configure(name, cmake) {
  await ensureSources();
  const folder = join(root, "build", name);
  const command = [
    ...cmake,
    ...["-S", root, "-B", folder, "-G", which("ninja") ? "Ninja" : "Unix Makefiles"],
    `-DP2O_CACHE=${cache}`,
    `-DP2O_WERROR=${process.env.P2O_WERROR ? "ON" : "OFF"}`,
    `-DCMAKE_C_COMPILER_LAUNCHER=${which("ccache") ?? ""}`,
  ];
  const stamp = join(folder, "configured-with.txt");
  const settings = [...command, which("emcc")].join("\n");
  if (!fs.existsSync(stamp) || fs.readFileSync(stamp, "utf8") !== settings) {
    say(`Configuring build/${name}`);
    fs.rmSync(folder, { recursive: true, force: true });
    runQuietly(command);
    fs.writeFileSync(stamp, settings);
  }
  return folder;
}

/** @param {string} folder @param {string} [target] */
export function compile(folder, target = "all") {
  const jobs = String(availableParallelism());
  say(`Compiling ${relative(root, folder)}`);
  const command = ["cmake", "--build", folder, "--target", target, "--parallel", jobs];
  const { status, output } = attempt(command, {
    stdio: ["ignore", "pipe", "pipe"],
    env: { CCACHE_BASEDIR: root, CCACHE_NOHASHDIR: "1" },
  });
  const messages = output.split("\n").filter((line) => line && !BUILD_CHATTER.test(line));
  if (messages.length > 0) say(messages.join("\n"));
  if (status !== 0) stop(`This command failed: ${command.join(" ")}`, status);
}

/** @param {"native" | "fuzz"} name */
export function configureNative(name) {
  ensureTools(...nativeTools);
  const option = name === "fuzz" ? "-DP2O_FUZZ=ON" : "-DP2O_TESTS=ON";
  return configure(name, ["cmake", "-DCMAKE_C_COMPILER=clang", option]);
}

/**
 * The linker must allow undefined symbols for the sake of the host's functions, so a missing
 * definition becomes an import from "env", where only Emscripten's own belong.
 * @param {BufferSource} module
 */
function rejectUndefinedSymbols(module) {
  const names = WebAssembly.Module.imports(new WebAssembly.Module(module))
    .filter(
      (entry) => entry.module === "env" && !/^_*(emscripten_|[gs]etTempRet0)/.test(entry.name),
    )
    .map((entry) => entry.name);
  if (names.length > 0) stop(`Declared but never defined: ${names.join(", ")}`);
}

/** dist/p2o.wasm, and the command that runs it. @param {BuildOptions} [options] */
export async function buildWasm(options) {
  await buildModule(options);
  await buildCommand();
}

/** dist/p2o.wasm alone, which needs no npm package. @param {BuildOptions} [options] */
export async function buildModule({ debug = false } = {}) {
  ensureTools(...wasmTools);
  const type = `-DCMAKE_BUILD_TYPE=${debug ? "Debug" : "MinSizeRel"}`;
  const folder = await configure(debug ? "wasm-debug" : "wasm", ["emcmake", "cmake", type]);
  compile(folder);

  const module = fs.readFileSync(join(folder, "p2o.wasm"));
  rejectUndefinedSymbols(module);

  // Renamed into place, so that a conversion running now never loads half a module.
  const staged = join(folder, `p2o.${process.pid}.wasm`);
  fs.writeFileSync(staged, module);
  fs.mkdirSync(join(root, "dist"), { recursive: true });
  fs.renameSync(staged, join(root, "dist", "p2o.wasm"));
}

/** @param {import("esbuild").BuildOptions} options */
async function bundle(options) {
  ensurePackages();
  const { build } = await import("esbuild");
  await build({ absWorkingDir: root, bundle: true, minify: true, ...options });
}

/** dist/cli.cjs. One CommonJS file starts in a third of the time that its ES modules take. */
function buildCommand() {
  return bundle({
    entryPoints: ["wasm/cli.js"],
    outfile: "dist/cli.cjs",
    platform: "node",
    format: "cjs",
    external: ["yaml"],
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "moduleUrl" },
    banner: { js: '"use strict";const moduleUrl=require("node:url").pathToFileURL(__filename);' },
  });
}

/** dist/yaml.js: the parser in one file, for browsers, which cannot import a package by name. */
export async function buildYaml() {
  const contents = 'export { parse } from "yaml";\n';
  await bundle({ stdin: { contents, resolveDir: root }, outfile: "dist/yaml.js", format: "esm" });
  fs.writeFileSync(join(root, "dist", "yaml.d.ts"), contents);
}

/** dist/types, from the library's JSDoc. */
export async function buildTypes() {
  await buildYaml();
  fs.rmSync(join(root, "dist", "types"), { recursive: true, force: true });
  runQuietly([...packageCommand("typescript", "tsc"), "--project", "tsconfig.types.json"]);
}

/** @param {string} action */
export function vite(action) {
  return [...packageCommand("vite"), action, "--config", join("web", "vite.config.js")];
}

/** dist/web. It bundles dist/p2o.wasm, so build that first. */
export async function buildWeb() {
  await buildYaml();
  run(vite("build"));
}

/** build/native: the C library, its examples and the unit tests, under the sanitizers. */
export async function buildNative() {
  const folder = await configureNative("native");
  compile(folder);
  return folder;
}

/** build/fuzz: the libFuzzer programs. */
export async function buildFuzzers() {
  compile(await configureNative("fuzz"));
}
