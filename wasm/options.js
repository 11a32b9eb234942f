// Checks what a caller passed, and reduces it to plain data that a worker can receive.

import { failure } from "./errors.js";
import { asBytes, cleanPath } from "./files.js";

/** @import { Options } from "./types.js" */

/**
 * @typedef {string | URL | { path: string, data: Blob | Uint8Array }} Item A path, or a file.
 * @typedef {{ files: Item[], weights: Item[] | null }} Items
 * @typedef {{ [Name in keyof typeof PARSERS]: ReturnType<(typeof PARSERS)[Name]> }} Settings
 * @typedef {Pick<Options, "signal" | "onProgress" | "wasm">} Controls
 */

const MIN_OPSET = 7;
const MAX_OPSET = 23;

/** Each takes an option's value, undefined if it is absent, and its name. */
const PARSERS = {
  opset: (/** @type {unknown} */ value, /** @type {string} */ name) =>
    integer(value, name, MIN_OPSET, MAX_OPSET),
  raiseOpset: flag,
  inputShape: pairsOf(shape),
  outputs: names,
  rename: pairsOf(text),
  noNms: flag,
  fp16: flag,
  dequantize: flag,
  noOptimize: flag,
  externalData: flagOrFileName,
  externalDataThreshold: (/** @type {unknown} */ value, /** @type {string} */ name) =>
    integer(value, name, 1, Number.MAX_SAFE_INTEGER),
  linkWeights: flagOrFileName,
  metadata: pairsOf(metadataValue),
  dictionary,
  customOp: pairsOf(text),
  replaceOp: pairsOf(parseSource),
  model: (/** @type {unknown} */ value, /** @type {string} */ name) =>
    value === undefined ? null : text(value, name),
};

/**
 * @param {Options | null} [options]
 * @returns {{ settings: Settings, controls: Controls }}
 */
export function parseOptions(options) {
  if (options != null && !isRecord(options)) throw invalid("options", "an object", options);
  const { signal, onProgress, wasm, optimize, ...rest } = options ?? {};
  const values = /** @type {Record<string, unknown>} */ (rest);
  for (const name of Object.keys(values)) {
    if (!Object.hasOwn(PARSERS, name)) throw unknownOption(name);
  }
  if (signal != null && typeof signal.throwIfAborted !== "function") {
    throw invalid("signal", "an AbortSignal", signal);
  }
  if (onProgress != null && typeof onProgress !== "function") {
    throw invalid("onProgress", "a function", onProgress);
  }

  const parsed = Object.entries(PARSERS).map(([name, parse]) => [
    name,
    parse(values[name] ?? undefined, name),
  ]);
  const settings = /** @type {Settings} */ (Object.fromEntries(parsed));
  if (optimize != null && !flag(optimize, "optimize")) settings.noOptimize = true;
  if (optimize && settings.noOptimize) throw conflict("optimize", "noOptimize");
  if (settings.linkWeights && settings.externalData) throw conflict("linkWeights", "externalData");
  if (settings.dictionary && settings.metadata.some(([key]) => key === "character")) {
    throw conflict("dictionary", 'the metadata key "character"');
  }
  return { settings, controls: { signal, onProgress, wasm } };
}

/**
 * @param {unknown} source
 * @returns {Items}
 */
export function parseSource(source) {
  if (!isRecord(source) || !("model" in source)) {
    return { files: items(source, "file"), weights: null };
  }
  const stray = Object.keys(source).find((key) => key !== "model" && key !== "weights");
  if (stray) {
    throw failure("invalid-source", `a source has "model" and "weights", but no "${stray}"`);
  }
  const weights = source.weights == null ? null : items(source.weights, "weights");
  return { files: items(source.model, "model"), weights };
}

/**
 * @param {unknown} value
 * @param {string} fallbackName For data that has no name.
 */
function items(value, fallbackName) {
  const isList =
    value instanceof Object && !isData(value) && (Symbol.iterator in value || "length" in value);
  if (!isList) return [item(value, fallbackName)];
  const list = Array.from(/** @type {ArrayLike<unknown>} */ (value));
  return list.map((element, index) => item(element, `${fallbackName}-${index + 1}`));
}

/**
 * @param {unknown} value
 * @param {string} fallbackName
 * @returns {Item}
 */
function item(value, fallbackName) {
  if (typeof value === "string" || value instanceof URL) return value;
  const named = isRecord(value) && typeof value.path === "string" && isData(value.data);
  const data = named ? value.data : value;
  if (!isData(data)) {
    throw failure(
      "invalid-source",
      `expected a file, but got ${show(value)}`,
      "Pass a Blob, a File, bytes, a list of them, { model, weights } or, in Node, a path.",
    );
  }
  const { webkitRelativePath, name } = /** @type {Partial<File>} */ (data);
  const path = cleanPath(named ? String(value.path) : webkitRelativePath || name || "");
  return { path: path || fallbackName, data: "arrayBuffer" in data ? data : asBytes(data) };
}

/** @param {unknown} value */
function tagOf(value) {
  // Unlike instanceof, this knows values from another frame.
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/**
 * @param {unknown} value
 * @returns {value is Blob | ArrayBuffer | ArrayBufferView}
 */
function isData(value) {
  return ArrayBuffer.isView(value) || /^(Blob|File|(Shared)?ArrayBuffer)$/.test(tagOf(value));
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
function isRecord(value) {
  return tagOf(value) === "Object";
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function flag(value, name) {
  if (value === undefined || typeof value === "boolean") return value ?? false;
  throw invalid(name, "true or false", value);
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {number} min
 * @param {number} max
 * @returns {number} 0 if it is absent, which the core takes as the default.
 */
function integer(value, name, min, max) {
  if (value === undefined) return 0;
  const number = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  if (typeof number === "number" && Number.isInteger(number) && number >= min && number <= max) {
    return number;
  }
  throw invalid(name, `a whole number from ${min} to ${max}`, value);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function text(value, name) {
  if (typeof value === "string" && value !== "" && !value.includes("\0")) return value;
  throw invalid(name, "a name", value);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function metadataValue(value, name) {
  const isPlain = ["string", "number", "boolean"].includes(typeof value);
  if (isPlain && !String(value).includes("\0")) return String(value);
  throw invalid(name, "text without NUL characters", value);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function names(value, name) {
  const list = typeof value === "string" ? value.split(",").map((part) => part.trim()) : value;
  if (list === undefined) return [];
  if (!Array.isArray(list)) throw invalid(name, "a list of names", value);
  return list.map((element) => text(element, name));
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function flagOrFileName(value, name) {
  if (typeof value !== "string") return flag(value, name);
  if (value !== "" && value === cleanPath(value) && !value.includes(":")) return value;
  throw invalid(name, "a file name within the model's folder", value);
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {string} The form that the core takes: "1,3,-1,width".
 */
function shape(value, name) {
  const wrong = () => invalid(name, "sizes, -1 or names, as in x=1,3,-1,width", value);
  const written = typeof value === "string" && value.trim().replace(/^\[(.*)\]$/, "$1");
  const dimensions = written === false ? value : written === "" ? [] : written.split(/[,，]/);
  if (!Array.isArray(dimensions)) throw wrong();
  return Array.from(dimensions, (dimension) => {
    const word = String(dimension ?? -1).trim();
    if (word === "None" || word === "?") return "-1";
    const isName = typeof dimension === "string" && /^[\p{L}_][\p{L}\p{N}_.-]*$/u.test(word);
    if (isName || /^(-1|\d{1,15})$/.test(word)) return word;
    throw wrong();
  }).join(",");
}

/**
 * @template T
 * @param {(value: unknown, name: string) => T} parseValue
 * @returns {(value: unknown, name: string) => [string, T][]}
 */
function pairsOf(parseValue) {
  return (value, name) => {
    const seen = new Set();
    return entriesOf(value, name).map(([key, element]) => {
      if (seen.has(key)) throw failure("invalid-option", `${name} names ${show(key)} twice`);
      seen.add(key);
      return [text(key, name), parseValue(element, name)];
    });
  };
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {unknown[][]}
 */
function entriesOf(value, name) {
  if (value === undefined) return [];
  if (isRecord(value)) return Object.entries(value);
  return (Array.isArray(value) || value instanceof Map ? [...value] : [value]).map((pair) => {
    if (Array.isArray(pair) && pair.length === 2) return pair;
    const equals = typeof pair === "string" ? pair.indexOf("=") : -1;
    if (equals < 1) throw invalid(name, "name=value", pair);
    return [pair.slice(0, equals), pair.slice(equals + 1)];
  });
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {Item | string[] | false | null}
 */
function dictionary(value, name) {
  if (value === undefined || value === false) return value ?? null;
  if (Array.isArray(value) && value.every((entry) => typeof entry === "string")) return value;
  if (typeof value === "string" && value.includes("\n")) {
    return item(new TextEncoder().encode(value), name);
  }
  try {
    if (value !== "") return item(value, name);
  } catch {
    // The advice for a source does not fit a dictionary.
  }
  throw invalid(name, "a file, its text, a list of entries or false", value);
}

/** @param {unknown} value */
function show(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.slice(0, 8).map(String).join(", ")}]`;
  const isObject = value !== null && ["object", "function"].includes(typeof value);
  return isObject ? `a value of type ${tagOf(value)}` : String(value);
}

/**
 * @param {string} name
 * @param {string} wanted
 * @param {unknown} value
 */
function invalid(name, wanted, value) {
  return failure("invalid-option", `${name} takes ${wanted}, not ${show(value)}`);
}

/**
 * @param {string} first
 * @param {string} second
 */
function conflict(first, second) {
  return failure("invalid-option", `${first} and ${second} cannot be used together`);
}

/** @param {string} name */
function unknownOption(name) {
  const known = [...Object.keys(PARSERS), "optimize", "signal", "onProgress", "wasm"];
  return failure("invalid-option", `unknown option ${show(name)}`, `Use ${known.join(", ")}.`);
}
