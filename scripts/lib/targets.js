// What can be built. Each target installs what it needs, and rebuilds only what changed.
import fs from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative } from "node:path";
import { buildCommand } from "./command.js";
import { bundle, publish } from "./dist.js";
import { writeOptionTable } from "./options.js";
import { packageCommand } from "./packages.js";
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

/** dist/p2o.wasm, and the scripts beside it. @param {BuildOptions} [options] */
export async function buildWasm(options) {
  await buildModule(options);
  await buildLibraries();
  await buildCommand();
}

/** @param {BuildOptions} [options] */
async function buildModule({ debug = false } = {}) {
  ensureTools(...wasmTools);
  const type = `-DCMAKE_BUILD_TYPE=${debug ? "Debug" : "MinSizeRel"}`;
  const folder = await configure(debug ? "wasm-debug" : "wasm", ["emcmake", "cmake", type]);
  writeOptionTable();
  compile(folder);

  const module = fs.readFileSync(join(folder, "p2o.wasm"));
  rejectUndefinedSymbols(module);

  publish("p2o.wasm", module);
  publish("p2o.js", `export default Buffer.from("${module.toString("base64")}", "base64");\n`);
  const script = fs.readFileSync(join(root, "wasm", "verify", "ask_paddle.py"), "utf8");
  publish("ask-paddle.js", `export default ${JSON.stringify(script)};\n`);
}

const ZIP_CORE = "./node_modules/@zip.js/zip.js/lib/core";

/** What the library takes from npm packages, which a browser cannot import by name. */
const LIBRARIES = {
  yaml: { names: "parse", from: "yaml" },
  inflate: { names: "Inflate", from: "pako" },
  zip: {
    names: "Reader, ZipReader",
    from: "@zip.js/zip.js",
    // Its entry points bring the writer too. Its own inflater serves Deflate64.
    source: `
      import { setDefaultConfiguration } from "${ZIP_CORE}/configuration.js";
      import { DecompressionStreamZlib } from "${ZIP_CORE}/streams/zlib-js/zlib-streams.min.js";
      setDefaultConfiguration({ DecompressionStreamFallback: DecompressionStreamZlib });
      export { Reader } from "${ZIP_CORE}/io.js";
      export { ZipReader } from "${ZIP_CORE}/zip-reader.js";`,
  },
};

/** A file in dist for each of them, and the types of the scripts there. */
export async function buildLibraries() {
  for (const [name, library] of Object.entries(LIBRARIES)) {
    const types = `export { ${library.names} } from "${library.from}";\n`;
    const contents = "source" in library ? library.source : types;
    const outfile = `dist/${name}.js`;
    await bundle({ stdin: { contents, resolveDir: root }, outfile, format: "esm" });
    publish(`${name}.d.ts`, types);
  }
  publish("ask-paddle.d.ts", "declare const script: string;\nexport default script;\n");
  publish("p2o.d.ts", "declare const bytes: Uint8Array<ArrayBuffer>;\nexport default bytes;\n");
}

/** dist/types, from the library's JSDoc. */
export async function buildTypes() {
  await buildLibraries();
  fs.rmSync(join(root, "dist", "types"), { recursive: true, force: true });
  runQuietly([...packageCommand("typescript", "tsc"), "--project", "tsconfig.types.json"]);
}

/** @param {string} action */
export function vite(action) {
  return [...packageCommand("vite"), action, "--config", join("web", "vite.config.js")];
}

/** dist/web. It bundles dist/p2o.wasm, so build that first. */
export async function buildWeb() {
  await buildLibraries();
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
