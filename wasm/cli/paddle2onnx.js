// Translates Paddle2ONNX's flags into ours, so that a command from a tutorial works once the
// program's name is changed. Nothing else knows of them.

import fs from "node:fs";
import paths from "node:path";
import { notice, reasonOf, say } from "../errors.js";
import { LOOKS_LIKE_FLAG, parseCommand, usageError } from "./command.js";
import { FLAGS } from "./flags.js";

/**
 * @import { Diagnostic, Inspection } from "../types.js"
 * @import { Command } from "./command.js"
 */

const DEFAULT_OPSET = "9";

/** What happens in place of each flag that has no counterpart. */
const INSTEAD = {
  optimize_tool: say`the graph is simplified by p2o-wasm itself`,
  deploy_backend: say`the model has standard ONNX operators; --target fits it to a runtime`,
  save_calibration_file: say`no calibration file is written; the scales are in the QuantizeLinear and DequantizeLinear nodes`,
  enable_onnx_checker: say`the graph is always verified by p2o-wasm itself`,
  enable_verbose: say`--json gives the full report`,
  enable_dev_version: say`there is only one converter`,
  enable_paddle_fallback: say`an unknown operator needs --custom-op or --replace-op`,
  enable_dist_prim_all: say`operators are decomposed only where the opset needs it`,
};

const SHORT = new Map([
  ["-m", "model_dir"],
  ["-mf", "model_filename"],
  ["-pf", "params_filename"],
  ["-s", "save_file"],
  ["-ov", "opset_version"],
  ["-isd", "input_shape_dict"],
  ["-on", "output_names"],
  ["-d", "deploy_backend"],
]);

export const PADDLE2ONNX_FLAGS = [
  ...SHORT.values(),
  ...Object.keys(INSTEAD).filter((flag) => flag !== "deploy_backend"),
  ...["enable_auto_update_opset", "enable_optimization", "export_fp16_model"],
  ...["external_filename", "custom_ops"],
];

/**
 * Python's argparse takes any prefix that only one flag has.
 * @param {string} written
 * @param {boolean} isTheirLine Otherwise, it is more likely a slip in one of our flags.
 */
function theirName(written, isTheirLine) {
  const isOurs = (/** @type {string} */ word) => FLAGS.some(({ flag }) => flag === word);
  const isSlip = !written.includes("_") || isOurs(written.replaceAll("_", "-"));
  if (isOurs(written) || (isSlip && !isTheirLine)) return SHORT.get(written);
  const matches = PADDLE2ONNX_FLAGS.filter((flag) => `--${flag}`.startsWith(written));
  return matches.length === 1 ? matches[0] : SHORT.get(written);
}

/**
 * Parts a command line into their flags, with "" for None, and the other words.
 * @param {string[]} words
 */
function takeTheirFlags(words) {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const isTheirLine = words.some((word) => theirName(word.split("=")[0], false));
  /** @type {Record<string, string>} */
  const given = {};
  const others = [];
  for (let index = 0; index < words.length; index++) {
    const [written, attached] = words[index].split(/=(.*)/s);
    const name = index < end && theirName(written, isTheirLine);
    if (!name) {
      others.push(words[index]);
      continue;
    }
    const value =
      attached ?? (LOOKS_LIKE_FLAG.test(words[index + 1] ?? "--") ? null : words[++index]);
    const isTruth = /^(enable|export)_/.test(name);
    if (!isTruth && value === null) throw usageError(say`${written} needs a value`);
    if (isTruth && !/^(true|false|1|0)$/i.test(value ?? "true")) {
      throw usageError(say`${written} takes True or False, not "${value}"`);
    }
    given[name] = isTruth
      ? `${!/^(false|0)$/i.test(value ?? "")}`
      : `${value}`.replace(/^None$/, "");
  }
  return { given, others };
}

/**
 * A Python dict or list is YAML, but for its tuples and the space after a colon. So is one from
 * which a Windows shell has taken the quotes.
 * @param {string} flag
 * @param {string} text
 * @returns {Promise<unknown>}
 */
async function literalOf(flag, text) {
  const respelled = text
    .replace(/^\s*'([[{(].*[\]})])'\s*$/s, "$1")
    .replace(
      /'[^']*'|"(?:[^"\\]|\\.)*"|[():]/g,
      (s) => ({ "(": "[", ")": "]", ":": ": " })[s] ?? s,
    );
  const { parse } = await import("../../dist/yaml.js");
  try {
    return parse(respelled, { schema: "failsafe", mapAsMap: true, logLevel: "error" });
  } catch (error) {
    const message = say`cannot read --${flag} ${text}: ${reasonOf(error).split(/ at line|\n/)[0]}`;
    throw usageError(message, say`Put the whole value in double quotes.`);
  }
}

/**
 * @param {Record<string, string>} given
 * @returns {Promise<string[]>} The same, in our words.
 */
async function ourWords(given) {
  const { model_dir: folder, model_filename: program, params_filename: weights } = given;
  const inFolder = (name = "") => (paths.isAbsolute(name) ? name : paths.join(folder || ".", name));
  const opset = given.opset_version || ("model_dir" in given && DEFAULT_OPSET);
  const mayRaise = given.enable_auto_update_opset ?? String(Boolean(opset));
  const words = [
    (folder || program || weights) && inFolder(program),
    weights && inFolder(weights),
    given.save_file && `--output=${given.save_file}`,
    opset && `--opset=${opset}`,
    mayRaise === "true" && "--raise-opset",
    given.export_fp16_model === "true" && "--fp16",
    (given.optimize_tool === "" || given.enable_optimization === "false") && "--no-optimize",
    given.external_filename && `--data-file-name=${paths.basename(given.external_filename)}`,
  ];
  for (const [theirs, ours] of [
    ["input_shape_dict", "--input-shape"],
    ["custom_ops", "--custom-op"],
  ]) {
    const dict = given[theirs] ? await literalOf(theirs, given[theirs]) : new Map();
    if (!(dict instanceof Map)) {
      throw usageError(
        say`--${theirs} takes a dict, as in "{'name': value}", not ${given[theirs]}`,
      );
    }
    for (const [name, value] of dict) words.push(`${ours}=${name}=${value}`);
  }
  return words.filter((word) => typeof word === "string" && word !== "").map(String);
}

/**
 * @param {string[]} words A command line, in their flags, ours or both.
 * @param {(command: Command) => Promise<Inspection>} inspect
 * @returns {Promise<Command & { notices: Diagnostic[] }>}
 */
export async function translateCommand(words, inspect) {
  const { given, others } = takeTheirFlags(words);
  // Our own --opset is kept exactly, whatever their default is.
  if (others.some((word) => /^--opset(=|$)/.test(word))) given.enable_auto_update_opset ??= "false";
  const command = parseCommand([...(await ourWords(given)), ...others]);
  const { files, options } = command;
  if ((given.model_dir || given.model_filename) && !given.params_filename && files.length > 1) {
    const message = say`the model is named both by a flag and as ${files[1]}`;
    throw usageError(message, say`Keep one of them.`);
  }

  // Scripts name a weights file for every model, but Paddle saves none where there are no weights.
  if (given.params_filename && !fs.existsSync(files[1]) && fs.existsSync(files[0])) {
    if ((await inspect({ ...command, files: [files[0]] })).weights.count === 0) files.pop();
  }

  const written = given.output_names?.replace(/^[^[{(]*$/, "[$&]") ?? "[]";
  let renames = written === "[]" ? [] : await literalOf("output_names", written);
  if (Array.isArray(renames) && renames.length > 0) {
    const list = renames;
    const names = (await inspect(command)).outputs.map(({ name }) => name);
    if (names.length !== list.length) {
      const message = say`--output_names has ${list.length} names for the outputs ${names.join(", ")}`;
      throw usageError(message, say`Give a name for each. To cut the graph, use --outputs.`);
    }
    renames = new Map(names.map((name, index) => [name, list[index]]));
  }
  const ours = /** @type {string[]} */ (options.rename ?? []);
  if (renames instanceof Map) options.rename = [...ours, ...renames];

  const notices = Object.entries(INSTEAD)
    .filter(([flag]) => given[flag] && given[flag] !== "onnxruntime")
    .map(([flag, instead]) => notice("flag-ignored", say`--${flag} has no effect: ${instead}`));
  return { ...command, notices };
}
