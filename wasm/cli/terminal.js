// All that the command prints passes through here, so no text from a model can steer the terminal.

import fs from "node:fs";
import { reasonOf } from "../errors.js";
import { isSameFile, statOrNull } from "../platform/disk.js";

/** @import { Progress } from "../types.js" */

const STDOUT = 1;
const STDERR = 2;

/** Control characters, line separators, and the marks that reverse the direction of text. */
const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

const BAR_WIDTH = 24;
const REDRAW_INTERVAL_MS = 100;

/** @param {string} text */
function escapeUnsafe(text) {
  return text.replace(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * Node's streams take milliseconds to load, so they serve only a terminal, or a pipe that is full.
 * @param {number} descriptor
 */
function writerFor(descriptor) {
  /** @type {NodeJS.WriteStream | null} */
  let stream = null;
  const openStream = () =>
    (descriptor === STDOUT ? process.stdout : process.stderr).on("error", fail);
  const fail = (/** @type {NodeJS.ErrnoException} */ error) => {
    // A reader such as `head` may leave early. Any other loss of output is a failure.
    if (error.code === "EPIPE" || descriptor !== STDOUT) return;
    process.exitCode = 1;
    tell([`error: cannot write standard output: ${reasonOf(error)} [write-failed]`]);
  };
  return (/** @type {string} */ text) => {
    let bytes = Buffer.from(text);
    try {
      if (!stream && fs.fstatSync(descriptor).isCharacterDevice()) stream = openStream();
      while (!stream && bytes.length > 0) bytes = bytes.subarray(fs.writeSync(descriptor, bytes));
      stream?.write(bytes);
    } catch (caught) {
      const error = /** @type {NodeJS.ErrnoException} */ (caught);
      if (error.code !== "EAGAIN") return fail(error);
      stream = openStream();
      stream.write(bytes);
    }
  };
}

const writeOut = writerFor(STDOUT);
const writeError = writerFor(STDERR);
let barIsShown = false;

/** @param {string[]} lines */
function joined(lines) {
  return lines.map((line) => `${escapeUnsafe(line)}\n`).join("");
}

function clearBar() {
  if (barIsShown) writeError(`\r${" ".repeat(BAR_WIDTH + 20)}\r`);
  barIsShown = false;
}

/**
 * Prints a result, on standard output.
 * @param {string[]} lines
 */
export function print(lines) {
  clearBar();
  writeOut(joined(lines));
}

/** @param {string} path */
export function isStandardOutput(path) {
  const stats = path === "/dev/null" ? null : statOrNull(path);
  return stats !== null && isSameFile(stats, fs.fstatSync(STDOUT, { bigint: true }));
}

/** @param {unknown} value */
export function printJson(value) {
  print(JSON.stringify(value, null, 2).split("\n"));
}

/**
 * Prints messages, on standard error.
 * @param {string[]} lines
 */
export function tell(lines) {
  clearBar();
  if (lines.length > 0) writeError(joined(lines));
}

/**
 * @returns {((progress: Progress) => void) | undefined} Undefined if there is no terminal.
 */
export function progressBar() {
  if (!fs.fstatSync(STDERR).isCharacterDevice() || !process.stderr.isTTY) return undefined;
  let lastDrawn = 0;
  return ({ stage, fraction }) => {
    if (Date.now() - lastDrawn < REDRAW_INTERVAL_MS) return;
    lastDrawn = Date.now();
    const bar = "#".repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, ".");
    writeError(`\r${stage.padEnd(10)} [${bar}] ${String(Math.round(fraction * 100)).padStart(3)}%`);
    barIsShown = true;
  };
}
