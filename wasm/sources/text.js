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
    parsed.set(file, parse(text, { schema: "failsafe", logLevel: "error", uniqueKeys: false }));
  } catch (error) {
    const cause = String(/** @type {Error} */ (error).message).split(/:?\n/)[0];
    throw unusable(file.path, say`it is not valid YAML (${cause})`);
  }
  return parsed.get(file);
}
