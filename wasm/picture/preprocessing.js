// Reads a model's config for its labels and its preprocessing, and has that built in if asked.

import { advise, ConversionError, failure, notice, say } from "../errors.js";
import { parseYaml } from "../sources/text.js";
import { readDetection } from "./detection.js";
import { fitToModel, pictureInput, sizesAfter, usualSizes } from "./fit.js";
import { OCR_RECIPES } from "./ocr.js";
import { readPaddleX } from "./paddlex.js";
import { readPaddleXModel } from "./paddlex-model.js";
import { readSegmentation } from "./segmentation.js";

/**
 * @import { Settings } from "../options/parse.js"
 * @import { Plan, Session } from "../session.js"
 * @import { InputFile } from "../sources/files.js"
 * @import { Diagnostic, Wording } from "../types.js"
 * @import { Recipe, Step } from "./types.js"
 * @import { Reading } from "./steps.js"
 *
 * @typedef {object} Preprocessing
 * @property {Recipe} recipe
 * @property {string | null} file The config that it is from.
 * @property {(settings: Settings) => Settings} apply The settings for a run of the core.
 * @property {(diagnostic: Diagnostic) => void} [suggestSizes] Fills in the advice to fix them.
 */

const READERS = [readPaddleX, readDetection, readSegmentation, readPaddleXModel];

/**
 * @param {Session} session
 * @param {Plan} plan
 * @param {InputFile[]} configs The likeliest first.
 * @returns {Promise<Preprocessing | null>}
 */
export async function planPreprocessing(session, plan, configs) {
  const { preprocess, config } = session.settings;
  if (typeof preprocess === "string" && Object.hasOwn(OCR_RECIPES, preprocess)) {
    const inputs = declaredInputs(session, plan);
    const reading = OCR_RECIPES[preprocess](pictureInput(inputs));
    return builtIn(session, plan, reading, null, inputs);
  }

  for (const file of configs) {
    let reading;
    try {
      reading = await read(file);
    } catch (error) {
      // Nobody asked for this config, so the model converts without it.
      if (preprocess || config || !(error instanceof ConversionError)) throw error;
      if (session.diagnostics.some(({ code }) => code === "dictionary-left-out")) continue;
      const { message } = error.diagnostics[0].facts;
      session.diagnostics.push(notice("bad-config", message, say`Its labels were left out.`));
    }
    if (!reading) continue;
    if (preprocess)
      return builtIn(session, plan, reading, file.path, declaredInputs(session, plan));
    const recipe = recipeOf(reading, knownSteps(reading), false);
    return {
      recipe,
      file: file.path,
      apply: (settings) => withMetadata(settings, recipe),
      suggestSizes: (diagnostic) => suggestSizes(diagnostic, usualSizes(recipe.steps ?? [])),
    };
  }
  if (!preprocess) return null;
  const message = configs[0]
    ? say`${configs[0].path} does not say how to prepare a picture`
    : say`the model has no inference.yml, infer_cfg.yml, model.yml or deploy.yaml beside it`;
  const advice = say`Give {option} the model's config, or for PaddleOCR one of ocr-det, ocr-rec and ocr-cls.`;
  throw failure("bad-config", message, advice, "preprocess");
}

/**
 * @param {Session} session
 * @param {Plan} plan
 * @param {Reading} reading
 * @param {string | null} file
 * @param {import("../types.js").Tensor[]} inputs
 * @returns {Preprocessing}
 */
function builtIn(session, plan, reading, file, inputs) {
  const steps = reading.steps();
  const recipe = recipeOf(reading, steps, true);
  const how = { steps, sideInputs: reading.sideInputs, isNamed: !file, sizes: sizesAfter(steps) };
  const apply = (/** @type {Settings} */ settings) =>
    withMetadata(Object.assign({ ...settings }, fitToModel(settings, inputs, how)), recipe);
  const preprocessing = { recipe, file, apply };
  // For a picture of a fixed size, the core's own arithmetic tells the size that the network gets.
  if (session.settings.inputShape.length > 0 && how.sizes.includes(-1)) {
    const cut = { outputs: [pictureInput(inputs)?.name ?? ""], noNms: false, rename: [] };
    const [{ shape }] = inspectWith(session, { ...plan, preprocessing }, cut).outputs;
    how.sizes = shape.slice(1).map((size) => (typeof size === "number" ? size : -1));
  }
  return preprocessing;
}

/**
 * @param {Reading} reading
 * @param {Step[] | null} steps
 * @param {boolean} isBuiltIn
 * @returns {Recipe}
 */
function recipeOf({ task, labels, threshold }, steps, isBuiltIn) {
  return JSON.parse(JSON.stringify({ task, labels, threshold, steps, isBuiltIn }));
}

/**
 * The core leaves SIZE in `--input-shape x=1,3,SIZE,SIZE`.
 * @param {Diagnostic} diagnostic
 * @param {number[]} sizes The channels, height and width. -1 is not known.
 */
function suggestSizes(diagnostic, sizes) {
  /** @type {(flags: string) => string} */
  const fill = (flags) =>
    flags.replace(/(?<==\d+,)(\w+,){2}\w+(?= |$)/, (shape) =>
      shape
        .split(",")
        .map((size, axis) => (size === "SIZE" && sizes[axis] > 0 ? sizes[axis] : size))
        .join(),
    );
  /** @type {(words: Wording) => Wording} */
  const filled = ({ template, values }) => ({
    template,
    values: values.map((value) => (typeof value === "string" ? fill(value) : filled(value))),
  });
  if (diagnostic.facts.advice) advise(diagnostic, filled(diagnostic.facts.advice));
}

/** @param {Reading} reading */
function knownSteps(reading) {
  try {
    return reading.steps();
  } catch (error) {
    if (error instanceof ConversionError) return null;
    throw error;
  }
}

/**
 * Steps that are built in have another key, so that no reader applies them twice.
 * @param {Settings} settings
 * @param {Recipe} recipe
 * @returns {Settings}
 */
function withMetadata(settings, { task, labels, steps, isBuiltIn }) {
  const entries = Object.entries({
    task: task !== "other" && task,
    labels: labels.length > 0 && JSON.stringify(labels),
    [isBuiltIn ? "preprocess_built_in" : "preprocess"]: steps && JSON.stringify(steps),
  }).filter(([key, value]) => value && !settings.metadata.some(([given]) => given === key));
  return {
    ...settings,
    metadata: [...settings.metadata, .../** @type {[string, string][]} */ (entries)],
  };
}

/**
 * @param {Session} session
 * @param {Plan} plan
 */
function declaredInputs(session, plan) {
  return inspectWith(session, plan, { inputShape: [], rename: [], preprocess: null }).inputs;
}

/**
 * @param {Session} session
 * @param {Plan} plan
 * @param {Partial<Settings>} changes
 */
function inspectWith(session, plan, changes) {
  const variant = session.variant({ ...changes, noOptimize: true });
  variant.start("inspect", plan, session.dataFileName(plan));
  return variant.report(plan);
}

/** @param {InputFile} file */
async function read(file) {
  const config = await parseYaml(file, (name, cause) =>
    failure("bad-config", say`cannot use the config ${name}: ${cause}`),
  );
  return config instanceof Object
    ? READERS.map((reader) => reader(config)).find(Boolean)
    : undefined;
}
