// Gives weights and configs that came on their own to the models that lack them. The answer is
// worked out afresh from all the parts, so their order only settles what names leave open.

import { folderOf, isLoose } from "./parts.js";

/**
 * @import { Diagnostic, Source } from "../../wasm/browser.js"
 * @import { Model, Part } from "./parts.js"
 *
 * @typedef {Map<Model, Part[]>} Matching The parts that each model takes beside its own.
 * @typedef {{ model: Model, part: Part, merit: number[] }} Offer
 */

const USUAL_CONFIG = /^(inference|infer_cfg|model|deploy)\b/i;
const WEIGHTS_FAULT = /^(missing-weights|not-weights|damaged-weights|weights-mismatch)$/;

/** @param {Part} part */
export const isWeights = ({ kind }) => /weight/.test(kind ?? "");

/**
 * @param {Part[]} parts
 * @returns {Matching}
 */
export function match(parts) {
  const models = parts.flatMap((part) => part.models);
  /** @type {Matching} */
  const matching = new Map(models.map((model) => [model, []]));
  const weights = parts.filter(isWeights);
  const configs = parts.filter(({ kind }) => kind === "config");
  const wanting = models.filter(({ needsWeights }) => needsWeights);
  const bare = models.filter(({ hasConfig }) => !hasConfig);
  settle(matching, offersOf(wanting, weights));
  settle(matching, offersOf(bare, configs));

  // A config that no model lacks corrects the one of the model that was shown.
  const taken = new Set([...matching.values()].flat());
  for (const config of configs) {
    const { shown } = config;
    const held = shown && matching.get(shown);
    if (!held || taken.has(config) || !USUAL_CONFIG.test(config.name)) continue;
    matching.set(shown, [...held.filter(isWeights), config]);
  }
  return matching;
}

/**
 * Every pairing, the likeliest first.
 * @param {Model[]} models
 * @param {Part[]} parts
 * @returns {Offer[]}
 */
function offersOf(models, parts) {
  const offers = models.flatMap((model) =>
    parts.map((part) => {
      const merit = [
        !model.isDamaged && !model.refused.has(part),
        part.kind !== "maybe-weights",
        part.kind === "config" ? USUAL_CONFIG.test(part.name) : isNamedFor(part, model),
        part.batch === model.part.batch,
        part.shown === model,
        -Math.abs(part.batch - model.part.batch),
      ];
      return { model, part, merit: merit.map(Number) };
    }),
  );
  return offers.sort(compareMerits);
}

/**
 * @param {Offer} first
 * @param {Offer} second
 */
function compareMerits(first, second) {
  return first.merit.map((value, index) => second.merit[index] - value).find(Boolean) ?? 0;
}

/**
 * A browser adds " (1)" to the name of a second download.
 * @param {Part} part
 * @param {Model} model
 * @returns {number} 2 for the very name, 1 for one like it.
 */
function isNamedFor({ name }, { wantedWeights }) {
  const plain = (/** @type {string} */ text) => text.toLowerCase().replace(/ ?\(\d+\)/, "");
  return Number(name === wantedWeights) + Number(plain(name) === plain(wantedWeights));
}

/**
 * Two trainings of one network fit each other's program, so a part goes to one model only, and
 * waits for the visitor's choice where several have the same claim.
 * @param {Matching} matching
 * @param {Offer[]} offers
 */
function settle(matching, offers) {
  /** @type {Map<Model, Part>} */
  const served = new Map();
  const hasRoom = (/** @type {Offer} */ { model, part }) =>
    !served.has(model) || [served.get(model), part].every((one) => one?.kind === "one-weight");
  const byPart = Map.groupBy(offers, ({ part }) => part);
  for (const offer of offers) {
    const { part } = offer;
    const equals = byPart.get(part)?.filter((o) => hasRoom(o) && compareMerits(o, offer) === 0);
    if (!equals || !hasRoom(offer)) continue;
    byPart.delete(part);
    // A model that is saved in both formats has two programs for one weights file.
    const homes = equals.map(({ model }) => folderOf(model.name) + model.wantedWeights);
    if (new Set(homes).size > 1) continue;
    for (const { model } of equals) {
      served.set(model, part);
      matching.get(model)?.push(part);
    }
  }
}

/**
 * Notes what a failed conversion shows, so that the next matching can do better.
 * @param {Model} model
 * @param {Part[]} taken
 * @param {Diagnostic[]} diagnostics
 */
export function learnFrom(model, taken, diagnostics) {
  // An option may bring a program and weights of its own.
  const codes = diagnostics.filter(({ option }) => !option).map(({ code }) => code);
  if (codes.includes("damaged-program")) model.isDamaged = true;
  if (!codes.some((code) => WEIGHTS_FAULT.test(code))) return;
  model.needsWeights = true;
  for (const part of taken) {
    if (isWeights(part) && part.kind !== "one-weight") model.refused.add(part);
  }
}

/**
 * A model and the weights that it takes, as the library wants them.
 * @param {Model} model
 * @param {Part[]} taken
 * @returns {Source}
 */
export function sourceOf(model, taken) {
  const weights = taken.filter(isWeights);
  const files = weights.flatMap(({ entries }) => entries);
  // Beside its program, a file is also checked by its name.
  const belongsBeside = weights.every(
    ({ kind }) => kind === "one-weight" || (kind === "weights" && isLoose(model)),
  );
  if (!belongsBeside) return { model: model.entries, weights: files };
  const moved = files.map(({ path, data }) => ({ path: folderOf(model.name) + path, data }));
  const paths = new Set(moved.map(({ path }) => path));
  return [...model.entries.filter(({ path }) => !paths.has(path)), ...moved];
}

/**
 * One source that holds all the models, each with the parts that it takes beside its program.
 * @param {Matching} matching
 */
export function everyModel(matching) {
  /** @type {Map<string, Blob>} */
  const files = new Map();
  /** @type {Map<string, number>} */
  const namesakes = new Map();
  for (const [part, models] of Map.groupBy(matching.keys(), (model) => model.part)) {
    const stem = part.name.replace(/\.\w+$/, "");
    const count = (namesakes.get(stem) ?? 0) + 1;
    namesakes.set(stem, count);
    // A loose program gets a folder, so that no other takes its weights or its config.
    const root = (count > 1 ? `${count}/` : "") + (isLoose(models[0]) ? `${stem}/` : "");
    for (const { path, data } of part.entries) files.set(root + path, data);
    for (const model of models) {
      for (const { kind, entries } of matching.get(model) ?? []) {
        for (const { path, data } of entries) {
          const name = kind === "config" ? "inference.yml" : path.slice(folderOf(path).length);
          files.set(root + folderOf(model.name) + name, data);
        }
      }
    }
  }
  return Array.from(files, ([path, data]) => ({ path, data }));
}
