// The steps that every toolkit's preprocessing is reduced to, and a config's way to them.

import { failure, say, show } from "../errors.js";

/**
 * @import { Recipe, Step } from "./types.js"
 *
 * @typedef {Record<string, any>} Config As YAML's failsafe schema gives it: every scalar is text.
 * @typedef {Record<string, (settings: Settings) => Step | Step[]>} Transforms By a toolkit's names.
 *
 * @typedef {Omit<Recipe, "steps" | "isBuiltIn"> & { steps: () => Step[], sideInputs?: SideInputs }} Reading
 *   Labels can be had from a config whose steps are refused.
 * @typedef {Record<string, string[]>} SideInputs The facts of the picture that each one takes.
 */

export const IMAGENET = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] };
export const BGR = /** @type {Step} */ ({ step: "channels", order: "bgr" });

/** OpenCV's methods that can be built in, by the numbers and the names that configs have for them. */
const INTERPOLATIONS = /** @type {const} */ ({
  0: "nearest",
  1: "linear",
  2: "cubic",
  nearest: "nearest",
  linear: "linear",
  cubic: "cubic",
  bicubic: "cubic",
});

/** @param {unknown} value */
export const isUnset = (value) => value == null || /^(null|~|)$/i.test(`${value}`);

/** @param {unknown} value */
export const isTrue = (value) => /^(true|yes|on|1)$/i.test(`${value}`);

/** @param {unknown} list */
export const textsOf = (list) => (Array.isArray(list) ? list.map(String) : []);

/** @param {import("../errors.js").Phrase} cause */
export function refusal(cause) {
  const advice = say`Leave out {option}, and prepare the picture in your own code.`;
  return failure("unsupported-preprocessing", cause, advice, "preprocess");
}

/** The settings of one of a toolkit's transforms. One that nothing reads is refused. */
export class Settings {
  #name;
  #values;
  #unread;

  /**
   * @param {string} name
   * @param {unknown} values
   */
  constructor(name, values) {
    this.#name = name;
    this.#values = /** @type {Config} */ (values instanceof Object ? values : {});
    this.#unread = new Set(Object.keys(this.#values).filter((key) => this.has(key)));
  }

  /** @param {string} key */
  has(key) {
    return !isUnset(this.#values[key]);
  }

  /**
   * @param {string} key
   * @returns {never}
   */
  refuse(key) {
    const [name, value] = [this.#name, show(this.#values[key])];
    throw refusal(
      this.has(key)
        ? say`the preprocessing step ${name} cannot be built in with ${key}: ${value}`
        : say`the preprocessing step ${name} lacks its ${key}`,
    );
  }

  /**
   * @param {string} key
   * @param {unknown} [fallback] Without one, the setting must be there.
   */
  #read(key, fallback) {
    this.#unread.delete(key);
    return this.has(key) ? this.#values[key] : (fallback ?? this.refuse(key));
  }

  /** @param {string[]} keys Those that do not bear on the picture; all of them if none is named. */
  ignore(...keys) {
    for (const key of keys.length > 0 ? keys : this.#unread) this.#unread.delete(key);
    return /** @type {Step[]} */ ([]);
  }

  /**
   * @param {string} key
   * @param {boolean} fallback
   */
  flag(key, fallback) {
    return isTrue(this.#read(key, fallback));
  }

  /**
   * @template T
   * @param {string} key
   * @param {Record<string, T>} meanings By the setting in lower case.
   * @param {string} fallback
   */
  choice(key, meanings, fallback) {
    const word = `${this.#read(key, fallback)}`.toLowerCase();
    return Object.hasOwn(meanings, word) ? meanings[word] : this.refuse(key);
  }

  /** @param {string} key */
  interpolation(key = "interp", fallback = "linear") {
    return this.choice(key, INTERPOLATIONS, fallback);
  }

  /**
   * One number stands for `count` equal ones. A number may be a fraction, such as 1./255.
   * @param {string} key
   * @param {number} count
   * @param {number | number[]} [fallback]
   */
  numbers(key, count, fallback) {
    const numbers = [this.#read(key, fallback)].flat().map((text) => {
      const [above, below = 1, ...rest] = `${text}`.split("/").map(Number);
      return Number.isFinite(above / below) && rest.length === 0 ? above / below : this.refuse(key);
    });
    if (numbers.length === 1) return Array.from({ length: count }, () => numbers[0]);
    return numbers.length === count ? numbers : this.refuse(key);
  }

  /**
   * @param {string} key
   * @param {number} [fallback]
   */
  number(key, fallback) {
    return this.numbers(key, 1, fallback)[0];
  }

  /**
   * @param {string} key
   * @param {number} count
   * @param {number | number[]} [fallback]
   */
  sizes(key, count = 2, fallback = undefined) {
    const sizes = this.numbers(key, count, fallback);
    const areSizes = sizes.every((size) => Number.isInteger(size) && size > 0 && size <= 2 ** 15);
    return areSizes ? sizes : this.refuse(key);
  }

  /**
   * @param {string} key
   * @param {number} [fallback]
   */
  size(key, fallback) {
    return this.sizes(key, 1, fallback)[0];
  }

  /**
   * A size where 0 or less stands for none.
   * @param {string} key
   * @param {number} fallback
   */
  limit(key, fallback) {
    return this.number(key, fallback) > 0 ? this.size(key, fallback) : undefined;
  }

  /**
   * (x * scale - mean) / std, in the picture's own levels.
   * @param {{ mean: number | number[], std: number | number[] }} defaults
   * @returns {Step & { step: "normalize" }}
   */
  normalization(defaults, scale = 1 / 255) {
    const [mean, std] = /** @type {const} */ (["mean", "std"]).map((key) =>
      this.numbers(key, 3, defaults[key]).map((number) => Number((number / scale).toPrecision(12))),
    );
    if (std.some((number) => !number || !Number.isFinite(number))) this.refuse("std");
    return { step: "normalize", mean, std };
  }

  finish() {
    for (const key of this.#unread) this.refuse(key);
  }
}

/**
 * @param {unknown} list Of `{ type: "Name", ...settings }`, or of `{ Name: settings }`.
 * @param {Transforms} transforms
 * @param {"bytes" | "floats"} pixels What the toolkit holds a decoded picture as.
 * @returns {Step[]}
 */
export function stepsOf(list, transforms, pixels = "bytes") {
  const steps = (isUnset(list) ? [] : [list].flat()).flatMap((item) => {
    const { type, ...rest } =
      item instanceof Object ? /** @type {Config} */ (item) : { type: item };
    const [name, values] = type ? [type, rest] : (Object.entries(rest)[0] ?? ["{}"]);
    if (!Object.hasOwn(transforms, name)) {
      throw refusal(say`the preprocessing step ${name} cannot be built in`);
    }
    const settings = new Settings(name, values);
    const made = transforms[name](settings);
    settings.finish();
    return made;
  });
  // Resizing a picture of bytes gives bytes again.
  let isBytes = pixels === "bytes";
  return steps.map((step) => {
    isBytes &&= step.step !== "normalize" && step.step !== "pad";
    return isBytes && /^(resize|scale)$/.test(step.step) ? { ...step, bytes: true } : step;
  });
}

/**
 * Resizes to a size, or to the largest that fits it either way round, and then up to a multiple.
 * @param {number[]} size The height and the width.
 * @param {{ keepsRatio?: boolean, multiple?: number, interpolation: import("./types.js").Interpolation }} how
 * @returns {Step}
 */
export function resizing(size, { keepsRatio, multiple, interpolation }) {
  const [short, long] = [Math.min(...size), Math.max(...size)];
  if (keepsRatio) return { step: "scale", short, long, multiple, interpolation };
  const [height, width] = size.map((side) => Math.ceil(side / (multiple ?? 1)) * (multiple ?? 1));
  return { step: "resize", height, width, interpolation };
}
