// What a caller may give as a file, reduced to plain data that a worker can receive.

import { failure, say, show, tagOf } from "../errors.js";
import { asBytes, cleanPath } from "./files.js";

/**
 * @import { InputFile } from "./files.js"
 * @import { Pair } from "./find.js"
 *
 * @typedef {string | URL | { path: string, data: Blob | Uint8Array }} Item A path, or a file.
 * @typedef {{ pairs: Pair[], files: InputFile[], weightFiles?: InputFile[], name?: string }} Found
 * @typedef {{ files: Item[], weights: Item[] | null, found?: Found }} Items `found` once searched.
 */

/**
 * @param {unknown} source
 * @returns {Items}
 */
export function parseSource(source) {
  if (!isRecord(source) || !("model" in source)) {
    return { files: itemsOf(source, "file"), weights: null };
  }
  const stray = Object.keys(source).find((key) => key !== "model" && key !== "weights");
  if (stray) {
    throw failure("invalid-source", say`a source has "model" and "weights", but no "${stray}"`);
  }
  const weights = source.weights == null ? null : itemsOf(source.weights, "weights");
  return { files: itemsOf(source.model, "model"), weights };
}

/**
 * @param {unknown} value
 * @param {string} fallbackName For data that has no name.
 */
function itemsOf(value, fallbackName) {
  const isList =
    typeof value === "object" &&
    value !== null &&
    !isData(value) &&
    (Symbol.iterator in value || "length" in value);
  return Array.from(isList ? /** @type {ArrayLike<unknown>} */ (value) : [value], (one, index) => {
    const item = itemOf(one, isList ? `${fallbackName}-${index + 1}` : fallbackName);
    if (item !== undefined) return item;
    throw failure(
      "invalid-source",
      say`expected a file, but got ${show(one)}`,
      say`Pass a Blob, a File, bytes, a list of them, { model, weights } or, in Node, a path.`,
    );
  });
}

/**
 * @param {unknown} value
 * @param {string} fallbackName
 * @returns {Item | undefined} Undefined if it is no file.
 */
export function itemOf(value, fallbackName) {
  if (typeof value === "string" || value instanceof URL) return value;
  const named = isRecord(value) && typeof value.path === "string" && isData(value.data);
  const data = named ? value.data : value;
  if (!isData(data)) return undefined;
  const { webkitRelativePath, name } = /** @type {Partial<File>} */ (data);
  const path = cleanPath(named ? String(value.path) : webkitRelativePath || name || "");
  return { path: path || fallbackName, data: "arrayBuffer" in data ? data : asBytes(data) };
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
export function isRecord(value) {
  return tagOf(value) === "Object";
}
