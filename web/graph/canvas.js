// Pans and zooms a drawing, and tells which rows of it are in sight.

/** @import { Point, Size } from "./layout.js" */

const MIN_ZOOM = 0.1;
const MAX_ZOOM = 2.5;
const DRAG_THRESHOLD = 4;

export class Canvas {
  #picture;
  #onMove;
  #size = { width: 1, height: 1 };
  #zoom = 1;

  /**
   * @param {HTMLElement} element It scrolls, and holds the drawing.
   * @param {(rows: [top: number, bottom: number]) => void} onMove
   */
  constructor(element, onMove) {
    this.element = element;
    this.#picture = /** @type {SVGElement} */ (element.firstElementChild);
    this.#onMove = onMove;
    element.onscroll = () => this.#report();
    new ResizeObserver(() => this.#report()).observe(element);
    this.#panByMouse();
    this.#zoomByGesture();
  }

  /** @param {Size} size */
  resize(size) {
    this.#size = size;
    this.#picture.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
    this.#setZoom(this.#zoom);
  }

  /**
   * Scrolls a point to the upper part, clear of the details that cover the bottom.
   * @param {Point} point
   */
  reveal({ x, y }) {
    const { clientWidth, clientHeight } = this.element;
    this.element.scrollTo(x * this.#zoom - clientWidth / 2, y * this.#zoom - clientHeight / 4);
    this.#report();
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
    this.#report();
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

  #report() {
    const { scrollTop, clientHeight } = this.element;
    const [top, bottom] = [scrollTop - clientHeight / 2, scrollTop + clientHeight * 1.5];
    this.#onMove([top / this.#zoom, bottom / this.#zoom]);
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
