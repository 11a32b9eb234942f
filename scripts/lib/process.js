// Running other programs, and stopping with a message that a person can act on.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "p2o-wasm");
/** Where the user typed the command: npm moves to the package's folder before it runs a script. */
export const userFolder = process.env.INIT_CWD ?? process.cwd();

/** @typedef {import("node:child_process").SpawnSyncOptions} RunOptions */

/** Standard output is left to the command that the user asked for. @param {string} message */
export function say(message) {
  process.stderr.write(`${message}\n`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function stop(message, status = 1) {
  say(message);
  process.exit(status);
}

/** The full path of a program on PATH. @param {string} name */
export function which(name) {
  const endings = process.platform === "win32" ? [".exe", ".bat", ".cmd"] : [""];
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find((path) => existsSync(path));
}

/**
 * Runs a program in the checkout, on this terminal unless `options` says otherwise.
 * @param {string[]} command
 * @param {RunOptions} [options]
 */
export function attempt([program, ...args], options = {}) {
  const result = spawnSync(program, args, {
    cwd: root,
    stdio: "inherit",
    maxBuffer: Infinity,
    ...options,
    env: { ...process.env, ...options.env },
  });
  return {
    status: result.status ?? 1,
    output: `${result.stdout ?? ""}${result.stderr ?? ""}${result.error?.message ?? ""}`,
  };
}

/**
 * Like `attempt`, but a failure ends this script with the program's status.
 * @param {string[]} command
 * @param {RunOptions} [options]
 */
export function run(command, options) {
  const { status, output } = attempt(command, options);
  if (status === 0) return output;
  if (output) say(`${output.trimEnd()}\nThis command failed: ${command.join(" ")}`);
  return process.exit(status);
}

/**
 * Like `run`, but shows the program's output only if it fails.
 * @param {string[]} command
 * @param {RunOptions} [options]
 */
export function runQuietly(command, options) {
  return run(command, { ...options, stdio: ["ignore", "pipe", "pipe"] });
}
