// The card that tries the result in onnxruntime-web, which is fetched only when asked for.

import { askWorker } from "../ask-worker.js";
import { button, byId, fill, html } from "../dom.js";
import { formatTime } from "../format.js";
import { t } from "../language.js";
import { tensorTable } from "../views/model.js";
import { guessShapes } from "./inputs.js";

/**
 * @import { Conversion } from "../../wasm/browser.js"
 * @import { Child } from "../dom.js"
 * @import { Reply } from "./run-worker.js"
 */

export class TestRun {
  #card = byId("test-run");
  #output = html("div", { class: "outcome", role: "status" });
  /** @type {Conversion | null} */
  #result = null;
  /** @type {{ name: string, dtype: string, isDynamic: boolean, box: HTMLInputElement }[]} */
  #inputs = [];
  /** @type {AbortController | null} */
  #running = null;
  /** @type {() => Child[]} A function, so that it follows the language. */
  #outcome = () => [];

  /** @param {Conversion | null} result */
  show(result) {
    if (result !== this.#result) {
      this.#running?.abort();
      this.#running = null;
      this.#result = result;
      this.#outcome = () => [];
      const declared = result?.report.inputs ?? [];
      this.#inputs = guessShapes(declared).map(({ name, dtype, shape }, index) => ({
        name,
        dtype,
        isDynamic: declared[index].shape.some((size) => typeof size === "string"),
        box: html("input", {
          type: "text",
          id: `run-shape-${index}`,
          value: shape.join(","),
          spellcheck: "false",
        }),
      }));
    }
    this.#render();
  }

  #render() {
    const result = this.#result;
    this.#card.hidden = !result;
    if (!result) return;
    const lacksWeights = Boolean(result.report.dataFile) && result.externalData.length === 0;
    const onclick = () => (this.#running ? this.#running.abort() : this.#run(result));
    const shapes = this.#inputs
      .filter(({ isDynamic }) => isDynamic && !lacksWeights)
      .map(({ name, box }) =>
        html("label", { class: "shape" }, html("span", {}, t("run.shape", { name })), box),
      );
    fill(
      this.#card,
      html(
        "div",
        { class: "toolbar" },
        html("h2", { id: "run-heading" }, t("run.heading")),
        button(
          { id: "run", disabled: lacksWeights, onclick },
          t(this.#running ? "run.stop" : "run.start"),
        ),
      ),
      html("p", { class: "hint" }, t(lacksWeights ? "run.weights" : "run.text")),
      shapes,
      this.#output,
    );
    // Filled only once it is back in the document, or a screen reader would not notice.
    fill(this.#output, this.#outcome());
  }

  /** @param {() => Child[]} outcome */
  #report(outcome) {
    this.#outcome = outcome;
    byId("run").textContent = t(this.#running ? "run.stop" : "run.start");
    fill(this.#output, outcome());
  }

  /** @param {Conversion} result */
  async #run(result) {
    const inputs = this.#inputs.map(({ name, dtype, box }) => {
      const shape = box.value
        .split(/[\s,，x×]+/)
        .filter(Boolean)
        .map(Number);
      return { name, dtype, shape };
    });
    if (!inputs.every(({ shape }) => shape.every((size) => Number.isInteger(size) && size >= 0))) {
      return this.#report(() => [verdict("error", t("run.shape.invalid"))]);
    }

    this.#running = new AbortController();
    const { signal } = this.#running;
    this.#report(() => [html("p", { class: "muted" }, t("run.loading"))]);
    const worker = new Worker(new URL("./run-worker.js", import.meta.url), { type: "module" });
    const { onnx, externalData } = result;
    /** @type {Reply | null} */
    const reply = await askWorker(worker, { onnx, externalData, inputs }, signal).catch(() => null);
    if (result !== this.#result) return;
    this.#running = null;
    this.#report(() => (signal.aborted ? [] : describe(reply)));
  }
}

/**
 * @param {"success" | "error"} tone
 * @param {string} text
 */
function verdict(tone, text) {
  return html("p", { "data-tone": tone }, text);
}

/** @param {Reply | null} reply */
function describe(reply) {
  if (reply && "outputs" in reply) {
    const times = { time: formatTime(reply.runTime), load: formatTime(reply.loadTime) };
    return [
      verdict("success", t("run.done", times)),
      tensorTable(t("model.outputs"), reply.outputs),
    ];
  }
  if (!reply || reply.error.includes("no available backend")) {
    return [verdict("error", t("run.unavailable"))];
  }
  return [
    verdict("error", t("run.failed")),
    html("p", { class: "hint" }, t("run.failed.text")),
    html("samp", { lang: "en" }, reply.error),
  ];
}
