// Sorts a sample's arrays into the model's inputs, Paddle's outputs, and inner values.

import { failure, say } from "../errors.js";
import { ARRAY_TYPES, describe, isFloat, valuesOf } from "./tensor.js";

/** @import { BaseReport, Inspection, Tensor } from "../types.js" */
/** @import { Subject } from "./converted.js" */
/** @import { Feed } from "./inputs.js" */
/** @import { TensorData } from "./tensor.js" */

/**
 * NumPy makes float64 and int64 unasked, so an input takes any array of its kind that fits.
 * @param {TensorData} array
 * @param {string} dtype
 * @returns {TensorData | null}
 */
function cast(array, dtype) {
  if (array.dtype === dtype) return array;
  if (isFloat(array) !== isFloat({ dtype }) || /float16|bool/.test(dtype)) return null;
  const [values, data] = [valuesOf(array), new ARRAY_TYPES[dtype](array.data.length)];
  for (let i = 0; i < data.length; i++) {
    if (data instanceof BigInt64Array) data[i] = BigInt(values[i]);
    else data[i] = Number(values[i]);
    if (!isFloat(array) && Number(data[i]) !== Number(values[i])) return null;
  }
  return { dtype, shape: array.shape, data };
}

/**
 * @param {TensorData} array
 * @param {Tensor} input
 */
function fitted(array, input) {
  const fits =
    array.shape.length === input.shape.length &&
    input.shape.every((size, axis) => typeof size !== "number" || size === array.shape[axis]);
  const tensor = fits ? cast(array, input.dtype) : null;
  if (tensor) return tensor;
  const shape = input.shape.map((size) => (typeof size === "number" ? size : "?"));
  throw failure(
    "bad-sample",
    say`the sample's ${input.name} is ${describe(array)}, and the model takes ${describe({ ...input, shape })}`,
    say`Save the very array that is fed to the model, with its batch axis.`,
  );
}

/** @implements {Subject} */
export class Sample {
  #arrays;

  /**
   * @param {Map<string, TensorData>} arrays
   * @param {BaseReport} report Has the file's names.
   * @param {Inspection} inspection Has Paddle's.
   */
  constructor(arrays, report, inspection) {
    this.#arrays = arrays;
    const unused = new Set(arrays.keys());
    const take = (/** @type {string[]} */ ...names) => {
      const name = names.find((each) => arrays.has(each));
      for (const each of names) unused.delete(each);
      return name === undefined ? undefined : arrays.get(name);
    };
    const held = [...arrays.keys()].join(", ");

    /** @type {Feed} */
    this.feed = new Map();
    for (const [k, input] of report.inputs.entries()) {
      const array = take(input.name, inspection.inputs[k].name);
      const advice = say`Name each array after its input, as in np.savez(file, x=x).`;
      if (!array)
        throw failure(
          "bad-sample",
          say`the sample lacks the input ${input.name}; it holds [${held}]`,
          advice,
        );
      this.feed.set(inspection.inputs[k].name, fitted(array, input));
    }

    const outputs = report.outputs.map(({ name }, k) =>
      take(name, inspection.outputs[k].name, `output_${k}`),
    );
    const advice = say`Name the outputs ${report.outputs.map(({ name }) => name).join(", ")}, or output_0, output_1 and so on.`;
    const given = outputs.filter((tensor) => tensor !== undefined);
    if (given.length > 0 && given.length < outputs.length) {
      const { name } = report.outputs[outputs.indexOf(undefined)];
      throw failure(
        "bad-sample",
        say`the sample has some outputs, but lacks ${name}; it holds [${held}]`,
        advice,
      );
    }
    this.expected = given.length > 0 ? given : null;

    // A mistyped output must not turn the check into a weaker one.
    const known = new Set(inspection.graph.values.map(({ name }) => name));
    const stray = [...unused].find((name) => !known.has(name));
    if (stray !== undefined) {
      throw failure(
        "bad-sample",
        say`the sample's ${stray} is no input, output or value of the model`,
        advice,
      );
    }
    this.hasInnerValues = unused.size > 0;
  }

  async outputs() {
    return this.expected ?? [];
  }

  /**
   * @param {Feed} _
   * @param {string[]} names
   */
  async values(_, names) {
    return names.map((name) => this.#arrays.get(name) ?? null);
  }
}
