// Converts every model of a source, each by itself: a failure is one model's result, and not the end.

import { ConversionError, invalidOption, say } from "./errors.js";
import { isByProduct, isProgram, lostModels, nameParts } from "./sources/find.js";
import { findPairs } from "./sources/source.js";

/**
 * @import { Session } from "./session.js"
 * @import { Found, Items } from "./sources/items.js"
 * @import { Outcome } from "./types.js"
 *
 * @typedef {{ model: string, found?: Found, fault?: unknown }} Candidate
 */

const USUAL_STEM = /^(inference|model|__model__|file(-\d+)?)$/i;

/**
 * @template T
 * @param {Session} session
 * @param {Items} source
 * @param {(session: Session, source: Items) => Promise<T>} convert
 * @param {(outcome: Outcome<T>) => Promise<void>} [onOutcome]
 * @returns {Promise<Outcome<T>[]>}
 */
export async function convertEach(session, source, convert, onOutcome) {
  const { settings } = session;
  const named = typeof settings.externalData === "string" && "externalData";
  const forOne = /** @type {const} */ (["model", "linkWeights", "dataFileName", "sample", "dump"]);
  const misplaced = forOne.find((name) => settings[name]) ?? named;
  if (misplaced)
    throw invalidOption(misplaced, say`{option} is for one model, and not for several`);

  const candidates = await findCandidates(session, source);
  nameApart(candidates.flatMap(({ found }) => found ?? []));
  const outcomes = [];
  for (const { model, found, fault } of candidates) {
    /** @type {Outcome<T>} */
    let outcome;
    try {
      if (!found) throw fault;
      const conversion = await session.apart((own) => convert(own, { ...source, found }));
      outcome = { model, conversion, error: null };
    } catch (error) {
      await session.pause();
      if (!(error instanceof ConversionError)) throw error;
      outcome = { model, conversion: null, error };
    }
    outcomes.push(outcome);
    await onOutcome?.(outcome);
  }
  return outcomes;
}

/**
 * Each path is searched by itself, since a/det and b/det have the same names inside.
 * @param {Session} session
 * @param {Items} source
 */
async function findCandidates(session, { files: items, weights }) {
  const isPath = (/** @type {unknown} */ item) => typeof item === "string" || item instanceof URL;
  const data = items.filter((item) => !isPath(item));
  /** @type {Items["files"][]} */
  const groups = [...new Set(items.filter(isPath))].map((path) => [path]);
  if (data.length > 0 || groups.length === 0) groups.push(data);

  /** @type {Candidate[]} */
  const candidates = [];
  /** @type {Candidate[]} What a shell's * brings along with the models. */
  const byProducts = [];
  for (const group of groups) {
    const label = group === data ? (Object(data[0]).path ?? "") : String(group[0]);
    try {
      const { pairs, files } = await findPairs(session, { files: group, weights }, "all");
      const own = files.filter(({ nearby }) => !nearby);
      const lost = lostModels(own, pairs);
      const found = (/** @type {Found["pairs"]} */ pairs, heap = files) => ({ pairs, files: heap });
      candidates.push(
        ...pairs.map((pair) => ({ model: pair.program.path, found: found([pair]) })),
        ...lost.map((heap) => ({ model: heap[0].path, found: found([], heap) })),
      );
      if (own.some(isProgram) || lost.length > 0) continue;
      const isStray = own.length === 1 && own[0].given && isByProduct(own[0]);
      (isStray ? byProducts : candidates).push({ model: label, found: found([]) });
    } catch (fault) {
      candidates.push({ model: label, fault });
    }
  }
  return candidates.length > 0 ? candidates : byProducts;
}

/**
 * Names each output after its innermost folder or archive, with as many outer ones as tell it from
 * the rest, also on a disk that ignores case.
 * @param {Found[]} all
 */
function nameApart(all) {
  const models = all.filter(({ pairs }) => pairs.length > 0);
  const choices = models.map(({ pairs: [{ program }] }) => {
    const parts = nameParts(program);
    if (parts.length > 1 && USUAL_STEM.test(parts[parts.length - 1])) parts.pop();
    return parts.map((_, count) => parts.slice(-1 - count).join("-"));
  });
  const key = (/** @type {string} */ name) => name.normalize().toLowerCase();
  const offered = choices.flat().map(key);
  const isOwn = (/** @type {string} */ name) =>
    offered.indexOf(key(name)) === offered.lastIndexOf(key(name));
  const taken = new Set();
  models.forEach((found, index) => {
    const stem = choices[index].find(isOwn) ?? choices[index][0];
    let name = stem;
    for (let number = 2; taken.has(key(name)); number++) name = `${stem}-${number}`;
    taken.add(key(name));
    found.name = `${name}.onnx`;
  });
}
