// Seeded inputs that suit a model, guessed from its inputs' names, shapes and readers.

import { ARRAY_TYPES, isFloat, sizeOf } from "./tensor.js";

/** @import { Tensor } from "../types.js" */
/** @import { Program } from "./program.js" */
/** @import { TensorData } from "./tensor.js" */

/**
 * @typedef {Map<string, TensorData>} Feed
 * @typedef {{ name: string, dtype: string, shape: number[] }} SizedInput
 * @typedef {() => number} Random From 0 to 1.
 */

/** What to put for dynamic sizes. Most networks want multiples of 32, and some want one size. */
const SIZES = [
  { batch: 1, height: 96, width: 128, length: 7 },
  { batch: 2, height: 160, width: 192, length: 12 },
  { batch: 1, height: 160, width: 192, length: 12 },
  { batch: 1, height: 224, width: 224, length: 16 },
  { batch: 2, height: 224, width: 224, length: 16 },
  { batch: 1, height: 320, width: 320, length: 32 },
  { batch: 1, height: 32, width: 32, length: 1 },
  { batch: 1, height: 12, width: 12, length: 128 },
  { batch: 1, height: 640, width: 640, length: 512 },
];

/** Floats are spread from 0 to 1, then scaled. Fainter ones saturate less; the last suit a log. */
export const STYLES = [
  { offset: -1.5, scale: 3 },
  { offset: -0.5, scale: 1 },
  { offset: 0.05, scale: 0.9 },
];

const SAMPLES_PER_STEP = 301;
const IMAGE_FACTS = /^im(age)?_?(shape|size|info)$/i;

/**
 * Marsaglia's xorshift.
 * @param {string} seed
 * @returns {Random}
 */
function generator(seed) {
  let state = [...seed].reduce((hash, c) => Math.imul(hash ^ c.charCodeAt(0), 0x9e3779b1), 1) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/**
 * @param {Tensor} input
 * @param {(typeof SIZES)[number]} size
 * @param {boolean} usesLod
 */
function guessShape({ name, shape }, { batch, height, width, length }, usesLod) {
  const isSound = shape.length === 2 && /wav|audio|speech|signal/i.test(name);
  const sizes = shape.map(() => length * (isSound ? SAMPLES_PER_STEP : 1));
  if (shape.length >= 4) {
    const isChannelsLast = [1, 3].includes(Number(shape.at(-1))) && typeof shape[1] === "string";
    sizes.splice(-3, 3, ...(isChannelsLast ? [height, width, 3] : [3, height, width]));
  }
  const isSequence = usesLod && shape.length === 2 && !IMAGE_FACTS.test(name);
  if (!isSequence) sizes[0] = batch;
  return sizes;
}

/**
 * @param {Tensor[]} inputs
 * @param {boolean} usesLod
 * @returns {SizedInput[]}
 */
export function guessedShapes(inputs, usesLod, size = SIZES[0]) {
  /** @type {Map<string, number>} */
  const named = new Map();
  return inputs.map((input) => {
    const guesses = guessShape(input, size, usesLod);
    const shape = input.shape.map((declared, axis) => {
      if (typeof declared === "number") return declared;
      named.set(declared, named.get(declared) ?? guesses[axis]);
      return Number(named.get(declared));
    });
    return { name: input.name, dtype: input.dtype, shape };
  });
}

/**
 * The distinct sets of shapes to try, in order.
 * @param {Tensor[]} inputs
 * @param {{ usesLod: boolean, isOneAtATime: boolean }} model
 */
export function shapesToTry(inputs, { usesLod, isOneAtATime }) {
  const sizes = SIZES.filter(({ batch }) => batch === 1 || !isOneAtATime);
  const sets = sizes.map((size) => guessedShapes(inputs, usesLod, size));
  return [...new Map(sets.map((set) => [JSON.stringify(set), set])).values()];
}

/**
 * Patches of colour and rows of strokes, for trained networks to find, with noise against ties.
 * @param {Random} random
 * @param {number} height
 * @param {number} width
 * @returns {(channel: number, y: number, x: number) => number}
 */
function picture(random, height, width) {
  const colour = () => [random(), random(), random()];
  const background = colour();
  const ovals = Array.from({ length: 5 }, () => ({
    y: random() * height,
    x: random() * width,
    radius: (0.1 + 0.25 * random()) * Math.min(height, width),
    colour: colour(),
  }));
  const line = height <= 64 ? height : Math.min(32, height / 5);
  const stroke = Math.max(2, line / 8);
  const glyphs = Array.from({ length: Math.ceil(width / stroke) }, () => random() * 32);
  return (channel, y, x) => {
    const oval = ovals.find((each) => Math.hypot(y - each.y, x - each.x) < each.radius);
    const [column, band] = [Math.floor(x / stroke), Math.floor((y / line) * 7) - 1];
    const isInk = column % 4 > 0 && band >= 0 && band < 5 && (glyphs[column] >> band) & 1;
    const value = y < line ? Number(!isInk) : (oval?.colour ?? background)[channel % 3];
    return 0.9 * value + 0.1 * random();
  };
}

/** @param {readonly number[]} shape */
function imageLayout(shape) {
  if (shape.length !== 4) return null;
  const [, a, b, c] = shape;
  if ([1, 3].includes(a) && Math.min(b, c) >= 8)
    return { height: b, width: c, step: 1, plane: b * c };
  if ([1, 3].includes(c) && Math.min(a, b) >= 8) return { height: a, width: b, step: c, plane: 1 };
  return null;
}

/**
 * A function from an element's index to its value.
 * @param {SizedInput} input
 * @param {SizedInput[]} all
 * @param {Program} program
 * @param {number} style
 * @param {Random} random
 * @returns {(index: number) => number}
 */
function valuesFor(input, all, program, style, random) {
  const { name, dtype, shape } = input;
  const { offset, scale } = isFloat(input) ? STYLES[style] : { offset: 0, scale: 255 };
  const layout = imageLayout(shape);
  if (layout && (isFloat(input) || dtype === "uint8")) {
    const { height, width, step, plane } = layout;
    const size = sizeOf(shape.slice(1));
    const pictures = Array.from({ length: shape[0] }, () => picture(random, height, width));
    return (index) => {
      const pixel = Math.floor(index / step) % (height * width);
      const channel = Math.floor(index / plane) % (size / height / width);
      const paint = pictures[Math.floor(index / size)];
      return offset + scale * paint(channel, Math.floor(pixel / width), pixel % width);
    };
  }

  const columns = shape.at(-1) ?? 1;
  const image = all.map((each) => imageLayout(each.shape)).find(Boolean);
  if (image && IMAGE_FACTS.test(name)) return (i) => [image.height, image.width][i % columns] ?? 1;
  if (/^scale_factor$/i.test(name)) return (i) => [0.8, 1.25][i % 2];
  if (/mask/i.test(name)) return (i) => Number(columns === 1 || i % columns < columns - 1);
  if (isFloat(input)) {
    const isTransform = shape.length === 3 && shape[1] === columns && columns <= 4;
    if (!isTransform) return () => offset + scale * random();
    return (i) => Number((i % columns ** 2) % (columns + 1) === 0) + 0.3 * random();
  }
  const steps = all.find((each) => each.shape.length > 1)?.shape[1];
  if (steps && /len/i.test(name) && shape.length === 1) return (i) => Math.max(1, steps - 3 * i);
  const count = program.vocabularyOf(name) ?? 2;
  return () => Math.floor(random() * count);
}

/**
 * A number from -2 to 2 as the bits of a 16-bit float, rounded toward zero.
 * @param {string} dtype
 * @param {number} value
 */
function narrow(dtype, value) {
  const [bits] = new Uint32Array(Float32Array.of(value).buffer);
  if (dtype === "bfloat16") return bits >>> 16;
  const exponent = ((bits >>> 23) & 255) - 112;
  return ((bits >>> 16) & 0x8000) | (exponent > 0 ? (exponent << 10) | ((bits >>> 13) & 1023) : 0);
}

/**
 * @param {SizedInput[]} inputs
 * @param {Program} program
 * @param {number} style An index of STYLES.
 * @param {string} seed
 * @returns {Feed}
 */
export function seededFeed(inputs, program, style, seed) {
  return new Map(
    inputs.map((input) => {
      const { name, dtype, shape } = input;
      const valueAt = valuesFor(input, inputs, program, style, generator(`${seed}/${name}`));
      const data = new ARRAY_TYPES[dtype](sizeOf(shape));
      for (let i = 0; i < data.length; i++) {
        if (data instanceof BigInt64Array) data[i] = BigInt(Math.floor(valueAt(i)));
        else data[i] = data instanceof Uint16Array ? narrow(dtype, valueAt(i)) : valueAt(i);
      }
      return [name, { dtype, shape, data }];
    }),
  );
}

/**
 * The feed with relative noise on its large tensors of floats or pixels, which leaves sizes and scales be.
 * @param {Feed} feed
 * @param {number} amount Its opposite gives the opposite noise, so one of the two breaks a near tie.
 * @param {string} seed
 * @returns {Feed}
 */
export function jittered(feed, amount, seed) {
  const random = generator(`jitter/${seed}`);
  const shake = (/** @type {number} */ value) => value * (1 + amount * 3.5 * (random() - 0.5));
  // A picture's pixels move by a whole level or not at all.
  const nudge = (/** @type {number} */ level) => {
    const step = random() < Math.abs(amount) * 127 ? Math.sign(amount * (random() - 0.5)) : 0;
    return Math.min(255, Math.max(0, level + step));
  };
  return new Map(
    [...feed].map(([name, tensor]) => {
      const data = /** @type {Float32Array} */ (tensor.data);
      const move = /^float(32|64)$/.test(tensor.dtype) ? shake : tensor.dtype === "uint8" && nudge;
      return [name, move && data.length > 16 ? { ...tensor, data: data.map(move) } : tensor];
    }),
  );
}
