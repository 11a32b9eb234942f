// Makes up inputs for a model, from nothing but their names, types and shapes.

/**
 * @import { Tensor } from "../../wasm/browser.js"
 * @typedef {{ name: string, dtype: string, shape: number[] }} Input
 */

const IMAGE_SIDE = 224;
const TEXT_LINE_WIDTH = 320;
const SEQUENCE_LENGTH = 16;

/**
 * Picks a size for each dynamic dimension: one image of a usual size, or one short sequence.
 * @param {Tensor[]} inputs
 * @returns {Input[]}
 */
export function guessShapes(inputs) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  return inputs.map(({ name, dtype, shape }) => {
    const guess = (/** @type {number} */ axis) => {
      if (axis === 0) return 1;
      if (shape.length < 4) return SEQUENCE_LENGTH;
      if (axis === 1) return 3;
      return axis === 3 && Number(shape[2]) <= 64 ? TEXT_LINE_WIDTH : IMAGE_SIDE;
    };
    const sizeOf = (/** @type {number | string} */ size, /** @type {number} */ axis) => {
      if (typeof size === "number") return size;
      sizes.set(size, sizes.get(size) ?? guess(axis));
      return Number(sizes.get(size));
    };
    return { name, dtype, shape: shape.map(sizeOf) };
  });
}

const ARRAYS = {
  bool: Uint8Array,
  uint8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
};

/**
 * Detectors take the image's size and scale beside it. Other integers are 0, a valid index.
 * @param {Input} input
 * @param {Input[]} all
 */
export function generateData({ name, dtype, shape }, all) {
  const ArrayType = ARRAYS[/** @type {keyof typeof ARRAYS} */ (dtype)];
  if (!ArrayType) throw new Error(`An input of type ${dtype} cannot be generated.`);
  const data = new ArrayType(shape.reduce((product, size) => product * size, 1));
  const [, , height = IMAGE_SIDE, width = IMAGE_SIDE] =
    all.find((input) => input.shape.length === 4)?.shape ?? [];
  const columns = shape.at(-1) ?? 1;
  /** @type {(index: number) => number} */
  let valueAt = /^float(32|64)$/.test(dtype) ? Math.random : () => 0;
  if (/im_?(shape|size|info)/i.test(name))
    valueAt = (index) => [height, width][index % columns] ?? 1;
  if (/scale_factor/i.test(name)) valueAt = () => 1;
  for (let i = 0; i < data.length; i++) {
    data[i] = data instanceof BigInt64Array ? BigInt(valueAt(i)) : valueAt(i);
  }
  return data;
}
