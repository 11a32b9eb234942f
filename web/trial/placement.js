// Which part of a picture the network saw, so that a map that it gives can be laid over it.

/**
 * @import { Recipe, Step } from "../../wasm/browser.js"
 * @typedef {{ width: number, height: number }} Size
 * @typedef {Size & { x: number, y: number }} Rectangle
 */

/**
 * The size after a step, to within the rounding of a pixel.
 * @param {Step} step
 * @param {number[]} size The height and the width.
 */
function sizeAfter(step, size) {
  const multiple = ("multiple" in step && step.multiple) || 1;
  const snap = "snap" in step && step.snap ? Math.round : Math.ceil;
  const snapped = (/** @type {number} */ side) =>
    Math.max(1, snap(Math.round(side) / multiple)) * multiple;
  if (step.step === "resize" || step.step === "crop") return [step.height, step.width];
  if (step.step === "pad" && size[0] + size[1] < (step.ifSumBelow ?? Infinity)) {
    return [step.height, step.width].map((side, i) => Math.max(side ?? 0, snapped(size[i])));
  }
  if (step.step !== "scale") return size;
  const [short, long] = size.toSorted((a, b) => a - b);
  const bounds = [step.height, step.width, step.short, step.long, step.longest];
  const factor = Math.min(
    ...[...size, short, long, long].map((side, i) => (bounds[i] ?? Infinity) / side),
  );
  const allowed = step.only ? Math[step.only === "shrink" ? "min" : "max"](1, factor) : factor;
  return size.map((side) => snapped(side * allowed));
}

/**
 * @param {Recipe} recipe
 * @param {Size} picture
 * @returns {Rectangle} In the picture's pixels. Padding lies outside it.
 */
export function placementOf({ steps }, picture) {
  let size = [picture.height, picture.width];
  const [start, extent] = [[0, 0], [...size]];
  for (const step of steps ?? []) {
    const next = sizeAfter(step, size);
    if (step.step === "crop" || step.step === "pad") {
      const before = step.step === "crop" ? 0.5 : (step.before ?? 0);
      for (const i of [0, 1]) {
        const added = ((next[i] - size[i]) * extent[i]) / size[i];
        start[i] -= added * before;
        extent[i] += added;
      }
    }
    size = next;
  }
  return { x: start[1], y: start[0], width: extent[1], height: extent[0] };
}
