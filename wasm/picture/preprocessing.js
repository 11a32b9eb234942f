// Reads a model's config for its labels and its preprocessing, and has that built in if asked.

import { ConversionError, failure, notice, say } from "../errors.js";
import { readDetection } from "./detection.js";
import { fitToModel, pictureInput } from "./fit.js";
import { OCR_RECIPES } from "./ocr.js";
import { readPaddleX } from "./paddlex.js";
import { readPaddleXModel } from "./paddlex-model.js";
import { readSegmentation } from "./segmentation.js";

/**
 * @import { Settings } from "../options/parse.js"
 * @import { Plan, Session } from "../session.js"
 * @import { InputFile } from "../sources/files.js"
 * @import { Recipe, Step } from "./types.js"
 * @import { Reading } from "./steps.js"
 *
 * @typedef {object} Preprocessing
 * @property {Recipe} recipe
 * @property {string | null} file The config that it is from.
 * @property {(settings: Settings) => Settings} apply The settings for a run of the core.
 */

const READERS = [readPaddleX, readDetection, readSegmentation, readPaddleXModel];
const MAX_FILE_SIZE = 16 << 20;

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
    return builtIn(reading, null, inputs);
  }

  for (const file of configs) {
    let reading;
    try {
      reading = await read(file);
    } catch (error) {
      // Nobody asked for this config, so the model converts without it.
      if (preprocess || config || !(error instanceof ConversionError)) throw error;
      const { message } = error.diagnostics[0].facts;
      session.diagnostics.push(notice("bad-config", message, say`Its labels were left out.`));
    }
    if (!reading) continue;
    if (preprocess) return builtIn(reading, file.path, declaredInputs(session, plan));
    const recipe = recipeOf(reading, knownSteps(reading), false);
    return { recipe, file: file.path, apply: (settings) => withMetadata(settings, recipe) };
  }
  if (!preprocess) return null;
  const message = configs[0]
    ? say`${configs[0].path} does not say how to prepare a picture`
    : say`the model has no inference.yml, infer_cfg.yml, model.yml or deploy.yaml beside it`;
  const advice = say`Give {option} the model's config, or for PaddleOCR one of ocr-det, ocr-rec and ocr-cls.`;
  throw failure("bad-config", message, advice, "preprocess");
}

/**
 * @param {Reading} reading
 * @param {string | null} file
 * @param {import("../types.js").Tensor[]} inputs
 * @returns {Preprocessing}
 */
function builtIn(reading, file, inputs) {
  const steps = reading.steps();
  const recipe = recipeOf(reading, steps, true);
  const how = { steps, sideInputs: reading.sideInputs, isNamed: !file };
  const apply = (/** @type {Settings} */ settings) =>
    withMetadata(Object.assign({ ...settings }, fitToModel(settings, inputs, how)), recipe);
  return { recipe, file, apply };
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
  const plain = session.variant({ inputShape: [], rename: [], preprocess: null, noOptimize: true });
  plain.start("inspect", plan, session.dataFileName(plan));
  return plain.report(plan).inputs;
}

/** @param {InputFile} file */
async function read(file) {
  const unusable = (/** @type {import("../errors.js").Phrase} */ message) =>
    failure("bad-config", message);
  if (file.size > MAX_FILE_SIZE) throw unusable(say`${file.path} is too large for a config`);
  const bytes = file.bytes();
  const encoding = { 65534: "utf-16le", 65279: "utf-16be" }[(bytes[0] << 8) | bytes[1]];
  let text;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw unusable(say`${file.path} is not UTF-8 text`);
  }
  const { parse } = await import("../../dist/yaml.js");
  let config;
  try {
    // Under the failsafe schema, labels such as no and 180 stay text.
    config = parse(text.replace(/\r\n?/g, "\n"), {
      schema: "failsafe",
      logLevel: "error",
      uniqueKeys: false,
    });
  } catch (error) {
    throw unusable(say`${file.path} is not valid YAML (${Object(error).message.split(/:?\n/)[0]})`);
  }
  return config instanceof Object
    ? READERS.map((reader) => reader(config)).find(Boolean)
    : undefined;
}
