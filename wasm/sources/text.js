// Reads dictionaries and configs as people save them.

import { say } from "../errors.js";

/**
 * @import { Phrase } from "../errors.js"
 * @import { InputFile } from "./files.js"
 * @typedef {(name: string, cause: Phrase) => Error} Unusable Makes the caller's own error.
 */

const MAX_FILE_SIZE = 16 << 20;

/** The parser spends 3 kB on each item of a list. The longest real one, for Chinese, takes 150 kB. */
const MAX_YAML_SIZE = 1 << 20;

/** A config is read for its dictionary and for its steps. @type {WeakMap<InputFile, any>} */
const parsed = new WeakMap();

/**
 * @param {InputFile} file
 * @param {Unusable} unusable
 */
export function decode(file, unusable) {
  if (file.size > MAX_FILE_SIZE) {
    throw unusable(file.path, say`it is larger than ${MAX_FILE_SIZE >> 20} MiB`);
  }
  const bytes = file.bytes();
  const mark = (bytes[0] << 8) | bytes[1];
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw unusable(file.path, say`it is not UTF-8 text; save it as UTF-8`);
  }
}

/** Items of a list, a line each, that are one letter, digit or symbol that means nothing to YAML. */
const CHARACTER_RUN = /^( *)- [^\p{ASCII}\p{C}\p{Z}]\n(?:\1- [^\p{ASCII}\p{C}\p{Z}]\n){15,4095}/gmu;
const RUN_MARK = "p2o-run-";

/**
 * A Chinese dictionary has 18,000 such items, on which the parser would spend half a second. It
 * gets a mark for each run instead. Gives undefined unless each mark comes out as an item of a list.
 * @param {string} text
 * @param {(source: string) => unknown} read
 */
function withCharacterRunsApart(text, read) {
  /** @type {Map<unknown, string[]>} */
  const runs = new Map();
  const shorter = text.replace(CHARACTER_RUN, (run, indent) => {
    const mark = RUN_MARK + runs.size;
    const lines = run.split("\n").slice(0, -1);
    runs.set(
      mark,
      lines.map((line) => line.slice(indent.length + 2)),
    );
    return `${indent}- ${mark}\n`;
  });
  if (runs.size === 0 || text.includes(RUN_MARK)) return undefined;
  const missing = new Set(runs.keys());
  /** @param {any} value @returns {unknown} */
  const restore = (value) => {
    if (typeof value !== "object" || value === null) return value;
    if (!Array.isArray(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, restore(item)]));
    }
    for (const item of value) missing.delete(item);
    return value.flatMap((item) => runs.get(item) ?? [restore(item)]);
  };
  try {
    const whole = restore(read(shorter));
    return missing.size === 0 ? whole : undefined;
  } catch {
    return undefined; // The text as it is gives the error its right line.
  }
}

/**
 * Every scalar comes as text: 0, no and ~ are characters of a dictionary, and names of classes.
 * @param {InputFile} file
 * @param {Unusable} unusable
 */
export async function parseYaml(file, unusable) {
  if (parsed.has(file)) return parsed.get(file);
  const text = decode(file, unusable).replace(/\r\n?/g, "\n");
  if (text.length > MAX_YAML_SIZE) {
    throw unusable(file.path, say`it is larger than ${MAX_YAML_SIZE >> 20} MiB`);
  }
  const { parse } = await import("../../dist/yaml.js");
  try {
    /** @param {string} source */
    const read = (source) =>
      parse(source, { schema: "failsafe", logLevel: "error", uniqueKeys: false });
    parsed.set(file, withCharacterRunsApart(text, read) ?? read(text));
  } catch (error) {
    const cause = String(/** @type {Error} */ (error).message).split(/:?\n/)[0];
    throw unusable(file.path, say`it is not valid YAML (${cause})`);
  }
  return parsed.get(file);
}
