// How boxes and arrows look.

import { svg } from "../dom.js";

/**
 * @import { Box } from "./diagram.js"
 * @import { Point, Size } from "./layout.js"
 * @typedef {{ title: string, caption: string }} Label
 */

const MAX_LABEL = 32;

/** Operators that are told apart by colour, as landmarks in a long graph. */
const FAMILIES = {
  weighted: /conv|matmul|^mul$|^fc$|linear$|lstm|gru|rnn|embedding|lookup/,
  norm: /norm|pool|interp/,
  activation: /relu|swish|sigmoid|gelu|silu|tanh|softmax|mish|elu$/,
};

/**
 * @param {Box} box
 * @param {string} caption
 * @returns {Label}
 */
export function labelOf({ title, node }, caption) {
  const shorten = (/** @type {string} */ text) =>
    text.length > MAX_LABEL ? `${text.slice(0, MAX_LABEL - 1)}…` : text;
  return { title: (node?.blocked ? "✕ " : "") + shorten(title), caption: shorten(caption) };
}

/**
 * @param {Label} label
 * @returns {Size}
 */
export function sizeOf({ title, caption }) {
  // The font is monospaced, and a Chinese character takes two cells.
  const cells = (/** @type {string} */ text) => text.replace(/[\u2e80-\uffff]/g, "..").length;
  return {
    width: Math.max(cells(title) * 7.4, cells(caption) * 6.4, 48) + 28,
    height: caption ? 40 : 28,
  };
}

/**
 * @param {Box} box
 * @param {Label} label
 * @param {Point} centre
 * @param {{ selected: boolean, matched: boolean, onclick: () => void }} state
 */
export function drawBox({ kind, node, nested }, label, { x, y }, { selected, matched, onclick }) {
  const { width, height } = sizeOf(label);
  const family = Object.entries(FAMILIES).find(
    ([, pattern]) => node && pattern.test(node.operator),
  )?.[0];
  const marks = Object.entries({ blocked: node?.blocked, nested, selected, matched }).filter(
    ([, on]) => on,
  );
  return svg(
    "g",
    {
      class: ["box", kind, family, ...marks.map(([name]) => name)].join(" "),
      transform: `translate(${x} ${y})`,
      onclick,
    },
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: node ? 7 : height / 2 }),
    svg("text", { y: label.caption ? -3 : 4 }, label.title),
    label.caption && svg("text", { class: "caption", y: 12 }, label.caption),
  );
}

/**
 * @param {Point[]} route
 * @param {boolean} selected
 */
export function drawArrow(route, selected) {
  let path = `M${route[0].x} ${route[0].y}`;
  for (let i = 1; i < route.length; i++) {
    const [from, to] = [route[i - 1], route[i]];
    // The last curve ends above the box, so that the arrow's head sits on a straight piece.
    const y = i === route.length - 1 ? to.y - 6 : to.y;
    const middle = (from.y + y) / 2;
    path += `C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${y}`;
  }
  return svg("path", {
    class: selected ? "arrow selected" : "arrow",
    d: `${path}v5m-3.5 -4.5l3.5 4.5l3.5 -4.5`,
  });
}
