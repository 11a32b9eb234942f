// --verify: sets up a check for a session's model, and turns its verdict into diagnostics.

import { ConversionError, diagnostic, failure, invalidOption, say } from "../errors.js";
import { planToBlobs } from "../output/blobs.js";
import { precisionOf } from "./bounds.js";
import { check } from "./check.js";
import { guessedShapes } from "./inputs.js";
import { Program } from "./program.js";
import { Sample } from "./sample.js";

/** @import { Controls, Settings } from "../options/parse.js" */
/** @import { Plan, Session } from "../session.js" */
/** @import { Diagnostic, Inspection, Report } from "../types.js" */
/** @import { Convert, Subject } from "./converted.js" */
/** @import { Feed } from "./inputs.js" */
/** @import { Paddle } from "./paddle.js" */
/** @import { TensorData } from "./tensor.js" */
/** @import { Verification } from "./types.js" */

/**
 * @param {Verification} verification
 * @returns {Diagnostic}
 */
function mismatch({ truth, runs, innerValues, firstDifference, failure: reason }) {
  const values = [...runs.flatMap(({ outputs }) => outputs), ...innerValues];
  const wrong = values.find(({ verdict }) => verdict === "differs");
  const what = wrong ? say`${wrong.name} ${wrong.detail}` : reason;
  const message = {
    sample: say`the result differs from the sample: ${what}`,
    paddle: say`the result differs from Paddle's: ${what}`,
    plain: say`the result differs from the plain conversion's: ${what}`,
  }[truth];
  if (firstDifference) {
    const { operator, place, value, detail } = firstDifference;
    const advice = say`The first operator that differs is ${operator}: ${value} ${detail}.`;
    return { ...diagnostic("error", "verify-mismatch", message, advice), operator, place };
  }
  const advice =
    truth === "sample"
      ? say`Check that the sample is of this model. A sample's outputs cannot name the operator; --python can.`
      : say`No single operator was found to differ. Try --no-optimize.`;
  return diagnostic("error", "verify-mismatch", message, advice);
}

/**
 * What the verdict does not say by itself.
 * @param {Verification} verification
 * @returns {Diagnostic[]}
 */
function diagnosticsOf(verification) {
  const { verdict, truth, runs, innerValues, failure: reason } = verification;
  if (verdict === "differs") return [mismatch(verification)];
  if (verdict === "unproven") {
    const message =
      runs.length > 0
        ? say`nothing was proved: the outputs are empty on both sides, or hang on near ties`
        : say`nothing was proved: ${reason}`;
    const advice = say`Give a --sample on which the model runs and finds something.`;
    return [diagnostic("error", "verify-unproven", message, advice)];
  }
  const outputs = runs.flatMap((run) => run.outputs);
  const proved = new Set(outputs.filter((o) => o.verdict === "matches").map(({ name }) => name));
  const open = [...new Set(outputs.map(({ name }) => name))].filter((name) => !proved.has(name));
  const partly = (/** @type {Parameters<typeof failure>[1][]} */ ...words) =>
    diagnostic("notice", "verify-partial", words[0], words[1]);
  const notices = [];
  if (truth === "plain") {
    notices.push(
      partly(
        say`Paddle was not asked: the file was compared with this converter's own plain conversion`,
        say`To compare with Paddle, give --python, or a --sample with Paddle's outputs.`,
      ),
    );
  }
  if (open.length > 0) {
    const names = open.join(", ");
    notices.push(
      partly(
        innerValues.length > 0
          ? say`${names}: empty on both sides or hanging on near ties, so only the values before were compared`
          : say`${names}: empty on both sides or hanging on near ties, so not proved`,
        say`Give a --sample on which the model runs and finds something.`,
      ),
    );
  }
  return notices;
}

/**
 * The shapes that the user wants for seeded inputs, with guesses for the rest.
 * @param {readonly (readonly [string, string])[]} given
 * @param {Inspection} inspection
 * @param {string[]} names The inputs' names in the file.
 * @param {Program} program
 */
function chosenShapes(given, { inputs }, names, program) {
  if (given.length === 0) return null;
  const fixed = [...inputs];
  for (const [name, text] of given) {
    const k = inputs.findIndex(
      (input, i) => name === input.name || name === names[i] || (!name && inputs.length === 1),
    );
    if (k < 0) throw invalidOption("verifyShape", say`{option} names ${name}, which is no input`);
    const declared = inputs[k].shape;
    const shape = text ? text.split(",").map(Number) : [];
    const fits = (/** @type {number} */ size, /** @type {number} */ axis) =>
      size >= 0 && (typeof declared[axis] === "string" || declared[axis] === size);
    if (shape.length !== declared.length || !shape.every(fits)) {
      const takes = declared.map((size) => (typeof size === "string" ? "?" : size));
      throw invalidOption(
        "verifyShape",
        say`{option} has ${text} for ${names[k]}, which takes ${takes}`,
      );
    }
    fixed[k] = { ...inputs[k], shape };
  }
  return guessedShapes(fixed, program.usesLod);
}

/**
 * @param {typeof Paddle} PaddleClass
 * @param {Session} session
 * @param {Plan} plan
 * @param {{ inspection: Inspection, program: Program, signal?: AbortSignal }} model
 * @param {Subject} plain
 */
function newPaddle(PaddleClass, { settings }, { model }, { inspection, program, signal }, plain) {
  const isCut = settings.outputs.length > 0 || settings.noNms;
  const names = [...inspection.graph.arguments, ...settings.inputValue.map(([name]) => name)];
  /** With preprocessing in the graph, Paddle gets what that makes. @param {Feed} feed */
  const networkFeed = async (feed) => {
    if (names.every((name) => feed.get(name)?.dtype === program.dtypeOf(name))) return feed;
    const tensors = /** @type {TensorData[]} */ (await plain.values(feed, names));
    return new Map(names.map((name, k) => [name, tensors[k]]));
  };
  return new PaddleClass({
    python: settings.python,
    signal,
    outputs: isCut ? inspection.graph.results : null,
    networkFeed,
    isPir: inspection.format === "pir",
    files: model,
    weightNames: program.weightNames,
  });
}

/**
 * Converts the plan's model as the session will deliver it, and checks that. The findings go into
 * the session's report.
 * @param {Session} session
 * @param {Plan} plan
 * @param {string} dataFileName
 * @param {Controls} controls
 * @throws {ConversionError} Unless the result matches.
 */
export async function verifyPlan(session, plan, dataFileName, { runtime: given, signal }) {
  const { settings, platform } = session;
  const tools = await platform.loadVerifyTools?.();
  const runtime = given ?? (await tools?.loadRuntime());
  if (!runtime || (settings.python && !tools)) {
    throw failure(
      "verify-unavailable",
      runtime ? say`a browser cannot start Python` : say`verifying needs ONNX Runtime`,
      say`In a browser, pass onnxruntime-web as the option runtime, and Paddle's outputs as a sample.`,
    );
  }
  const arrays =
    plan.sampleFiles && (await (await import("./npz.js")).readNpz(session, plan.sampleFiles));
  const conversion = await planToBlobs(session.variant({}), plan, dataFileName);
  if (settings.linkWeights && conversion.report.weights.count > 0 && !plan.model.weights) {
    throw failure(
      "missing-weights",
      say`verifying needs the weights, also when they are only linked`,
    );
  }

  // Without the renames, the inputs and outputs are in the same order under Paddle's names.
  /** @type {Partial<Settings>} */
  const unnamed = { rename: [], linkWeights: false };
  /** @type {Convert} */
  const convert = (changes) =>
    planToBlobs(session.variant({ ...unnamed, ...changes }), plan, dataFileName);
  const inspect = () => {
    const inspector = session.variant(unnamed);
    inspector.start("inspect", plan, dataFileName);
    return /** @type {Inspection} */ (inspector.report(plan));
  };
  let inspection = inspect();
  // Where a target ends the file early, what it is compared with must end there too.
  if (inspection.diagnostics.some(({ code }) => code.startsWith("ends-before-"))) {
    unnamed.outputs = inspection.graph.results;
    inspection = inspect();
  }
  const program = new Program(inspection.graph);
  const names = conversion.report.inputs.map(({ name }) => name);

  /** @type {Paddle[]} */
  const started = [];
  const startPaddle = async (/** @type {Subject} */ plain) => {
    const PaddleClass = /** @type {typeof Paddle} */ (tools?.Paddle);
    const facts = { inspection, program, signal };
    started.push(newPaddle(PaddleClass, session.variant(unnamed), plan, facts, plain));
    await started[0].start();
    return started[0];
  };
  try {
    session.verification = await check({
      conversion,
      convert,
      inspection,
      program,
      runtime,
      precision: program.isQuantized ? "int8" : precisionOf(settings),
      sample: arrays ? new Sample(arrays, conversion.report, inspection) : null,
      shapes: chosenShapes(settings.verifyShape, inspection, names, program),
      startPaddle: settings.python ? startPaddle : null,
      pause: () => session.pause(),
    });
  } finally {
    await started[0]?.close();
  }

  const diagnostics = diagnosticsOf(session.verification);
  session.diagnostics.push(...diagnostics);
  if (session.verification.verdict === "matches") return;
  const report = { ...conversion.report, verification: session.verification };
  report.diagnostics.push(...session.diagnostics);
  throw new ConversionError(report.diagnostics, report);
}
