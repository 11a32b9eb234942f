// The command that does what the page is doing.

import { toFlags } from "../../wasm/options/parse.js";
import { isWeights } from "../files/match.js";
import { isFolder, isLoose } from "../files/parts.js";
import { readDraft } from "./draft.js";

/**
 * @import { State } from "../converter.js"
 * @import { Model, Part } from "../files/parts.js"
 */

/**
 * @param {State} state
 * @param {Model} model
 * @returns {{ words: string[], leftOut: string[] }} `leftOut` are the options that are malformed.
 */
export function commandOf(state, model) {
  const taken = state.matching.get(model) ?? [];
  const { options, faults } = readDraft(state.draft);
  const config = taken.find(({ kind }) => kind === "config");
  // The command also looks beside a program, where the page cannot.
  const unseen = config ? { config: config.name } : isLoose(model) && { config: false };
  const leftOut = faults.map(({ option }) => String(option));
  const flags = Object.entries({ ...unseen, ...options }).flatMap(([name, value]) => {
    try {
      return leftOut.includes(name) ? [] : toFlags({ [name]: withPaths(value, state.parts) });
    } catch {
      leftOut.push(name);
      return [];
    }
  });
  const output = state.result ? ["-o", asPath(state.result.name)] : [];
  return { words: ["p2o-wasm", ...sourceWords(model, taken), ...output, ...flags], leftOut };
}

/**
 * @param {Model} model
 * @param {Part[]} taken
 */
function sourceWords(model, taken) {
  const holderOf = (/** @type {string} */ file) =>
    model.entries.find(({ path }) => path === `${file}.gz` || `${file}/`.startsWith(`${path}/`))
      ?.path ?? file;
  const holder = holderOf(model.name);
  const isPacked = holder !== model.name;
  const given = taken.filter(isWeights);
  // The command finds a file for each weight beside the program.
  const added = given.length === 1 && (given[0].kind !== "one-weight" || isLoose(model));
  const own = model.weights && !isPacked ? [holderOf(model.weights)] : [];
  // It knows an archive by its name, and not by its folder.
  const choice = `--model=${model.name.slice(holder.lastIndexOf("/") + 1)}`;
  const files = [holder, ...(added ? [given[0].name] : own)].map(asPath);
  return isPacked && model.hasSiblings ? [...files, choice] : files;
}

/**
 * Files that must be moved beside the program for the command to find them.
 * @param {State} state
 * @param {Model} model
 */
export function filesToMove({ matching }, model) {
  const apart = matching.get(model)?.filter(({ kind }) => kind === "one-weight") ?? [];
  return isLoose(model) ? [] : apart.map(({ name }) => name);
}

/**
 * Puts paths in the place of the files in an option's value. A picker tells only a file's name,
 * so its place is known only if it is also in a folder that was brought.
 * @param {unknown} value
 * @param {Part[]} parts
 * @returns {unknown}
 */
function withPaths(value, parts) {
  if (value instanceof File) {
    const twin = parts
      .filter(isFolder)
      .flatMap(({ entries }) => entries)
      .find(({ data }) =>
        ["name", "size", "lastModified"].every((key) => Object(data)[key] === Object(value)[key]),
      );
    return twin?.path ?? value.name;
  }
  if (!Array.isArray(value)) return value;
  if (!(value[0] instanceof File)) return value.map((item) => withPaths(item, parts));
  // The command takes the program, and finds its weights beside it.
  const program = value.find(({ name }) => /\.(pdmodel|json)$|^__model__/i.test(name));
  return withPaths(program ?? value[0], parts);
}

/** @param {string} path */
function asPath(path) {
  return path.startsWith("-") ? `./${path}` : path;
}
