// Turns a command line into a call of the library.

import fs from "node:fs";
import { parseArgs } from "node:util";
import { failure, say } from "../errors.js";
import { FLAGS } from "./flags.js";

/**
 * @import { Phrase } from "../errors.js"
 * @import { Options } from "../types.js"
 */

/**
 * @typedef {object} Command
 * @property {"convert" | (typeof ACTIONS)[number]} action
 * @property {string[]} files The model, then its weights.
 * @property {string | undefined} output
 * @property {Options} options
 * @property {boolean} quiet
 */

const ACTIONS = /** @type {const} */ ([
  "help",
  "version",
  "list-ops",
  "list-targets",
  "all",
  "inspect",
]);

/** A negative number is a value. */
export const LOOKS_LIKE_FLAG = /^-(-|[a-z])/i;

/**
 * @param {Phrase} message
 * @param {Phrase} [advice]
 */
export function usageError(message, advice = say`See p2o-wasm --help.`) {
  return failure("invalid-option", message, advice);
}

/**
 * @param {string[]} words
 * @returns {Command}
 */
export function parseCommand(words) {
  const config = FLAGS.map(({ flag, takes, short }) => [
    flag.slice(2),
    { type: takes === "switch" ? "boolean" : "string", ...(short && { short }) },
  ]);
  const args = withWholeShapes(words);
  // Not strict, because its own complaints speak to programmers, and in one language.
  const parsed = parseArgs({
    args,
    options: Object.fromEntries(config),
    strict: false,
    tokens: true,
  });

  /** @type {Record<string, any>} */
  const options = {};
  for (const token of parsed.tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue, index } = token;
    const { takes, option } = FLAGS.find(({ flag }) => flag === `--${name}`) ?? unknown(rawName);
    if (takes === "switch" && (inlineValue || /^(true|false)$/i.test(args[index + 1] ?? ""))) {
      throw usageError(say`${rawName} takes no value`, say`Write it alone, or leave it out.`);
    }
    if (takes !== "switch" && !inlineValue && LOOKS_LIKE_FLAG.test(value ?? "--")) {
      throw usageError(say`${rawName} needs a value`);
    }
    if (!option) continue;
    const isOn = !name.startsWith("no-") || option.startsWith("no");
    options[option] = takes === "repeated" ? [...(options[option] ?? []), value] : (value ?? isOn);
  }

  /** @type {Command} */
  const command = {
    action: ACTIONS.find((action) => parsed.values[action]) ?? "convert",
    files: parsed.positionals,
    output: /** @type {string | undefined} */ (parsed.values.output),
    options,
    quiet: Boolean(parsed.values.quiet),
  };
  if (command.action === "convert" || command.action === "inspect") checkFileNames(command);
  if (command.action === "all" && (!command.output || !command.files[0] || parsed.values.inspect)) {
    throw usageError(say`--all takes folders or archives, and -o with a folder for the results`);
  }
  return command;
}

/**
 * Joins what the shell has split, as in --input-shape x=[1, 3, 640, 640] without quotes.
 * @param {string[]} words
 */
function withWholeShapes(words) {
  /** @type {string[]} */
  const joined = [];
  for (const word of words) {
    const last = joined.at(-1) ?? "";
    const continues =
      /[,，=＝:：]$|[[(][^\])]*$/.test(last) || /^[=＝]|^[-\d?,，x×\])]+$/.test(word);
    if (LOOKS_LIKE_FLAG.test(word) || !/^--input-shape(=|$)/.test(last)) joined.push(word);
    else if (last === "--input-shape") joined.splice(-1, 1, `${last}=${word}`);
    else if (continues && !fs.existsSync(word)) joined.splice(-1, 1, `${last} ${word}`);
    else joined.push(word);
  }
  return joined;
}

/**
 * @param {string} written
 * @returns {never}
 */
function unknown(written) {
  const letters = (/** @type {string} */ name) => name.toLowerCase().replace(/[-_]/g, "");
  const typed = letters(written);
  const flags = typed.length > 2 ? FLAGS.map(({ flag }) => flag) : [];
  const near =
    flags.find((flag) => letters(flag) === typed) ??
    flags.find((flag) => letters(flag).startsWith(typed.slice(0, -1)));
  throw usageError(say`unknown option ${written}`, near ? say`Did you mean ${near}?` : undefined);
}

/** @param {Command} command */
function checkFileNames({ files, output, options }) {
  if (files.length === 0 && options.model) {
    const advice = say`Give the model's file, folder or archive without a flag.`;
    throw usageError(say`--model only chooses among the models of a folder or an archive`, advice);
  }
  if (files.length === 0) {
    throw usageError(
      say`No model was given. Usage: p2o-wasm <program | folder | archive> [weights]`,
    );
  }
  if (files.length > 2) {
    const advice = say`Give a program and its weights, or their folder. The output follows -o.`;
    throw usageError(say`there are too many file names: ${files.join(", ")}`, advice);
  }
  if (/\.onnx$/i.test(files[1] ?? "") && output === undefined) {
    throw usageError(say`the second file name is for the weights`, say`Write -o ${files[1]}.`);
  }
  if ([...files, output].includes("")) throw usageError(say`a file name is empty`);
  if (output === "-") {
    throw usageError(say`-o takes a file's name, and - is not standard output here`);
  }
}
