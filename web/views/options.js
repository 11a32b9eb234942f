// The options, under the names that the library gives them.

import { flagOf } from "../command-line.js";
import { byId, fill, html } from "../dom.js";
import { translated } from "../language.js";
import { announceChange, fileField, opsetField, RowsField, switchField } from "./fields.js";

/** @import { Inspection, Options } from "../../wasm/browser.js" */

const MAX_SUGGESTIONS = 5000;
const MAX_OFFERED_ROWS = 6;

/** These suit any model. The others name parts of one, and must not carry over to the next. */
const LASTING = ["opset", "fp16", "dequantize", "noOptimize", "externalData"];

export class OptionsForm {
  #form = byId("options-form");
  #sections = {
    format: {
      opset: opsetField(),
      fp16: switchField("fp16"),
      dequantize: switchField("dequantize"),
      noOptimize: switchField("noOptimize"),
      externalData: switchField("externalData"),
      linkWeights: switchField("linkWeights"),
    },
    graph: {
      inputShape: new RowsField("inputShape", "field.input", "field.shape"),
      outputs: new RowsField("outputs", "field.valueName"),
      rename: new RowsField("rename", "field.oldName", "field.newName"),
      noNms: switchField("noNms"),
    },
    extra: {
      dictionary: fileField("dictionary"),
      metadata: new RowsField("metadata", "field.key", "field.value"),
      customOp: new RowsField("customOp", "field.operator", "field.node"),
      replaceOp: new RowsField("replaceOp", "field.operator", "field.file"),
    },
  };
  #fields = { ...this.#sections.format, ...this.#sections.graph, ...this.#sections.extra };
  /** @type {Inspection | null} */
  #inspection = null;

  /** @param {() => void} onChange */
  constructor(onChange) {
    const sections = /** @type {const} */ (["format", "graph", "extra"]).map((name) =>
      html(
        "div",
        { class: "section" },
        translated("h2", `options.${name}`),
        Object.values(this.#sections[name]).map(({ element }) => element),
      ),
    );
    const reset = () => {
      this.#reset([]);
      announceChange(this.#form);
    };
    fill(
      this.#form,
      sections,
      translated("button", "options.reset", { type: "button", class: "link", onclick: reset }),
    );
    this.#form.onsubmit = (event) => event.preventDefault();
    this.#form.onchange = () => {
      this.#summarize();
      onChange();
    };
  }

  /** @returns {Options} Only those that are set. */
  read() {
    const values = Object.entries(this.#fields).map(([name, field]) => [name, field.read()]);
    return Object.fromEntries(values.filter(([, value]) => value !== undefined));
  }

  open() {
    const details = /** @type {HTMLDetailsElement} */ (byId("options"));
    details.open = true;
    details.querySelector("summary")?.focus();
    details.scrollIntoView({ block: "nearest" });
  }

  /** @param {"linkWeights"} name */
  turnOn(name) {
    this.#fields[name].turnOn();
  }

  /** @param {string} valueName */
  endAt(valueName) {
    this.#fields.outputs.add(valueName);
    announceChange(this.#form);
    byId("status-heading").focus();
  }

  forgetModel() {
    this.#reset(LASTING);
  }

  /**
   * Offers the model's own names wherever one is to be typed.
   * @param {Inspection | null} inspection
   */
  suggest(inspection) {
    if (inspection === this.#inspection) return;
    const isNewModel = !this.#inspection;
    this.#inspection = inspection;
    if (!inspection || !isNewModel) return;

    const namesOf = (/** @type {{ name: string }[]} */ list) =>
      list.slice(0, MAX_SUGGESTIONS).map(({ name }) => name);
    const { inputs, outputs, operators, graph } = inspection;
    const blocked = namesOf(operators.filter(({ supported }) => !supported));
    const fields = this.#fields;
    fields.inputShape.suggest(namesOf(inputs));
    fields.outputs.suggest(namesOf(graph.values.filter(({ weight }) => !weight)));
    fields.rename.suggest(namesOf([...inputs, ...outputs]));
    for (const name of namesOf(inputs).slice(0, MAX_OFFERED_ROWS)) fields.inputShape.add(name);
    for (const field of [fields.customOp, fields.replaceOp]) {
      field.suggest(namesOf(operators));
      for (const name of blocked.slice(0, MAX_OFFERED_ROWS)) field.add(name);
    }
  }

  /** @param {string[]} kept */
  #reset(kept) {
    for (const [name, field] of Object.entries(this.#fields)) {
      if (!kept.includes(name)) field.reset();
    }
    this.#summarize();
  }

  /** Folded away, an option that is set must still be seen. */
  #summarize() {
    fill(
      byId("options-summary"),
      Object.keys(this.read()).map((name) => html("code", { class: "flag" }, flagOf(name))),
    );
  }
}
