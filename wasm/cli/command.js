// Turns a command line into a call of the library.

import { OPTION_FLAGS, PADDLE2ONNX_FLAGS, parseFlags, usageError } from "./flags.js";

/** @import { Diagnostic, Options } from "../types.js" */

/**
 * @typedef {object} Command
 * @property {"convert" | "inspect" | "list-ops" | "version" | "help"} action
 * @property {string[]} files The model, then its weights.
 * @property {string | undefined} output
 * @property {Options} options
 * @property {string[]} [outputNames] New names for the outputs, in their order.
 * @property {Diagnostic[]} notices
 * @property {boolean} quiet
 */

const ACTIONS = /** @type {const} */ (["help", "version", "list-ops", "inspect"]);

/** @param {string} flag */
function optionName(flag) {
  return flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
}

/**
 * @param {string[]} words
 * @returns {Promise<Command>}
 */
export async function parseCommand(words) {
  const { flags, files } = parseFlags(words);
  /** @type {Record<string, unknown>} */
  const options = {};
  for (const [flag, values] of flags) {
    const kind = OPTION_FLAGS[flag];
    if (kind)
      options[optionName(flag)] = kind === "repeated" ? values : kind === "switch" || values[0];
  }
  if (flags.has("outputs")) options.outputs = flags.get("outputs")?.join(",");
  if (flags.has("no-dictionary")) options.dictionary = false;

  /** @type {Command} */
  const command = {
    action: ACTIONS.find((action) => flags.has(action)) ?? "convert",
    files,
    output: flags.get("output")?.[0],
    options,
    notices: [],
    quiet: flags.has("quiet"),
  };
  if (command.action !== "convert" && command.action !== "inspect") return command;
  if ([...flags.keys()].some((flag) => flag in PADDLE2ONNX_FLAGS)) {
    (await import("./paddle2onnx.js")).applyPaddle2onnxFlags(flags, command);
  }
  checkFileNames(command);
  return command;
}

/** @param {Command} command */
function checkFileNames({ files, output, options }) {
  if (files.length === 0 && options.model) {
    const advice = "Give the model's file, folder or archive without a flag.";
    throw usageError("--model only chooses among the models of a folder or an archive", advice);
  }
  if (files.length === 0) {
    throw usageError("No model was given. Usage: p2o-wasm <program | folder | archive> [weights]");
  }
  if (files.length > 2) {
    const advice = "Give a program and its weights, or their folder. The output follows -o.";
    throw usageError(`there are too many file names: ${files.join(", ")}`, advice);
  }
  if (/\.onnx$/i.test(files[1] ?? "") && output === undefined) {
    throw usageError("the second file name is for the weights", `Write -o ${files[1]}.`);
  }
  if ([...files, output].includes("")) throw usageError("a file name is empty");
  if (output === "-") throw usageError("-o takes a file's name, and - is not standard output here");
}

/**
 * Rewords a complaint of the library about an option, for someone who typed a flag.
 * @param {string} message
 */
export function inTermsOfFlags(message) {
  return message.replace(/^\w+(?= takes| names| and)|(?<=^\w+ and )\w+/g, (name) => {
    const flag = Object.keys(OPTION_FLAGS).find((flag) => optionName(flag) === name);
    return flag ? `--${flag}` : name;
  });
}
