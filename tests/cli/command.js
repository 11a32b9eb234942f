/** Runs the command as a user would. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../api/support.js";

// The tests read the English messages.
process.env.LC_ALL = "C.UTF-8";

const { bin } = JSON.parse(readFileSync(join(root, "package.json")));
/** P2O_NODE names another Node to run it in. */
export const command = [process.env.P2O_NODE ?? process.execPath, join(root, bin["p2o-wasm"])];

export function p2o(cwd, ...words) {
  return spawnSync(command[0], [command[1], ...words], {
    cwd,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
}

/** Runs a shell script in which `p2o-wasm` is the command. */
export function shell(cwd, script) {
  const prelude = 'node=$1 cli=$2; p2o-wasm() { "$node" "$cli" "$@"; }';
  return spawnSync("bash", ["-ec", `${prelude}\n${script}`, "bash", ...command], {
    cwd,
    encoding: "utf8",
  });
}

export function assertExit(result, status, pattern = /(?:)/) {
  assert.equal(result.status, status, result.stderr);
  assert.match(result.stderr, pattern);
  assert.doesNotMatch(result.stderr, /\n\s+at |internal-error/);
  return result;
}

/** Converts, and gives the report. */
export function reportOf(cwd, ...words) {
  return JSON.parse(assertExit(p2o(cwd, ...words, "--json"), 0).stdout);
}
