// The page's state, and the conversions that change it. Nothing here touches the document.

import { ConversionError, convert, inspect, listModels } from "../wasm/browser.js";
import { diagnostic } from "../wasm/errors.js";

/**
 * @import { Conversion, Diagnostic, Inspection, ModelEntry, Options, Progress }
 *   from "../wasm/browser.js"
 * @import { Entry } from "./files.js"
 *
 * @typedef {object} State
 * @property {"empty" | "working" | "done" | "failed" | "cancelled"} phase
 * @property {Entry[]} entries
 * @property {Options} options
 * @property {ModelEntry[]} models Listed when there is a choice, or weights to ask for.
 * @property {string | undefined} model The one chosen among several.
 * @property {Conversion | null} result
 * @property {number} milliseconds
 * @property {ConversionError["report"]} report
 * @property {Diagnostic[]} diagnostics
 * @property {Inspection | null} inspection
 */

const NO_OUTCOME = { result: null, milliseconds: 0, diagnostics: [] };
const NO_MODEL = { report: null, inspection: null };

export class Converter {
  /** @type {State} */
  state = {
    phase: "empty",
    entries: [],
    options: {},
    models: [],
    model: undefined,
    ...NO_OUTCOME,
    ...NO_MODEL,
  };
  #current = new AbortController();
  #listeners;

  /** @param {{ onChange: (state: State) => void, onProgress: (progress: Progress) => void }} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
  }

  /**
   * @param {Entry[]} entries
   * @param {Options} options
   */
  setFiles(entries, options) {
    this.#restart({ entries, options, models: [], model: undefined, ...NO_MODEL });
  }

  /**
   * @param {string} model
   * @param {Options} options
   */
  setModel(model, options) {
    this.#restart({ model, options, ...NO_MODEL });
  }

  /** @param {Options} options */
  setOptions(options) {
    this.#restart({ options });
  }

  cancel() {
    this.#current.abort();
    this.#update({ phase: "cancelled" });
  }

  /** @param {unknown} error Why the files could not be had. */
  refuseFiles(error) {
    this.#current.abort();
    const diagnostics = diagnosticsOf(error, "unreadable-file");
    this.#update({ phase: "failed", ...NO_OUTCOME, ...NO_MODEL, diagnostics });
  }

  /** @param {Partial<State>} changes */
  #update(changes) {
    this.state = { ...this.state, ...changes };
    this.#listeners.onChange(this.state);
  }

  /** @param {Partial<State>} changes */
  async #restart(changes) {
    this.#current.abort();
    this.#current = new AbortController();
    const { signal } = this.#current;
    const { entries, options, model } = { ...this.state, ...changes };
    this.#update({ ...changes, ...NO_OUTCOME, phase: entries.length > 0 ? "working" : "empty" });
    if (entries.length === 0) return;

    const outcome = await this.#convert(entries, { ...options, model, signal });
    if (signal.aborted) return;
    this.#update(outcome);

    // The graph is drawn whole, and in spite of a wrong option: it shows the names to choose from.
    const inspection = await inspect(entries, {
      ...options,
      outputs: [],
      noNms: false,
      model,
      signal,
    })
      .catch(() => inspect(entries, { model, signal }))
      .catch(() => null);
    if (!signal.aborted) this.#update({ inspection });
  }

  /**
   * @param {Entry[]} entries
   * @param {Options} options
   * @returns {Promise<Partial<State>>}
   */
  async #convert(entries, options) {
    const start = performance.now();
    try {
      const result = await convert(entries, { ...options, onProgress: this.#listeners.onProgress });
      const { report } = result;
      const milliseconds = performance.now() - start;
      return { phase: "done", result, milliseconds, report, diagnostics: report.diagnostics };
    } catch (error) {
      const diagnostics = diagnosticsOf(error, "internal-error");
      const report = error instanceof ConversionError ? error.report : null;
      const needsList = diagnostics.some(({ code }) =>
        /^(several-models|missing-weights)$/.test(code),
      );
      const models = needsList
        ? await listModels(entries, { signal: options.signal }).catch(() => [])
        : this.state.models;
      return { phase: "failed", diagnostics, report, models };
    }
  }
}

/**
 * @param {unknown} error
 * @param {import("../wasm/errors.js").Code} code For an error that is not the library's.
 * @returns {Diagnostic[]}
 */
function diagnosticsOf(error, code) {
  if (error instanceof ConversionError) return error.diagnostics;
  const message = error instanceof Error ? error.message : String(error);
  return [diagnostic("error", code, message)];
}
