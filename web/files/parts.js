// What the visitor has brought: each file or folder is a part, and is told apart on its own.

import { listModels } from "../../wasm/browser.js";

/**
 * @import { Entry } from "./take.js"
 *
 * @typedef {object} Part
 * @property {string} name
 * @property {Entry[]} entries
 * @property {number} batch Counts the visitor's actions.
 * @property {Model | null} shown The model that was on the screen when it came.
 * @property {Kind} [kind] Unset until it has been looked into.
 * @property {Model[]} models
 * @property {string[]} unopened Archives in a folder that hold no model that can be read.
 *
 * @typedef {"models" | "weights" | "one-weight" | "maybe-weights" | "config" | "document" | "other"}
 *   Kind
 *
 * @typedef {object} Model
 * @property {Part} part
 * @property {Entry[]} entries What the library needs to find it.
 * @property {string} name
 * @property {string | null} weights
 * @property {string} wantedWeights
 * @property {boolean} hasSiblings Whether `entries` hold other models too.
 * @property {boolean} needsWeights
 * @property {boolean} hasConfig
 * @property {boolean} isDamaged
 * @property {Set<Part>} refused The weights that did not fit it.
 */

const ARCHIVE = /(?<!\.pdiparams)\.(tar|zip|tgz|gz)$/i;
const DOCUMENT = /\.(md|txt|info|log|py|pdf|png|jpe?g|bmp|webp|gif|npz)$|^\.|^(readme|license)/i;
const CONFIG = /\.ya?ml$/i;

/** @param {Part} part */
export function isFolder({ name, entries }) {
  return entries[0].path !== name;
}

/**
 * Whether it is a program that was given as a file of its own.
 * @param {Model} model
 */
export function isLoose({ name, part }) {
  return name === part.name;
}

/**
 * @param {Entry[]} entries
 * @param {Pick<Part, "batch" | "shown">} arrival
 * @returns {Part[]}
 */
export function partsOf(entries, arrival) {
  const roots = Map.groupBy(entries, ({ path }) => path.split("/")[0]);
  return [...roots].map(([name, entries]) => ({
    name,
    entries,
    ...arrival,
    models: [],
    unopened: [],
  }));
}

/**
 * Equal for files that are given again unchanged.
 * @param {Part[]} parts
 */
export function fingerprint(parts) {
  const entries = parts.flatMap((part) => part.entries);
  const marks = entries.map(({ path, size, data }) => [path, size, Object(data).lastModified]);
  return marks.sort().join();
}

/**
 * Settles a part's kind, and the models in it.
 * @param {Part} part
 * @param {AbortSignal} signal
 */
export async function identify(part, signal) {
  const evident = isFolder(part) ? null : await evidentKind(part.entries[0]);
  if (evident) return void Object.assign(part, { kind: evident });

  // The library leaves alone an archive that lies beside a program, so each is listed on its own.
  const archives = isFolder(part) ? part.entries.filter(({ path }) => ARCHIVE.test(path)) : [];
  const unpacked = part.entries.filter((entry) => !archives.includes(entry));
  const models = unpacked.length > 0 ? await modelsIn(part, unpacked, signal) : [];
  const unopened = [];
  for (const archive of archives) {
    const packed = await modelsIn(part, [archive], signal);
    if (packed.length === 0) unopened.push(archive.path);
    models.push(...packed);
  }
  signal.throwIfAborted();
  const mayBeWeights = isFolder(part) || ARCHIVE.test(part.name) || /params/i.test(part.name);
  const kind = models.length > 0 ? "models" : mayBeWeights ? "maybe-weights" : "other";
  Object.assign(part, { kind, models, unopened });
}

/**
 * @param {Entry} entry
 * @returns {Promise<Kind | null>}
 */
async function evidentKind({ path, data }) {
  // Each record of a weights file starts with its version, which is 0.
  const start = await data
    .slice(0, 4)
    .arrayBuffer()
    .catch(() => null);
  if (start?.byteLength === 4 && new Uint32Array(start)[0] === 0) {
    return /params/i.test(path) ? "weights" : "one-weight";
  }
  return CONFIG.test(path) ? "config" : DOCUMENT.test(path) ? "document" : null;
}

/**
 * @param {Part} part
 * @param {Entry[]} entries
 * @param {AbortSignal} signal
 * @returns {Promise<Model[]>}
 */
async function modelsIn(part, entries, signal) {
  const found = await listModels(entries, { signal }).catch((error) => {
    if (error.code === "wasm-unavailable") throw error;
    return []; // The conversion that follows says what is wrong with it.
  });
  return found.map(({ name, weights, wantedWeights }) => ({
    part,
    entries,
    name,
    weights,
    wantedWeights,
    hasSiblings: found.length > 1,
    // A Paddle 1 folder may have a file for each weight, which only a conversion shows.
    needsWeights: !weights && (name === part.name || wantedWeights !== "__params__"),
    hasConfig: entries.some(({ path }) => CONFIG.test(path) && folderOf(path) === folderOf(name)),
    isDamaged: false,
    refused: new Set(),
  }));
}

/** @param {string} path */
export function folderOf(path) {
  return path.slice(0, path.lastIndexOf("/") + 1);
}
