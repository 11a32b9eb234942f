// How much room a box takes.

import { shortened } from "./diagram.js";

/** @import { Box } from "./diagram.js" */

export const LINE_HEIGHT = 14;

/** @param {Box} box */
export function titleOf({ title, node }) {
  return (node?.blocked ? "✕ " : "") + shortened(title);
}

/** @param {Box} box */
export function sizeOf(box) {
  // The font is monospaced, and a Chinese character takes two cells.
  const cells = (/** @type {string} */ text) => text.replace(/[\u2e80-\uffff]/g, "..").length;
  const widths = [48, cells(titleOf(box)) * 7.4, ...box.captions.map((line) => cells(line) * 6.4)];
  return { width: Math.max(...widths) + 28, height: 28 + LINE_HEIGHT * box.captions.length };
}
