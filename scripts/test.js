import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { ensurePackages } from "./lib/packages.js";
import { attempt, root, say, stop } from "./lib/process.js";
import { buildNative, buildTypes, buildWasm, buildWeb } from "./lib/targets.js";
import { ensureTools, nativeTools, wasmTools } from "./lib/tools.js";

/** The programs that each kind of test needs. @type {Record<string, typeof wasmTools>} */
const toolsByKind = {
  unit: nativeTools,
  operators: wasmTools,
  api: wasmTools,
  cli: wasmTools,
  verify: wasmTools,
  browser: [...wasmTools, "chromium", "firefox", "webkit", "python"],
  runtimes: wasmTools,
  package: [...wasmTools, "git"],
  scripts: [],
  docs: [],
};
const allKinds = Object.keys(toolsByKind);

const usage = `Usage: npm test -- [kind...] [--debug] [--test-name-pattern=PATTERN]

The kinds, all by default: ${allKinds.join(", ")}
--debug tests the debug module. Options that start with --test go to Node's test runner.`;

const words = process.argv.slice(2);
const runnerOptions = words.filter((word) => word.startsWith("--test"));
const chosen = words.filter((word) => word !== "--debug" && !runnerOptions.includes(word));
if (!chosen.every((kind) => allKinds.includes(kind))) stop(usage, 2);
const kinds = chosen.length > 0 ? chosen : allKinds;
const jobs = availableParallelism();

async function runUnitTests() {
  const folder = await buildNative();
  return attempt(["ctest", "--output-on-failure", `-j${jobs}`], { cwd: folder }).status === 0;
}

/** @param {string} kind */
function runNodeTests(kind) {
  const folder = join("tests", kind);
  const names = existsSync(join(root, folder))
    ? readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    : [];
  const files = names.filter((name) => name.endsWith(".test.js")).map((name) => join(folder, name));
  if (files.length === 0) {
    say(`There are no tests in ${folder}`);
    return false;
  }
  const options = ["--test", "--test-reporter=spec", `--test-concurrency=${jobs}`];
  return attempt([process.execPath, ...options, ...runnerOptions, ...files.sort()]).status === 0;
}

const tools = kinds.flatMap((kind) => toolsByKind[kind]);
ensureTools(...tools);
if (tools.includes("emcc")) {
  ensurePackages();
  await buildWasm({ debug: words.includes("--debug") });
}
if (kinds.includes("api") || kinds.includes("browser")) await buildTypes();
if (kinds.includes("browser")) await buildWeb();

const failed = [];
for (const kind of kinds) {
  say(`\n== tests/${kind}`);
  if (!(kind === "unit" ? await runUnitTests() : runNodeTests(kind))) failed.push(kind);
}
if (failed.length > 0) stop(`\nFailed: ${failed.join(", ")}`);
say(`\nPassed: ${kinds.join(", ")}`);
