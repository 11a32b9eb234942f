import { buildManual } from "./lib/options.js";
import { stop } from "./lib/process.js";
import { buildFuzzers, buildNative, buildTypes, buildWasm, buildWeb } from "./lib/targets.js";

const usage = `Usage: npm run build -- [target...] [--debug]

  wasm     dist/p2o.wasm and the scripts beside it; with --debug it links faster and keeps function names
  types    dist/types
  manual   the tables of options in docs/
  web      dist/web
  native   build/native: the C library, examples and unit tests, under ASan and UBSan
  fuzz     build/fuzz: the libFuzzer programs

The default is wasm, types and web. Set P2O_WERROR=1 to make C warnings errors.`;

const words = process.argv.slice(2);
const names = words.filter((word) => word !== "--debug");

/** @type {Record<string, () => unknown>} */
const targets = {
  wasm: () => buildWasm({ debug: words.includes("--debug") }),
  types: buildTypes,
  manual: buildManual,
  web: buildWeb,
  native: buildNative,
  fuzz: buildFuzzers,
};

if (!names.every((name) => Object.hasOwn(targets, name))) stop(usage, 2);
for (const name of names.length > 0 ? names : ["wasm", "types", "web"]) await targets[name]();
