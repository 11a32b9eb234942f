// Splits a command line into flags and file names. Node's parseArgs cannot do it: Paddle2ONNX has
// short flags of two letters, and switches that may be followed by True or False.

import { failure } from "../errors.js";

/**
 * @typedef {"switch" | "value" | "repeated" | "truth"} FlagKind
 * @typedef {Map<string, string[]>} Flags The values of each flag that was given, by its long name.
 */

/** @type {Record<string, FlagKind>} Those that are options of the library, in kebab-case. */
export const OPTION_FLAGS = {
  opset: "value",
  "raise-opset": "switch",
  "input-shape": "repeated",
  outputs: "repeated",
  rename: "repeated",
  "no-nms": "switch",
  fp16: "switch",
  dequantize: "switch",
  "no-optimize": "switch",
  "external-data": "switch",
  "external-data-threshold": "value",
  "link-weights": "switch",
  metadata: "repeated",
  dictionary: "value",
  "custom-op": "repeated",
  "replace-op": "repeated",
  model: "value",
};

/** @type {Record<string, FlagKind>} */
export const PADDLE2ONNX_FLAGS = {
  model_dir: "value",
  model_filename: "value",
  params_filename: "value",
  save_file: "value",
  opset_version: "value",
  enable_auto_update_opset: "truth",
  input_shape_dict: "value",
  output_names: "value",
  export_fp16_model: "truth",
  external_filename: "value",
  custom_ops: "value",
  enable_optimization: "truth",
  optimize_tool: "value",
  deploy_backend: "value",
  save_calibration_file: "value",
  enable_onnx_checker: "truth",
  enable_verbose: "truth",
  enable_dev_version: "truth",
  enable_paddle_fallback: "truth",
  enable_dist_prim_all: "truth",
};

/** @type {Map<string, FlagKind>} */
export const FLAGS = new Map(
  Object.entries({
    ...OPTION_FLAGS,
    output: "value",
    "no-dictionary": "switch",
    inspect: "switch",
    "list-ops": "switch",
    json: "switch",
    quiet: "switch",
    version: "switch",
    help: "switch",
    ...PADDLE2ONNX_FLAGS,
  }),
);

const SHORT_FLAGS = new Map([
  ["-o", "output"],
  ["-q", "quiet"],
  ["-h", "help"],
  ["-v", "version"],
  ["-m", "model_dir"],
  ["-mf", "model_filename"],
  ["-pf", "params_filename"],
  ["-s", "save_file"],
  ["-ov", "opset_version"],
  ["-isd", "input_shape_dict"],
  ["-on", "output_names"],
  ["-d", "deploy_backend"],
]);

/**
 * @param {string} message
 * @param {string} [advice]
 */
export function usageError(message, advice = "See p2o-wasm --help.") {
  return failure("invalid-option", message, advice);
}

/**
 * @param {string[]} words
 * @returns {{ flags: Flags, files: string[] }}
 */
export function parseFlags(words) {
  /** @type {Flags} */
  const flags = new Map();
  const files = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") {
      files.push(...rest.splice(0));
    } else if (!word.startsWith("-")) {
      files.push(word);
    } else {
      const [written, attached] = word.split(/=(.*)/s);
      const name = longName(written);
      const kind = FLAGS.get(name);
      if (!kind) throw unknownFlag(written);
      const value = takeValue(written, kind, attached, rest);
      // As in most commands, the last value of a flag that cannot be repeated wins.
      flags.set(name, kind === "repeated" ? [...(flags.get(name) ?? []), value] : [value]);
    }
  }
  return { flags, files };
}

/** @param {string} written */
function longName(written) {
  return written.startsWith("--") ? written.slice(2) : (SHORT_FLAGS.get(written) ?? "");
}

/**
 * @param {string} written
 * @param {FlagKind} kind
 * @param {string | undefined} attached What followed an equals sign.
 * @param {string[]} rest The words that follow.
 */
function takeValue(written, kind, attached, rest) {
  if (kind === "switch") {
    const hasValue = attached !== undefined || /^(true|false)$/i.test(rest[0] ?? "");
    if (hasValue) throw usageError(`${written} takes no value`, "Write it alone, or leave it out.");
    return "true";
  }
  const hasNext = rest.length > 0 && !/^-(-|[a-z])/i.test(rest[0]);
  const value = attached ?? (hasNext ? rest.shift() : undefined);
  if (kind !== "truth") {
    if (value === undefined) throw usageError(`${written} needs a value`);
    return value;
  }
  if (/^(true|1)$/i.test(value ?? "true")) return "true";
  if (/^(false|0)$/i.test(value ?? "")) return "false";
  throw usageError(`${written} takes True or False, not "${value}"`);
}

/** @param {string} written */
function unknownFlag(written) {
  const letters = (/** @type {string} */ name) => name.toLowerCase().replace(/[-_]/g, "");
  const typed = letters(written);
  const names = typed.length > 2 ? [...FLAGS.keys()] : [];
  const near =
    names.find((name) => letters(name) === typed) ??
    names.find((name) => letters(name).startsWith(typed.slice(0, -1)));
  return usageError(`unknown option ${written}`, near && `Did you mean --${near}?`);
}
