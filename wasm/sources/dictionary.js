// The OCR dictionary, which runtimes read from the metadata key `character`, an entry per line.

import { ConversionError, diagnostic, failure, say } from "../errors.js";
import { decode, parseYaml } from "./text.js";

/** @import { InputFile } from "./files.js" */
/** @import { Session } from "../session.js" */
/** @import { Diagnostic, Tensor } from "../types.js" */

/** Where Python's splitlines(), with which RapidOCR reads the dictionary, ends a line; and NUL. */
const LINE_ENDS = "\0\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029";
const LINE_END = new RegExp(`[${LINE_ENDS}]`);

export class Dictionary {
  /**
   * @param {string} name
   * @param {string[]} entries
   * @param {boolean} [isCtc] Other decoders add other numbers of classes.
   */
  constructor(name, entries, isCtc = true) {
    if (entries.every((entry) => entry === "")) throw unusable(name, say`it has no entries`);
    this.name = name;
    this.entries = entries;
    this.text = entries.join("\n");
    this.isCtc = isCtc;
  }

  /** An entry that a reader splits in two would shift every later character. */
  checked() {
    const index = this.entries.findIndex((entry) => LINE_END.test(entry));
    if (index < 0) return this;
    const end = LINE_END.exec(this.entries[index])?.[0] ?? "";
    const code = end.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    throw failure(
      "bad-dictionary",
      say`entry ${index + 1} of ${this.name} holds U+${code}, which OCR runtimes take for the end of a line`,
      say`Put another character in its place and give that file with --dictionary, or use --no-dictionary.`,
      "dictionary",
    );
  }

  /**
   * A recogniser has a class for each entry, one for the blank and usually one for the space.
   * With any other count, it would read the wrong characters.
   * @param {Session} session
   * @param {Tensor[]} outputs
   * @returns {Diagnostic | null}
   */
  misfit({ settings }, outputs = []) {
    const size = this.entries.length;
    const classCounts = outputs
      .filter(({ dtype, shape }) => dtype.includes("float") && shape?.length > 1)
      .flatMap(({ shape }) => shape.slice(-1))
      .filter((count) => typeof count === "number");
    const fits = classCounts.length === 0 || classCounts.some((n) => [1, 2].includes(n - size));
    if (fits || !this.isCtc || settings.outputs.length > 0) return null;
    const message = say`the dictionary ${this.name} has ${size} entries, but the model has ${Math.max(...classCounts)} classes`;
    const advice = say`There are usually two classes more than entries. Give the model's own dictionary, or use --allow dictionary-size.`;
    const said = settings.allow.includes("dictionary-size")
      ? diagnostic("warning", "dictionary-size", message, null, "dictionary")
      : diagnostic("error", "dictionary-size", message, advice, "dictionary");
    return { ...said, class: "inexact" };
  }
}

/**
 * The dictionary that the options name, or else the one in the model's inference.yml.
 * @param {Session} session
 * @param {InputFile} [configuration]
 * @returns {Promise<Dictionary | null>}
 */
export async function findDictionary(session, configuration) {
  return (await readDictionary(session, configuration))?.checked() ?? null;
}

/** @type {typeof findDictionary} */
async function readDictionary(session, configuration) {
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
    const { message } = error.diagnostics[0].facts;
    const advice = say`It was left out. To embed one, use --dictionary.`;
    session.diagnostics.push(
      diagnostic("warning", "dictionary-left-out", message, advice, "dictionary"),
    );
    return null;
  }
}

/**
 * @param {Session} session
 * @param {InputFile[]} files
 */
async function readGiven(session, files) {
  const [file] = files;
  if (files.length !== 1)
    throw failure("bad-dictionary", say`the dictionary is a folder, not a file`);
  const text = textOf(session, file);
  // Hugging Face has the same settings as config.json, and JSON is YAML too.
  if (/\.(ya?ml|json)$/i.test(file.name) || /^PostProcess:|"PostProcess"\s*:/m.test(text)) {
    const dictionary = await readConfiguration(file, text);
    if (!dictionary) throw unusable(file.path, say`it has no list at PostProcess.character_dict`);
    return dictionary;
  }
  const lines = text.split(/\r*\n|\r/);
  if (lines.at(-1) === "") lines.pop();
  const stray = lines.findIndex((line) => /^$|^[ \t]{2,}$|\S[ \t]+$/.test(line));
  if (stray >= 0) {
    const message = say`line ${stray + 1} of ${file.path} is blank or ends in a space, and is kept as it is`;
    const advice = say`Each line is a class. Remove the whitespace unless the model was trained with it.`;
    session.diagnostics.push(
      diagnostic("warning", "dictionary-spaces", message, advice, "dictionary"),
    );
  }
  return new Dictionary(file.path, lines);
}

/**
 * @param {InputFile} file
 * @param {string} text
 */
async function readConfiguration(file, text) {
  // A formula recogniser keeps its tokenizer, which is large and no list, under the same key.
  if (!/\bcharacter_dict["']?\s*:\s*(#.*\s+)?[-[&*!#]/.test(text)) return null;
  const section = (await parseYaml(file, unusable))?.PostProcess;
  const entries = section?.character_dict;
  if (!Array.isArray(entries)) return null;
  const odd = entries.findIndex((entry) => typeof entry !== "string");
  if (odd >= 0) throw unusable(file.path, say`entry ${odd + 1} is not text; it may need quotes`);
  return new Dictionary(file.path, entries, /CTC/.test(section.name ?? "CTC"));
}

/**
 * Refuses what a failed download leaves in a file's place.
 * @param {Session} session
 * @param {InputFile} file
 */
function textOf(session, file) {
  const kind = session.core.sniff(file);
  if (kind === "empty") throw unusable(file.path, say`it is empty`);
  if (kind === "git-lfs-pointer") throw unusable(file.path, say`it is a Git LFS pointer`);
  const text = decode(file, unusable);
  // The core takes any tag for a web page, but a table model's dictionary is a list of tags.
  if (/^\s*<!doctype html/i.test(text)) throw unusable(file.path, say`it is a web page`);
  return text;
}

/**
 * @param {string} name
 * @param {import("../errors.js").Phrase} cause
 */
function unusable(name, cause) {
  return failure(
    "bad-dictionary",
    say`cannot take a dictionary from ${name}: ${cause}`,
    null,
    "dictionary",
  );
}
