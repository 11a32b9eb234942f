// What a model's outputs say about a picture. Places are in the picture's own pixels.

import { rangeOf, valuesOf } from "../../wasm/verify/tensor.js";
import { placementOf } from "./placement.js";
import { textRegions } from "./regions.js";

/**
 * @import { Recipe, Report } from "../../wasm/browser.js"
 * @import { TensorData } from "../../wasm/verify/tensor.js"
 * @import { Rectangle, Size } from "./placement.js"
 *
 * @typedef {{ id: number, label?: string, score: number }} Scored
 * @typedef {Scored & { corners: number[][] }} Outline
 * @typedef {{ name: string, dtype: string, shape: readonly number[], first: number[] }
 *   & ReturnType<typeof rangeOf>} Summary
 * @typedef {{ kind: "classes", classes: Scored[] }
 *   | { kind: "boxes" | "regions", outlines: Outline[], threshold: number }
 *   | { kind: "mask", ids: Uint16Array, size: Size, place: Rectangle, classes: Scored[] }
 *   | { kind: "text", text: string, score: number, hasDictionary: boolean }
 *   | { kind: "values", values: Summary[] }} Finding
 *
 * @typedef {{ shape: readonly number[], numbers: Float32Array }} Output
 * @typedef {{ recipe: Recipe, picture: Size, dictionary?: string[] }} Context
 */

const TOP_CLASSES = 5;
const FIRST_VALUES = 6;

/**
 * The index of the largest of `count` numbers that lie `stride` apart.
 * @param {Float32Array} numbers
 * @param {number} start
 * @param {number} count
 */
function argmax(numbers, start, count, stride = 1) {
  let best = 0;
  for (let i = 1; i < count; i++)
    if (numbers[start + i * stride] > numbers[start + best * stride]) best = i;
  return best;
}

/** Each gives nothing if the outputs are not of its form, as after a cut. */
const READERS =
  /** @type {Record<string, (outputs: Output[], context: Context) => Finding | undefined>} */ ({
    classification([{ shape, numbers }], { recipe }) {
      if (shape.length !== 2) return;
      const { min, max } = rangeOf(numbers);
      const powers = numbers.map((logit) => Math.exp(logit - max));
      const total = powers.reduce((sum, power) => sum + power, 0);
      const scores = min >= 0 && max <= 1 ? numbers : powers.map((power) => power / total);
      const classes = Array.from(scores, (score, id) => ({ id, label: recipe.labels[id], score }));
      return {
        kind: "classes",
        classes: classes.sort((a, b) => b.score - a.score).slice(0, TOP_CLASSES),
      };
    },

    /** A row starts with the class, the score, and the left, top, right and bottom. */
    detection(outputs, { recipe, picture }) {
      const table = outputs.find(
        ({ shape }) => shape.length === 2 && [1, 6, 7, 8].includes(shape[1]),
      );
      if (!table) return;
      const [count, columns] = table.shape;
      const rows = Array.from({ length: count }, (_, i) => [
        ...table.numbers.subarray(i * columns, (i + 1) * columns),
      ]).filter(([id]) => id >= 0 && columns > 1);
      // An SSD of Paddle 1 gives shares of the picture's sides.
      const isRelative = rows.every((row) =>
        row.slice(2, 6).every((number) => Math.abs(number) < 4),
      );
      const [x, y] = isRelative ? [picture.width, picture.height] : [1, 1];
      const outlines = rows.map(([id, score, left, top, right, bottom]) => {
        const corners = [
          [left, top],
          [right, top],
          [right, bottom],
          [left, bottom],
        ];
        return {
          id,
          label: recipe.labels[id],
          score,
          corners: corners.map(([a, b]) => [a * x, b * y]),
        };
      });
      return { kind: "boxes", outlines, threshold: recipe.threshold ?? 0.5 };
    },

    /** Class numbers as [N, H, W], [N, H, W, 1] or [N, 1, H, W], or scores as [N, C, H, W]. */
    segmentation([{ shape, numbers }], { recipe, picture }) {
      const sizes = shape.length === 4 && shape[3] === 1 ? shape.slice(0, 3) : shape;
      if (sizes.length < 3) return;
      const [height, width] = sizes.slice(-2);
      const channels = numbers.length / height / width;
      const ids = Uint16Array.from({ length: height * width }, (_, i) =>
        channels === 1 ? Math.round(numbers[i]) : argmax(numbers, i, channels, height * width),
      );
      const counts = new Map();
      for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
      const classes = [...counts].map(([id, count]) => ({
        id,
        label: recipe.labels[id],
        score: count / ids.length,
      }));
      classes.sort((a, b) => b.score - a.score);
      return {
        kind: "mask",
        ids,
        size: { width, height },
        place: placementOf(recipe, picture),
        classes,
      };
    },

    "text-detection"([{ shape, numbers }], { recipe, picture }) {
      if (shape.length !== 4 || shape[1] !== 1) return;
      const [height, width] = shape.slice(2);
      const place = placementOf(recipe, picture);
      const outlines = textRegions(numbers, width, recipe.threshold ?? 0.3).map(
        ({ score, corners }) => ({
          id: 0,
          score,
          corners: corners.map(([x, y]) => [
            place.x + (x / width) * place.width,
            place.y + (y / height) * place.height,
          ]),
        }),
      );
      return { kind: "regions", outlines, threshold: 0.6 };
    },

    /** CTC: class 0 is the blank, a repeat is one character, and the class after the last is a space. */
    "text-recognition"([{ shape, numbers }], { dictionary }) {
      if (shape.length !== 3) return;
      const [, steps, count] = shape;
      const path = Array.from({ length: steps }, (_, step) => argmax(numbers, step * count, count));
      const read = path.flatMap((id, step) =>
        id > 0 && id !== path[step - 1] ? { id, score: numbers[step * count + id] } : [],
      );
      const text = read
        .map(({ id }) => (dictionary ? (dictionary[id - 1] ?? " ") : `${id} `))
        .join("");
      const score = read.reduce((sum, one) => sum + one.score, 0) / read.length;
      return { kind: "text", text, score, hasDictionary: Boolean(dictionary) };
    },
  });

/**
 * @param {TensorData[]} tensors
 * @param {Report} report
 * @param {Size} picture
 * @param {string[]} [dictionary]
 * @returns {Finding}
 */
export function findingOf(tensors, report, picture, dictionary) {
  const outputs = tensors.map((tensor) => ({
    shape: tensor.shape,
    numbers: Float32Array.from(/** @type {ArrayLike<number>} */ (valuesOf(tensor)), Number),
  }));
  const values = outputs.map(({ shape, numbers }, index) => ({
    ...report.outputs[index],
    shape,
    ...rangeOf(numbers),
    first: [...numbers.subarray(0, FIRST_VALUES)],
  }));
  const recipe = values.every(({ nanCount }) => nanCount === 0) && report.preprocessing;
  return (
    (recipe && READERS[recipe.task]?.(outputs, { recipe, picture, dictionary })) || {
      kind: "values",
      values,
    }
  );
}
