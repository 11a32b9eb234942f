// A surface to pan and zoom, on which only what is in sight exists as elements.

import { html, svg } from "../dom.js";
import { labelled } from "../language.js";

/**
 * @import { Point, Size } from "./layout.js"
 * @typedef {{ top: number, bottom: number, behind?: boolean, draw: () => SVGElement }} Shape
 */

const MIN_ZOOM = 0.1;
const MAX_ZOOM = 2.5;
const DRAG_THRESHOLD = 4;

export class Canvas {
  #back = svg("g");
  #front = svg("g");
  #picture = svg("svg", { "aria-hidden": "true" }, this.#back, this.#front);
  element = html(
    "div",
    { class: "canvas", tabindex: 0, role: "application", ...labelled("graph.canvas") },
    this.#picture,
  );
  /** @type {Shape[]} */
  #shapes = [];
  /** @type {Map<Shape, SVGElement>} */
  #drawn = new Map();
  #size = { width: 1, height: 1 };
  #zoom = 1;

  constructor() {
    this.element.onscroll = () => this.#drawVisible();
    new ResizeObserver(() => this.#drawVisible()).observe(this.element);
    this.#panByMouse();
    this.#zoomByGesture();
  }

  /**
   * @param {Shape[]} shapes
   * @param {Size} size
   */
  show(shapes, size) {
    this.#shapes = shapes;
    this.#size = size;
    this.#picture.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
    this.#setZoom(this.#zoom);
    this.redraw();
  }

  redraw() {
    for (const element of this.#drawn.values()) element.remove();
    this.#drawn.clear();
    this.#drawVisible();
  }

  /**
   * Scrolls a point to the upper part, clear of the details that cover the bottom.
   * @param {Point} point
   */
  reveal({ x, y }) {
    const { clientWidth, clientHeight } = this.element;
    this.element.scrollTo(x * this.#zoom - clientWidth / 2, y * this.#zoom - clientHeight / 4);
    this.#drawVisible();
  }

  /**
   * @param {number} factor
   * @param {Point} [anchor] The point of the window that stays still.
   */
  zoomBy(factor, anchor) {
    const frame = this.element.getBoundingClientRect();
    const { x, y } = anchor ?? { x: frame.x + frame.width / 2, y: frame.y + frame.height / 4 };
    const before = this.#picture.getBoundingClientRect();
    this.#setZoom(this.#zoom * factor);
    const after = this.#picture.getBoundingClientRect();
    const growth = after.width / before.width;
    this.element.scrollBy(
      after.x + (x - before.x) * growth - x,
      after.y + (y - before.y) * growth - y,
    );
    this.#drawVisible();
  }

  fitWidth() {
    this.zoomBy(Math.min(1, this.element.clientWidth / this.#size.width) / this.#zoom);
  }

  resetZoom() {
    this.#setZoom(1);
  }

  /** @param {number} zoom */
  #setZoom(zoom) {
    this.#zoom = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, zoom));
    this.#picture.setAttribute("width", `${this.#size.width * this.#zoom}`);
    this.#picture.setAttribute("height", `${this.#size.height * this.#zoom}`);
  }

  #drawVisible() {
    const { scrollTop, clientHeight } = this.element;
    const top = (scrollTop - clientHeight / 2) / this.#zoom;
    const bottom = (scrollTop + clientHeight * 1.5) / this.#zoom;
    const isVisible = (/** @type {Shape} */ shape) => shape.bottom >= top && shape.top <= bottom;
    for (const [shape, element] of this.#drawn) {
      if (isVisible(shape)) continue;
      element.remove();
      this.#drawn.delete(shape);
    }
    for (const shape of this.#shapes) {
      if (!isVisible(shape) || this.#drawn.has(shape)) continue;
      this.#drawn.set(shape, (shape.behind ? this.#back : this.#front).appendChild(shape.draw()));
    }
  }

  /** Fingers and wheels scroll by themselves. */
  #panByMouse() {
    /** @type {Point | null} */
    let last = null;
    this.#picture.onpointerdown = ({ pointerType, button, x, y }) => {
      last = pointerType === "mouse" && button === 0 ? { x, y } : null;
    };
    this.element.onpointermove = ({ pointerId, buttons, x, y }) => {
      if (!buttons) last = null;
      if (!last) return;
      const isDragging = this.element.hasPointerCapture(pointerId);
      if (!isDragging && Math.hypot(x - last.x, y - last.y) < DRAG_THRESHOLD) return;
      // The capture also keeps the end of a drag from clicking a shape.
      this.element.setPointerCapture(pointerId);
      this.element.scrollBy(last.x - x, last.y - y);
      last = { x, y };
    };
  }

  #zoomByGesture() {
    const onWheel = (/** @type {WheelEvent} */ event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100), event);
    };
    let spread = 0;
    const onTouch = (/** @type {TouchEvent} */ { type, touches }) => {
      if (touches.length !== 2) return;
      const [a, b] = touches;
      const latest = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
      const middle = { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 };
      if (type === "touchmove" && spread > 0) this.zoomBy(latest / spread, middle);
      spread = latest;
    };
    this.element.addEventListener("wheel", onWheel, { passive: false });
    this.element.addEventListener("touchstart", onTouch, { passive: true });
    this.element.addEventListener("touchmove", onTouch, { passive: true });
  }
}
