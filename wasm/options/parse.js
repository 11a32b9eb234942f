// Checks a caller's options against the schema, and reduces them to plain data.

import { failure, invalidOption, say, show } from "../errors.js";
import { isRecord } from "../sources/items.js";
import { KINDS } from "./kinds.js";
import { OPTIONS, SCHEMA } from "./schema.js";

/**
 * @import { Options } from "../types.js"
 * @import { OptionName } from "./schema.js"
 */

/**
 * @typedef {{ -readonly [Name in OptionName]:
 *   ReturnType<(typeof KINDS)[(typeof SCHEMA)[Name]["kind"]]["parse"]> }} Settings
 * @typedef {Pick<Options, "signal" | "onProgress" | "wasm" | "runtime">} Controls
 */

/**
 * @param {Options | null} [options]
 * @returns {{ settings: Settings, controls: Controls }}
 */
export function parseOptions(options) {
  if (options != null && !isRecord(options)) {
    throw failure("invalid-option", say`the options are ${show(options)}, and not an object`);
  }
  const { signal, onProgress, wasm, runtime, optimize, ...rest } = options ?? {};
  const values = /** @type {Record<string, unknown>} */ (rest);
  const unknown = Object.keys(values).find((name) => !Object.hasOwn(SCHEMA, name));
  if (unknown !== undefined) {
    const known = [
      ...Object.keys(SCHEMA),
      "optimize",
      "signal",
      "onProgress",
      "wasm",
      "runtime",
    ].join(", ");
    throw failure("invalid-option", say`unknown option ${show(unknown)}`, say`Use ${known}.`);
  }
  for (const [name, value, wanted, fits] of /** @type {const} */ ([
    ["signal", signal, say`an AbortSignal`, typeof signal?.throwIfAborted === "function"],
    ["onProgress", onProgress, say`a function`, typeof onProgress === "function"],
    ["runtime", runtime, say`ONNX Runtime`, Boolean(runtime?.InferenceSession)],
    ["optimize", optimize, say`true or false`, typeof optimize === "boolean"],
  ])) {
    if (value == null || fits) continue;
    throw invalidOption(name, say`{option} takes ${wanted}, not ${show(value)}`);
  }

  const parsed = OPTIONS.map((option) => {
    const { parse, absent } = KINDS[option.kind];
    return [option.name, values[option.name] == null ? absent : parse(values[option.name], option)];
  });
  const settings = /** @type {Settings} */ (Object.fromEntries(parsed));
  if (optimize && settings.noOptimize) {
    throw invalidOption("optimize", say`{option} and --no-optimize cannot be used together`);
  }
  settings.noOptimize ||= optimize === false;
  settings.verify ||= Boolean(settings.sample || settings.python || settings.verifyShape.length);
  if (settings.dictionary && settings.metadata.some(([key]) => key === "character")) {
    throw invalidOption("metadata", say`{option} has the key "character", which --dictionary sets`);
  }
  return { settings, controls: { signal, onProgress, wasm, runtime } };
}

/**
 * The config that the options name; false for none, and null for the one beside the model.
 * @param {Settings} settings
 */
export function configOption({ preprocess, config }) {
  const isFile = preprocess && !SCHEMA.preprocess.choices.some((word) => word === preprocess);
  return isFile ? preprocess : config;
}

/**
 * The words of a command line that mean the same as `options`, not yet quoted for a shell.
 * A file stands as its path: for a list of files, the first one's.
 * @param {Options} options
 * @returns {string[]}
 * @throws {import("../errors.js").ConversionError} If an option has a value that it cannot take.
 */
export function toFlags(options) {
  const { settings } = parseOptions(options);
  const fileName = [settings.externalData, settings.linkWeights].find((v) => typeof v === "string");
  settings.dataFileName = fileName ?? settings.dataFileName;
  /** @type {(value: any) => string} */
  const written = (value) =>
    Array.isArray(value)
      ? value.map(written).join("=").replace(/^=/, "")
      : value.files
        ? written(value.files[0])
        : String(value.path ?? value);

  return OPTIONS.flatMap(({ name, flag, kind, negated }) => {
    const value = settings[name];
    if (value === false && negated) return [flag.replace("--", "--no-")];
    if (!value || KINDS[kind].flag === "switch") return value ? [flag] : [];
    if (kind === "dictionary" && Array.isArray(value)) return [flag, "dictionary.txt"];
    const words = (Array.isArray(value) ? value : [value]).map(written);
    return words.flatMap((word) => (word.startsWith("-") ? [`${flag}=${word}`] : [flag, word]));
  });
}
