// The graph with its search, selection and keys.

import { askWorker } from "../ask-worker.js";
import { button, fill, html, icon } from "../dom.js";
import { formatShape } from "../format.js";
import { labelled, t, translated } from "../language.js";
import { Canvas } from "./canvas.js";
import { diagramOf } from "./diagram.js";
import { describeBox } from "./inspector.js";
import { drawArrow, drawBox, labelOf, sizeOf } from "./shapes.js";

/**
 * @import { GraphValue, Inspection } from "../../wasm/browser.js"
 * @import { Box, Diagram } from "./diagram.js"
 * @import { Layout, Point } from "./layout.js"
 */

const ZOOM_STEP = 1.3;
const NONE = -1;

export class GraphView {
  #canvas = new Canvas();
  #search = html("input", {
    type: "search",
    placeholder: t("graph.search"),
    ...labelled("graph.search"),
  });
  #matchCount = html("span", { class: "hint", role: "status" });
  #nextBlocked = translated("button", "graph.blocked", {
    type: "button",
    class: "danger",
    hidden: true,
  });
  #inspector = html("div", { class: "inspector", "aria-live": "polite" });
  #placeholder = html("div", { class: "placeholder" });
  #onCut;
  #layingOut = new AbortController();
  #shown = Promise.resolve();
  /** @type {Box[]} */
  #boxes = [];
  /** @type {Point[]} */
  #centres = [];
  /** @type {Map<string, GraphValue>} */
  #values = new Map();
  /** @type {Set<number>} */
  #matches = new Set();
  #selected = NONE;

  /**
   * @param {HTMLElement} card
   * @param {(valueName: string) => void} onCut
   */
  constructor(card, onCut) {
    this.#onCut = onCut;
    const canvas = this.#canvas;
    const zoomButtons = [
      button(
        { ...labelled("graph.zoomIn"), onclick: () => canvas.zoomBy(ZOOM_STEP) },
        icon("plus"),
      ),
      button(
        { ...labelled("graph.zoomOut"), onclick: () => canvas.zoomBy(1 / ZOOM_STEP) },
        icon("minus"),
      ),
      button({ ...labelled("graph.fit"), onclick: () => canvas.fitWidth() }, icon("fit")),
    ];
    fill(
      card,
      html(
        "div",
        { class: "toolbar" },
        translated("h2", "graph.heading"),
        this.#nextBlocked,
        this.#matchCount,
        this.#search,
      ),
      html(
        "div",
        { class: "stage" },
        canvas.element,
        html("div", { class: "zoom" }, zoomButtons),
        this.#placeholder,
        this.#inspector,
      ),
    );
    this.#search.oninput = () => this.#find();
    this.#search.onkeydown = ({ key, shiftKey }) => {
      if (key === "Enter") this.#step((index) => this.#matches.has(index), shiftKey ? -1 : 1);
    };
    this.#nextBlocked.onclick = () => this.#step((index) => this.#isBlocked(index));
    canvas.element.onkeydown = (event) => this.#onKey(event);
  }

  /** @param {Inspection | null} inspection */
  show(inspection) {
    this.#layingOut.abort();
    this.#layingOut = new AbortController();
    const { signal } = this.#layingOut;
    if (!inspection) return this.#clear();
    this.#shown = this.#draw(inspection, signal).catch(() => {
      if (!signal.aborted) fill(this.#placeholder, translated("p", "graph.failed"));
    });
  }

  /** @param {string} name */
  async showOperator(name) {
    await this.#shown;
    const isNamed = (/** @type {number} */ index) => this.#boxes[index].node?.operator === name;
    const isCulprit = (/** @type {number} */ index) => isNamed(index) && this.#isBlocked(index);
    this.#step(this.#boxes.some((_, index) => isCulprit(index)) ? isCulprit : isNamed);
    this.#canvas.element.focus({ preventScroll: true });
  }

  /** Rewrites the texts that tell of the selection. */
  refresh() {
    const box = this.#boxes[this.#selected];
    const close = () => {
      this.#select(NONE);
      this.#canvas.element.focus();
    };
    fill(this.#inspector, box && describeBox(box, this.#values, { close, cut: this.#onCut }));
    const count = this.#matches.size;
    const index = [...this.#matches].indexOf(this.#selected) + 1;
    const position =
      count > 0 ? t("graph.matches", { index: index || "–", count }) : t("graph.nothing");
    this.#matchCount.textContent = this.#search.value.trim() && position;
  }

  #clear() {
    this.#boxes = [];
    this.#search.value = "";
    this.#nextBlocked.hidden = true;
    this.#canvas.show([], { width: 1, height: 1 });
    this.#find();
    fill(this.#placeholder, translated("p", "graph.loading"));
  }

  /**
   * @param {Inspection} inspection
   * @param {AbortSignal} signal
   */
  async #draw(inspection, signal) {
    const diagram = diagramOf(inspection);
    // Another option seldom changes the graph, and the visitor's place in it is then kept.
    const isFamiliar = diagram.boxes.length === this.#boxes.length;
    if (!isFamiliar) this.#clear();
    const values = new Map(inspection.graph.values.map((value) => [value.name, value]));
    const labels = diagram.boxes.map((box) => {
      const shape = box.kind !== "control" && values.get(box.outputs[0] ?? box.inputs[0])?.shape;
      return labelOf(box, shape ? formatShape(shape, "×") : "");
    });
    const worker = new Worker(new URL("./layout-worker.js", import.meta.url), { type: "module" });
    /** @type {Layout} */
    const layout = await askWorker(
      worker,
      { sizes: labels.map(sizeOf), arrows: diagram.arrows },
      signal,
    );

    this.#boxes = diagram.boxes;
    this.#centres = layout.centres;
    this.#values = values;
    fill(this.#placeholder);
    this.#canvas.show(this.#shapes(diagram, labels, layout), layout);
    const blocked = this.#boxes.findIndex((_, index) => this.#isBlocked(index));
    this.#nextBlocked.hidden = blocked === NONE;
    this.refresh();
    if (isFamiliar || this.#boxes.length === 0) return;
    this.#canvas.resetZoom();
    this.#canvas.reveal(
      blocked === NONE
        ? layout.centres.reduce((a, b) => (b.y < a.y ? b : a))
        : layout.centres[blocked],
    );
    if (this.#search.value) this.#find();
  }

  /**
   * @param {Diagram} diagram
   * @param {import("./shapes.js").Label[]} labels
   * @param {Layout} layout
   * @returns {import("./canvas.js").Shape[]}
   */
  #shapes({ boxes, arrows }, labels, { centres, routes }) {
    const arrowShapes = arrows.map(({ from, to }, index) => ({
      top: centres[from].y,
      bottom: centres[to].y,
      behind: true,
      draw: () => drawArrow(routes[index], from === this.#selected || to === this.#selected),
    }));
    const boxShapes = boxes.map((box, index) => ({
      top: centres[index].y,
      bottom: centres[index].y,
      draw: () =>
        drawBox(box, labels[index], centres[index], {
          selected: index === this.#selected,
          matched: this.#matches.has(index),
          onclick: () => this.#select(index),
        }),
    }));
    return [...arrowShapes, ...boxShapes];
  }

  /** @param {number} index */
  #isBlocked(index) {
    return this.#boxes[index].node?.blocked ?? false;
  }

  #find() {
    const wanted = this.#search.value.trim().toLowerCase();
    this.#matches.clear();
    for (const [index, { title, node, inputs, outputs }] of wanted ? this.#boxes.entries() : []) {
      const weights = inputs.filter((name) => this.#values.get(name)?.weight);
      const names = [title, node?.layer, ...outputs, ...weights];
      if (names.some((name) => name?.toLowerCase().includes(wanted))) this.#matches.add(index);
    }
    this.#select(NONE);
    this.#step((index) => this.#matches.has(index));
  }

  /**
   * Selects the next box that passes a test, going round at the ends.
   * @param {(index: number) => boolean} test
   */
  #step(test, direction = 1) {
    const count = this.#boxes.length;
    const start = this.#selected === NONE && direction < 0 ? count : this.#selected;
    for (let distance = 1; distance <= count; distance++) {
      const index = (start + direction * distance + count) % count;
      if (!test(index)) continue;
      this.#canvas.reveal(this.#centres[index]);
      return this.#select(index);
    }
  }

  /** @param {number} index */
  #select(index) {
    this.#selected = index;
    this.#canvas.redraw();
    this.refresh();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    /** @type {Record<string, () => void>} */
    const commands = {
      ArrowDown: () => this.#step(() => true),
      ArrowUp: () => this.#step(() => true, -1),
      Escape: () => this.#select(NONE),
      "+": () => this.#canvas.zoomBy(ZOOM_STEP),
      "=": () => this.#canvas.zoomBy(ZOOM_STEP),
      "-": () => this.#canvas.zoomBy(1 / ZOOM_STEP),
    };
    if (event.ctrlKey || event.metaKey || !Object.hasOwn(commands, event.key)) return;
    event.preventDefault();
    commands[event.key]();
  }
}
