// The files that the visitor has brought, and how a new batch joins them.

import { listModels } from "../wasm/browser.js";

/**
 * @typedef {{ path: string, data: Blob }} Entry
 * @import { State } from "./converter.js"
 */

/** @param {Iterable<File>} files */
export function pickedFiles(files) {
  return Array.from(files, (data) => ({ path: data.webkitRelativePath || data.name, data }));
}

/**
 * Call it within the drop event, after which the browser empties `transfer`.
 * @param {DataTransfer} transfer
 * @returns {Promise<Entry[]>}
 */
export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? filesUnder(entry) : pickedFiles(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Entry[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    const data = await new Promise((resolve) => file.file(resolve, () => resolve(null)));
    // A stray file that cannot be opened must not spoil the folder. If it is needed, it is missed.
    return data ? [{ path: entry.fullPath.slice(1), data }] : [];
  }
  if (entry.name === ".git") return [];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A folder is listed in batches. */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat(2);
    found.push(await Promise.all(batch.map(filesUnder)));
  }
}

/** @returns {Promise<Entry[]>} */
export function exampleFiles() {
  const addresses = {
    "shapes.json": new URL("../examples/model/shapes.json", import.meta.url),
    "shapes.pdiparams": new URL("../examples/model/shapes.pdiparams", import.meta.url),
  };
  return Promise.all(
    Object.entries(addresses).map(async ([path, address]) => {
      const response = await fetch(address);
      if (!response.ok) throw new Error(`${path}: the server answered ${response.status}`);
      return { path, data: await response.blob() };
    }),
  );
}

/**
 * The name of the file or folder that was brought.
 * @param {Entry} entry
 */
export function rootOf({ path }) {
  return path.split("/")[0];
}

/**
 * The held files that still count when more arrive. A batch completes a model that lacks a part,
 * and otherwise starts a new one: the weights of one model must never meet another's program.
 * @param {State} state
 * @param {Entry[]} incoming
 * @returns {Promise<Entry[]>}
 */
export async function filesToKeep(state, incoming) {
  const { entries, result, options } = state;
  if (entries.length === 0) return [];
  const replaced = new Set([...incoming.map(({ path }) => path), refusedFile(state)]);
  const kept = entries.filter(({ path }) => !replaced.has(path));
  if (incoming.every(({ path }) => /\.(ya?ml|info)$/i.test(path))) return kept;

  const modelsOf = (/** @type {Entry[]} */ files) => listModels(files).catch(() => null);
  const [held, offered] = [await modelsOf(entries), await modelsOf(incoming)];
  if (!held || !offered) return [];
  if (offered.length > 0) {
    const isBare = offered.every(({ name, weights }) => !weights && !name.includes("/"));
    const programRefused = state.diagnostics.some(({ code }) => code === "damaged-program");
    return isBare && (held.length === 0 || programRefused) ? kept : [];
  }
  const isComplete = result ? !options.linkWeights || held[0].weights : !lacksPart(state, held);
  return isComplete ? [] : kept;
}

const WEIGHTS_FAULTS = ["missing-weights", "not-weights", "damaged-weights", "weights-mismatch"];

/**
 * @param {State} state
 * @param {import("../wasm/browser.js").ModelEntry[]} held
 */
function lacksPart({ diagnostics }, held) {
  return (
    held.every(({ weights }) => !weights) ||
    diagnostics.some(({ code }) => WEIGHTS_FAULTS.includes(code))
  );
}

/**
 * The file that the last conversion found fault with.
 * @param {State} state
 */
function refusedFile({ report, diagnostics }) {
  const code = diagnostics.find(({ severity }) => severity === "error")?.code ?? "";
  if (code === "not-a-program" || code === "damaged-program") return report?.files.program;
  const weights = report?.files.weights ?? "";
  // One file of many, each holding a weight, is not at fault for being the first to arrive.
  const isWhole = code === "not-weights" || /params/i.test(weights);
  return WEIGHTS_FAULTS.includes(code) && isWhole ? weights : undefined;
}
