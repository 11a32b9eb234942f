// The OCR dictionary, which runtimes read from the metadata key `character`, an entry per line.

import { ConversionError, diagnostic, failure } from "../errors.js";

/** @import { InputFile } from "./files.js" */
/** @import { Session } from "../session.js" */
/** @import { Diagnostic, Tensor } from "../types.js" */

const MAX_FILE_SIZE = 16 << 20;

/** Noncharacters, which Unicode sets aside for a program's own use. */
const RUN_MARK = "\ufdd0\ufdd1";

export class Dictionary {
  /**
   * @param {string} name
   * @param {string[]} entries
   */
  constructor(name, entries) {
    if (entries.every((entry) => entry === "")) throw unusable(name, "it has no entries");
    const broken = entries.findIndex((entry) => /[\n\r\0]/.test(entry));
    if (broken >= 0) throw unusable(name, `entry ${broken + 1} holds a line break or a NUL`);
    this.name = name;
    this.size = entries.length;
    this.text = entries.join("\n");
  }

  /**
   * A recogniser has a class for each entry, one for the blank and usually one for the space.
   * @param {Tensor[]} outputs
   * @returns {Diagnostic[]}
   */
  check(outputs = []) {
    const classCounts = outputs
      .filter(({ dtype, shape }) => dtype.includes("float") && shape?.length > 1)
      .flatMap(({ shape }) => shape.slice(-1))
      .filter((size) => typeof size === "number");
    const fits = (/** @type {number} */ count) => [1, 2].includes(count - this.size);
    if (classCounts.length === 0 || classCounts.some(fits)) return [];
    const classes = Math.max(...classCounts);
    return [
      diagnostic(
        "warning",
        "dictionary-size",
        `the dictionary ${this.name} has ${this.size} entries, but the model has ${classes} classes`,
        "There are usually two classes more than entries. Give the model's own dictionary.",
      ),
    ];
  }
}

/**
 * The dictionary that the options name, or else the one in the model's inference.yml.
 * @param {Session} session
 * @param {InputFile} [configuration]
 */
export async function findDictionary(session, configuration) {
  const { dictionary, metadata } = session.settings;
  if (Array.isArray(dictionary)) return new Dictionary("dictionary", dictionary);
  if (dictionary) return readGiven(session, await session.platform.open(dictionary));
  if (!configuration || metadata.some(([key]) => key === "character")) return null;
  try {
    configuration.kind = "configuration";
    return await readConfiguration(configuration, textOf(session, configuration));
  } catch (error) {
    // Nobody asked for this dictionary, so the model converts without it.
    if (!(error instanceof ConversionError)) throw error;
    const { message } = error.diagnostics[0];
    const advice = "It was left out. To embed one, use --dictionary (the `dictionary` option).";
    session.diagnostics.push(diagnostic("warning", "bad-dictionary", message, advice));
    return null;
  }
}

/**
 * @param {Session} session
 * @param {InputFile[]} files
 */
async function readGiven(session, files) {
  const [file] = files;
  if (files.length !== 1) throw failure("bad-dictionary", "the dictionary is a folder, not a file");
  const text = textOf(session, file);
  // Hugging Face has the same settings as config.json, and JSON is YAML too.
  if (/\.(ya?ml|json)$/i.test(file.name) || /^PostProcess:|"PostProcess"\s*:/m.test(text)) {
    const dictionary = await readConfiguration(file, text);
    if (!dictionary) throw unusable(file.path, "it has no list at PostProcess.character_dict");
    return dictionary;
  }
  const lines = text.split(/\r*\n|\r/);
  if (lines.at(-1) === "") lines.pop();
  const stray = lines.findIndex((line) => /^$|^[ \t]{2,}$|\S[ \t]+$/.test(line));
  if (stray >= 0) {
    const message = `line ${stray + 1} of ${file.path} is blank or ends in a space, and is kept as it is`;
    const advice =
      "Each line is a class. Remove the whitespace unless the model was trained with it.";
    session.diagnostics.push(diagnostic("warning", "dictionary-spaces", message, advice));
  }
  return new Dictionary(file.path, lines);
}

/**
 * @param {InputFile} file
 * @param {string} text
 */
async function readConfiguration(file, text) {
  if (!/\bcharacter_dict["']?\s*:/.test(text)) return null;
  const { parse } = await import("../../dist/yaml.js");
  let entries;
  try {
    // Under the failsafe schema 0, no and ~ are text, as a dictionary means them.
    const settings = /** @type {const} */ ({
      schema: "failsafe",
      logLevel: "error",
      uniqueKeys: false,
    });
    entries = parse(foldRuns(text.replace(/\r\n?/g, "\n")), settings)?.PostProcess?.character_dict;
  } catch (error) {
    const cause = String(/** @type {Error} */ (error).message).split(/:?\n/)[0];
    throw unusable(file.path, `it is not valid YAML (${cause})`);
  }
  // A formula recogniser keeps its tokenizer under the same key.
  if (!Array.isArray(entries)) return null;
  entries = entries.flatMap(unfoldRun);
  const odd = entries.findIndex((entry) => typeof entry !== "string");
  if (odd >= 0) throw unusable(file.path, `entry ${odd + 1} is not text; it may need quotes`);
  return new Dictionary(file.path, entries);
}

/**
 * The parser spends 3 kB on each item of a list, and a Chinese dictionary has 18,000. Items that
 * are one character beyond ASCII hold no syntax, so a run of them passes through it as one item.
 * The last of a run stays apart, since the next line may continue it.
 * @param {string} text
 */
function foldRuns(text) {
  return text.replace(
    /^( *- )(?:[^\p{ASCII}\p{C}\p{Z}]\n\1){1,1000}/gmu,
    (run, dash) => `${dash}${RUN_MARK}${run.replace(/[ \n-]/g, "")}\n${dash}`,
  );
}

/** @param {string} entry Not yet checked to be one. */
function unfoldRun(entry) {
  const isRun = typeof entry === "string" && entry.startsWith(RUN_MARK);
  return isRun ? [...entry.slice(RUN_MARK.length)] : [entry];
}

/**
 * Refuses what a failed download leaves in a file's place.
 * @param {Session} session
 * @param {InputFile} file
 */
function textOf(session, file) {
  const kind = session.core.sniff(file);
  if (kind === "empty") throw unusable(file.path, "it is empty");
  if (kind === "git-lfs-pointer") throw unusable(file.path, "it is a Git LFS pointer");
  const text = decode(file);
  // The core takes any tag for a web page, but a table model's dictionary is a list of tags.
  if (/^\s*<!doctype html/i.test(text)) throw unusable(file.path, "it is a web page");
  return text;
}

/** @param {InputFile} file */
function decode(file) {
  if (file.size > MAX_FILE_SIZE) {
    throw unusable(file.path, `it is larger than ${MAX_FILE_SIZE >> 20} MiB`);
  }
  const bytes = file.bytes();
  const mark = (bytes[0] << 8) | bytes[1];
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw unusable(file.path, "it is not UTF-8 text; save it as UTF-8");
  }
}

/**
 * @param {string} name
 * @param {string} cause
 */
function unusable(name, cause) {
  return failure("bad-dictionary", `cannot take a dictionary from ${name}: ${cause}`);
}
