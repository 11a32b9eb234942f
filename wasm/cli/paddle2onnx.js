// Paddle2ONNX's flags, so that a command from a tutorial works once the program's name is changed.

import paths from "node:path";
import { diagnostic, reasonOf } from "../errors.js";
import { usageError } from "./flags.js";
import { parseLiteral } from "./literal.js";

/** @import { Command } from "./command.js" */
/** @import { Flags } from "./flags.js" */

const DEFAULT_OPSET = "9";

/** What happens in place of each flag that has no counterpart. */
const INSTEAD = {
  optimize_tool: "the graph is simplified by p2o-wasm itself",
  deploy_backend:
    "the model has standard ONNX operators for every runtime; --dequantize and --no-nms adapt it",
  save_calibration_file:
    "no calibration file is written; the scales are in the QuantizeLinear and DequantizeLinear nodes",
  enable_onnx_checker: "the graph is always verified by p2o-wasm itself",
  enable_verbose: "--json gives the full report",
  enable_dev_version: "there is only one converter",
  enable_paddle_fallback: "an unknown operator needs --custom-op or --replace-op",
  enable_dist_prim_all: "operators are decomposed only where the opset needs it",
};

/**
 * @param {Flags} flags
 * @param {Command} command
 */
export function applyPaddle2onnxFlags(flags, command) {
  const options = /** @type {Record<string, unknown>} */ (command.options);
  /** @param {string} flag */
  const given = (flag) => {
    const value = flags.get(flag)?.[0];
    return value === "" || value === "None" ? undefined : value;
  };
  /**
   * @param {string} option
   * @param {Iterable<unknown>} pairs
   */
  const extend = (option, pairs) => {
    options[option] = [.../** @type {unknown[]} */ (options[option] ?? []), ...pairs];
  };

  addFiles(command, given("model_dir"), given("model_filename"), given("params_filename"));
  command.output ??= given("save_file");

  const opset = given("opset_version") ?? (flags.has("model_dir") ? DEFAULT_OPSET : undefined);
  const mayRaise = given("enable_auto_update_opset");
  if (mayRaise) options.raiseOpset = mayRaise === "true";
  if (opset && !options.opset) Object.assign(options, { opset, raiseOpset: mayRaise !== "false" });

  extend("inputShape", dictOf("input_shape_dict", given("input_shape_dict")));
  extend("customOp", dictOf("custom_ops", given("custom_ops")));
  const written = given("output_names");
  const names = literalOf("output_names", written?.replace(/^[^[{(]*$/, "[$&]"));
  if (names instanceof Map) extend("rename", names);
  else if (Array.isArray(names) && names.length > 0) command.outputNames = names.map(String);

  if (given("export_fp16_model") === "true") options.fp16 = true;
  const hasNoTool = flags.has("optimize_tool") && !given("optimize_tool");
  if (hasNoTool || given("enable_optimization") === "false") options.noOptimize = true;
  const dataFile = given("external_filename");
  if (dataFile) options.externalData = paths.basename(dataFile);

  for (const [flag, instead] of Object.entries(INSTEAD)) {
    if (!given(flag) || given(flag) === "onnxruntime") continue;
    const message = `--${flag} has no effect: ${instead}`;
    command.notices.push(diagnostic("notice", "flag-ignored", message));
  }
}

/**
 * @param {Command} command
 * @param {string} [folder]
 * @param {string} [program]
 * @param {string} [weights]
 */
function addFiles({ files }, folder, program, weights) {
  if (!(folder ?? program ?? weights)) return;
  if (files.length > 0) {
    throw usageError(`the model is named both by a flag and as ${files[0]}`, "Keep one of them.");
  }
  const inFolder = (/** @type {string} */ name) =>
    paths.isAbsolute(name) ? name : paths.join(folder ?? ".", name);
  files.push(inFolder(program ?? "."));
  if (weights) files.push(inFolder(weights));
}

/**
 * @param {string} flag
 * @param {string} [text]
 */
function literalOf(flag, text) {
  try {
    return text === undefined ? null : parseLiteral(text);
  } catch (error) {
    const advice = "Put the whole value in double quotes.";
    throw usageError(`cannot read --${flag} ${text}: ${reasonOf(error)}`, advice);
  }
}

/**
 * @param {string} flag
 * @param {string} [text]
 */
function dictOf(flag, text) {
  const value = literalOf(flag, text) ?? new Map();
  if (value instanceof Map) return value;
  throw usageError(`--${flag} takes a dict, as in "{'name': value}", not ${text}`);
}
