// The page's state, and the conversions that change it. Nothing here touches the document.

import { ConversionError, convert, inspect } from "../wasm/browser.js";
import { diagnostic } from "../wasm/errors.js";
import { isWeights, learnFrom, match, sourceOf } from "./files/match.js";
import { fingerprint, identify, isFolder, partsOf } from "./files/parts.js";
import { detached } from "./files/save.js";
import { lastingOf, readDraft } from "./options/draft.js";

/**
 * @import { Conversion, Diagnostic, Inspection, Options, Progress, Source }
 *   from "../wasm/browser.js"
 * @import { Matching } from "./files/match.js"
 * @import { Model, Part } from "./files/parts.js"
 * @import { Entry } from "./files/take.js"
 * @import { Key } from "./language.js"
 * @import { Draft } from "./options/draft.js"
 *
 * @typedef {object} State
 * @property {"empty" | "working" | "waiting" | "done" | "failed" | "cancelled"} phase
 * @property {Part[]} parts
 * @property {Matching} matching
 * @property {Model | null} model The one on the screen.
 * @property {Part[]} strays With no model on the screen: the parts to explain instead.
 * @property {File | null} picture To try the model on.
 * @property {File | null} sample To check it against.
 * @property {Draft} draft The options as they stand in the form.
 * @property {{ key: Key, values?: Record<string, string> } | null} notice On the last action.
 * @property {Progress} progress
 * @property {Conversion | null} result While the phase is "working", the previous one.
 * @property {number} milliseconds
 * @property {ConversionError["report"]} report
 * @property {Diagnostic[]} diagnostics
 * @property {Inspection | null} inspection
 * @property {{ operator: string } | null} sought What the graph was last asked to show.
 */

const NO_OUTCOME = { result: null, milliseconds: 0, report: null, diagnostics: [] };
const PICTURE = /^[^/]*\.(png|jpe?g|jfif|bmp|webp|gif|avif)$/i;
const SAMPLE = /^[^/]*\.npz$/i;
const NO_PROGRESS = /** @type {Progress} */ ({ stage: "reading", fraction: 0 });

export class Converter {
  /** @type {State} */
  state = {
    phase: "empty",
    parts: [],
    matching: new Map(),
    model: null,
    strays: [],
    picture: null,
    sample: null,
    draft: {},
    notice: null,
    progress: NO_PROGRESS,
    inspection: null,
    sought: null,
    ...NO_OUTCOME,
  };
  #onChange;
  #current = new AbortController();
  #outcome = Promise.resolve();
  #batchCount = 0;
  /** @type {Part[]} Those that have not yet had their say in which model is shown. */
  #newcomers = [];
  /** @type {Model | null} The model whose names the form holds. */
  #drafted = null;
  /** @type {Draft} The one that the latest conversion was given. */
  #committed = this.state.draft;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {Entry[]} given */
  add(given) {
    const [picture, sample] = [PICTURE, SAMPLE].map((name) =>
      given.find(({ path }) => name.test(path)),
    );
    if (picture) this.hold({ picture: new File([picture.data], picture.path) });
    if (sample) this.hold({ sample: new File([sample.data], sample.path) });
    const entries = given.filter((entry) => entry !== picture && entry !== sample);
    if (entries.length === 0) {
      if (!this.state.result) this.notify({ key: "intake.kept", values: { name: given[0].path } });
      return;
    }
    const added = partsOf(entries, { batch: ++this.#batchCount, shown: this.state.model });
    // The same files, given again, take the place of the earlier ones.
    const batches = [...Map.groupBy(this.state.parts, ({ batch }) => batch).values()];
    const kept = batches.filter((parts) => fingerprint(parts) !== fingerprint(added)).flat();
    this.#newcomers.push(...added);
    this.#restart({ parts: [...kept, ...added], ...NO_OUTCOME });
  }

  /** @param {Partial<Pick<State, "picture" | "sample">>} files */
  hold(files) {
    this.#update(files);
  }

  /** @param {Part[]} removed */
  remove(removed) {
    const parts = this.state.parts.filter((part) => !removed.includes(part));
    this.#restart({ parts, ...NO_OUTCOME });
  }

  /** @param {Model} model */
  choose(model) {
    for (const part of this.state.parts) part.shown ??= model;
    this.#restart(this.#showing(model));
  }

  /**
   * Changes the form without converting, as typing does.
   * @param {Draft} changes
   */
  edit(changes) {
    this.#update({ draft: { ...this.state.draft, ...changes } });
  }

  /** @param {Draft} [changes] */
  commit(changes) {
    if (changes) this.edit(changes);
    if (this.state.draft !== this.#committed) this.#restart({});
  }

  retry() {
    this.#restart({});
  }

  cancel() {
    this.#current.abort();
    this.#update({ phase: "cancelled", ...NO_OUTCOME });
  }

  /** @param {State["notice"]} notice */
  notify(notice) {
    this.#update({ notice });
  }

  /** @param {string} operator */
  seek(operator) {
    this.#update({ sought: { operator } });
  }

  /** The result for what the form shows, once there is an outcome. */
  async settledResult() {
    this.commit();
    for (let awaited; awaited !== this.#outcome; await awaited) awaited = this.#outcome;
    return this.state.result;
  }

  /** @param {Partial<State>} changes */
  #update(changes) {
    this.state = { ...this.state, ...changes };
    this.#onChange();
  }

  /** @param {Partial<State>} changes */
  #restart(changes) {
    this.#current.abort();
    this.#current = new AbortController();
    const { signal } = this.#current;
    this.#update({ ...changes, phase: "working", notice: null, progress: NO_PROGRESS });
    this.#committed = this.state.draft;
    this.#outcome = this.#run(signal).catch((error) => {
      if (!signal.aborted) this.#update({ phase: "failed", ...NO_OUTCOME, ...failureOf(error) });
    });
  }

  /** @param {AbortSignal} signal */
  async #run(signal) {
    const { parts } = this.state;
    for (const part of parts) if (!part.kind) await identify(part, signal);
    signal.throwIfAborted();
    const matching = match(parts);
    const { model, strays } = focusOf({ ...this.state, matching }, this.#newcomers.splice(0));
    this.#update({ matching, ...this.#showing(model), strays });
    this.#committed = this.state.draft;

    const outcome = model ? await this.#convert(model, signal) : await explain(strays, signal);
    signal.throwIfAborted();
    this.#update({ ...NO_OUTCOME, ...outcome, ...(parts.length === 0 && { phase: "empty" }) });
    if (model) this.#inspect(model, signal);
  }

  /**
   * @param {Model | null} model
   * @returns {Partial<State>}
   */
  #showing(model) {
    if (model === this.state.model) return {};
    const { draft } = this.state;
    const isAnother = this.#drafted && model !== this.#drafted;
    this.#drafted = model;
    const changes = { model, strays: [], inspection: null, sought: null, ...NO_OUTCOME };
    return isAnother ? { ...changes, draft: lastingOf(draft), sample: null } : changes;
  }

  /**
   * @param {Model} model
   * @param {AbortSignal} signal
   * @returns {Promise<Partial<State>>}
   */
  async #convert(model, signal) {
    const { faults } = readDraft(this.state.draft);
    if (faults.length > 0) return { phase: "failed", diagnostics: faults };
    const taken = this.state.matching.get(model) ?? [];
    const onProgress = (/** @type {Progress} */ progress) => this.#update({ progress });
    const start = performance.now();
    try {
      const [source, options] = requestOf(this.state, model);
      const result = await convert(source, { ...options, signal, onProgress });
      const milliseconds = performance.now() - start;
      result.onnx = await detached(result.onnx);
      for (const file of result.externalData) file.data = await detached(file.data);
      const { report } = result;
      model.hasConfig ||= Boolean(report.files.config) && !options.config;
      return { phase: "done", result, milliseconds, report, diagnostics: report.diagnostics };
    } catch (error) {
      signal.throwIfAborted();
      const failure = failureOf(error);
      const refusals = () => [model.needsWeights, model.isDamaged, model.refused.size].join();
      const before = refusals();
      learnFrom(model, taken, failure.diagnostics);
      this.#update({ matching: match(this.state.parts) });
      const hasAnother = this.state.matching.get(model)?.some((part) => !taken.includes(part));
      if (hasAnother && refusals() !== before) return this.#convert(model, signal);
      return { phase: "failed", ...failure };
    }
  }

  /**
   * The graph is drawn whole, and in spite of a wrong option: it shows the names to choose from.
   * @param {Model} model
   * @param {AbortSignal} signal
   */
  async #inspect(model, signal) {
    const [source, options] = requestOf(this.state, model);
    const whole = { ...options, outputs: undefined, noNms: undefined, rename: undefined, signal };
    const inspection = await inspect(source, whole)
      .catch(() => inspect(source, { model: options.model, signal }))
      .catch(() => null);
    if (!signal.aborted) this.#update({ inspection });
  }
}

/**
 * The library's arguments for a model, with the options in the form.
 * @param {State} state
 * @param {Model} model
 * @returns {[Source, Options]}
 */
export function requestOf({ matching, draft }, model) {
  const { options } = readDraft(draft);
  const taken = matching.get(model) ?? [];
  const config = taken.find(({ kind }) => kind === "config")?.entries[0];
  const choice = model.hasSiblings ? model.name : undefined;
  return [sourceOf(model, taken), { model: choice, config, ...options }];
}

/**
 * The parts that are in no model.
 * @param {Pick<State, "parts" | "matching">} state
 */
export function unusedParts({ parts, matching }) {
  const taken = new Set([...matching.values()].flat());
  return parts.filter((part) => part.kind && part.kind !== "models" && !taken.has(part));
}

/**
 * What to show: the model that the newest parts bring or complete, or else what is wrong with them.
 * @param {State} state
 * @param {Part[]} newcomers
 * @returns {Pick<State, "model" | "strays">}
 */
function focusOf(state, newcomers) {
  const { matching, parts } = state;
  const models = [...matching.keys()];
  if (models.length === 0) return { model: null, strays: parts };

  const brought = models.filter(({ part }) => newcomers.includes(part));
  const completed = models.filter((m) => matching.get(m)?.some((p) => newcomers.includes(p)));
  // An archive beside an unpacked model is most likely the one that it came from.
  const unpacked = brought.filter(
    ({ part, name }) => isFolder(part) && part.entries.some(({ path }) => path === name),
  );
  const isOneFolder = new Set(brought.map(({ part }) => part)).size === 1;
  const touched = isOneFolder && unpacked.length > 0 ? unpacked : brought[0] ? brought : completed;
  const current = state.model && matching.has(state.model) ? state.model : null;
  if (touched.length > 0) {
    const only = touched.length === 1 ? touched[0] : null;
    return { model: current && touched.includes(current) ? current : only, strays: [] };
  }

  // Weights that no model lacks are the start of another, and the old result must not look like it.
  const isAwaited = models.some(({ needsWeights }) => needsWeights) && !current;
  const strays = unusedParts(state).filter(
    (part) =>
      (newcomers.length > 0 ? newcomers : state.strays).includes(part) &&
      (part.kind === "other" || (isWeights(part) && !isAwaited)),
  );
  if (strays.length > 0) return { model: null, strays };
  return { model: current ?? (models.length === 1 ? models[0] : null), strays };
}

/**
 * Has the library say what files are that hold no model, unless they only wait for one.
 * @param {Part[]} strays
 * @param {AbortSignal} signal
 * @returns {Promise<Partial<State>>}
 */
async function explain(strays, signal) {
  const odd = strays.filter(({ kind }) => kind === "other" || kind === "maybe-weights");
  const areDocuments = strays.length > 0 && strays.every(({ kind }) => kind === "document");
  const entries = (areDocuments ? strays : odd).flatMap((part) => part.entries);
  if (entries.length > 0) await convert(entries, { signal });
  return { phase: "waiting" };
}

/**
 * @param {unknown} error
 * @returns {Pick<State, "diagnostics" | "report">}
 */
export function failureOf(error) {
  if (error instanceof ConversionError) {
    return { diagnostics: error.diagnostics, report: error.report };
  }
  const code = error instanceof DOMException ? "unreadable-file" : "internal-error";
  return {
    diagnostics: [diagnostic("error", code, Object(error).message ?? String(error))],
    report: null,
  };
}
