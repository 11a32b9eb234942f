// Joins the steps to a model's inputs, and writes them as the pairs that the core takes.

import { invalidOption, say } from "../errors.js";
import { refusal } from "./steps.js";

/**
 * @import { Settings } from "../options/parse.js"
 * @import { Tensor } from "../types.js"
 * @import { Step } from "./types.js"
 * @import { SideInputs } from "./steps.js"
 */

const NAME = "image";

/** @param {Tensor[]} inputs */
export function pictureInput(inputs) {
  return inputs.find(({ shape }) => shape.length === 4);
}

/**
 * The channels, height and width that the steps give. -1 follows the picture.
 * @param {Step[]} steps
 */
export function sizesAfter(steps) {
  let [channels, height, width] = [3, -1, -1];
  for (const step of steps) {
    if (step.step === "channels") channels = step.order === "grey" ? 1 : channels;
    else if (step.step === "line")
      [height, width] = [step.height, step.widest === step.width ? step.width : -1];
    else if (step.step === "resize" || step.step === "crop") ({ height, width } = step);
    else if (step.step === "scale" || (step.step === "pad" && step.atLeast))
      [height, width] = [-1, -1];
    else if (step.step === "pad") {
      const { multiple = 1 } = step;
      const padded = (/** @type {number} */ side) =>
        side < 0 ? side : Math.ceil(side / multiple) * multiple;
      [height, width] = [step.height ?? padded(height), step.width ?? padded(width)];
    }
  }
  return [channels, height, width];
}

/**
 * The same, with the width that a line of text has unless it is longer.
 * @param {Step[]} steps
 */
export function usualSizes(steps) {
  return sizesAfter(
    steps.map((step) => (step.step === "line" ? { ...step, widest: step.width } : step)),
  );
}

/**
 * The settings for a run of the core that builds the steps in. The network is converted for the
 * sizes that they give, and the options' names and shapes are those of the new input.
 * @param {Settings} settings
 * @param {Tensor[]} inputs As Paddle declares them.
 * @param {{ steps: Step[], sideInputs?: SideInputs, isNamed: boolean, sizes: number[] }} recipe
 */
export function fitToModel(settings, inputs, { steps, sideInputs = {}, isNamed, sizes }) {
  const picture = pictureInput(inputs);
  if (!picture) throw refusal(say`the model has no input for a picture`);
  const declared = picture.shape.slice(1).map((size) => Number(size) || -1);
  // PaddleOCR's exports declare sizes that its own code does not keep to.
  const checked = isNamed ? declared.slice(0, 1) : declared;
  if (checked.some((size, axis) => size > 0 && sizes[axis] > 0 && size !== sizes[axis])) {
    const [given, taken] = [sizes, declared].map((list) => list.join("×").replaceAll("-1", "?"));
    throw refusal(say`the preprocessing gives pictures of ${given}, but the model takes ${taken}`);
  }

  const fixedBatch = inputs.map(({ shape }) => shape[0]).find((size) => typeof size === "number");
  const shape = newShape(settings) ?? [`${fixedBatch ?? -1}`, "-1", "-1"];
  const batch = Number(shape[0]) || -1;
  /** @type {Record<string, unknown>[]} */
  const feeds = [];
  const inputShape = inputs.map((input) => {
    const facts = Object.hasOwn(sideInputs, input.name) ? sideInputs[input.name] : undefined;
    if (input !== picture && (input.shape.length !== 2 || facts?.length !== input.shape[1])) {
      throw refusal(
        say`the model has the input ${input.name}, which does not follow from a picture`,
      );
    }
    feeds.push({ step: "feed", facts });
    return [input.name, [batch, ...(facts ? [facts.length] : sizes)].join()];
  });
  const name = settings.rename.find(([old]) => old === NAME)?.[1] ?? NAME;
  const preprocess = [{ step: "input", name, shape }, ...steps, ...feeds].flatMap((step) =>
    Object.entries(step).flatMap(([key, value]) =>
      [value ?? []].flat().map((item) => [key, `${item === true ? 1 : item}`]),
    ),
  );
  return { inputShape, rename: settings.rename.filter(([old]) => old !== NAME), preprocess };
}

/**
 * The batch, height and width that the options give the new input.
 * @param {Settings} settings
 */
function newShape({ inputShape }) {
  if (inputShape.length === 0) return undefined;
  const [[name, text]] = inputShape;
  const [batch, height, width, channels, ...more] = text.split(",");
  const isRight = inputShape.length === 1 && [NAME, ""].includes(name) && more.length === 0;
  if (isRight && channels === "3") return [batch, height, width];
  const message = say`with --preprocess, {option} is for the picture, as in image=1,480,640,3`;
  throw invalidOption("inputShape", message);
}
