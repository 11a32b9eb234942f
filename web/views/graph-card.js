// Holds the graph's place, and loads the code that draws it when there is one to draw.

import { byId, fill } from "../dom.js";
import { translated } from "../language.js";

/** @import { Inspection } from "../../wasm/browser.js" */

export class GraphCard {
  #card = byId("graph");
  #onCut;
  /** @type {Inspection | null} */
  #inspection = null;
  /** @type {Promise<import("../graph/view.js").GraphView | undefined> | undefined} */
  #view;

  /** @param {(valueName: string) => void} onCut */
  constructor(onCut) {
    this.#onCut = onCut;
  }

  /** @param {Inspection | null} inspection */
  async show(inspection) {
    const isNew = inspection !== this.#inspection;
    this.#inspection = inspection;
    if (inspection) this.#view ??= this.#load();
    const view = await this.#view;
    if (isNew) view?.show(inspection);
    else view?.refresh();
  }

  /** @param {string} name */
  async showOperator(name) {
    this.#card.scrollIntoView({ block: "nearest" });
    (await this.#view)?.showOperator(name);
  }

  async #load() {
    try {
      const { GraphView } = await import("../graph/view.js");
      return new GraphView(this.#card, this.#onCut);
    } catch {
      fill(this.#card, translated("p", "graph.failed", { class: "placeholder" }));
    }
  }
}
