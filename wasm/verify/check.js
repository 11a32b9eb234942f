// Runs a conversion, and compares it with the best truth at hand.

import { reasonOf } from "../errors.js";
import { Converted } from "./converted.js";
import { STYLES, seededFeed, shapesToTry } from "./inputs.js";
import { isFloat, rangeOf, valuesOf } from "./tensor.js";
import { firstDifference } from "./trace.js";
import { anyDiffers, judge } from "./trial.js";

/** @import { Settings } from "../options/parse.js" */
/** @import { Inspection } from "../types.js" */
/** @import { Precision } from "./bounds.js" */
/** @import { Convert, Subject } from "./converted.js" */
/** @import { Feed, SizedInput } from "./inputs.js" */
/** @import { Program } from "./program.js" */
/** @import { Sample } from "./sample.js" */
/** @import { Runnable, Runtime } from "./runtime.js" */
/** @import { TensorData } from "./tensor.js" */
/** @import { Judgement, Nature } from "./trial.js" */
/** @import { CheckedRun, CheckedValue, Verification } from "./types.js" */

/**
 * @typedef {object} Job
 * @property {Runnable} conversion
 * @property {Convert} convert
 * @property {Inspection} inspection Has Paddle's names for the inputs and outputs.
 * @property {Program} program
 * @property {Runtime} runtime
 * @property {Precision} precision
 * @property {Sample | null} sample
 * @property {SizedInput[] | null} shapes For seeded inputs, instead of guessed ones.
 * @property {((plain: Subject) => Promise<Subject & { version: string }>) | null} startPaddle
 * @property {() => Promise<void>} pause Lets other events run, and throws if the call is cancelled.
 */

/**
 * The plain conversion undoes each setting that changes how a model is computed, and keeps those
 * that change what it computes.
 * @type {Partial<Settings>}
 */
const PLAIN = {
  noOptimize: true,
  opset: 0,
  fp16: false,
  int8Weights: false,
  target: "",
  avoid: [],
};
const SEEDED_RUNS = 2;
const FIRST_VALUES = 6;
const SATURATION = 0.01;

/**
 * @param {string[]} names
 * @param {TensorData[]} tensors
 * @param {Judgement} judgement
 * @returns {CheckedValue[]}
 */
function summarize(names, tensors, { findings, tolerances }) {
  return tensors.map((tensor, k) => {
    const values = valuesOf(tensor);
    const tolerance = tolerances[k] ?? tolerances[0];
    const { verdict, cause, detail, error, strayShare, excused } = findings[k] ?? findings[0];
    return {
      name: names[k],
      dtype: tensor.dtype,
      shape: [...tensor.shape],
      ...rangeOf(values),
      first: Array.from({ length: Math.min(values.length, FIRST_VALUES) }, (_, i) =>
        Number(values[i]),
      ),
      verdict,
      cause: cause ?? null,
      detail: detail ?? null,
      error: Number.isFinite(error) ? Number(error) : null,
      bound: tolerance.bound,
      measure: tolerance.rms ? "rms" : "largest",
      strayShare: strayShare ?? 0,
      excused: excused ?? 0,
    };
  });
}

/** @param {CheckedValue[]} values */
const prove = (values) => values.every(({ verdict }) => verdict === "matches");

/** @param {CheckedValue[]} values */
const proveWhatTheyHold = (values) =>
  values.some(({ verdict }) => verdict === "matches") &&
  values.every(({ verdict }) => verdict === "matches" || verdict === "empty");

/**
 * Probabilities that are all but 0 or 1 hide most errors.
 * @param {TensorData} tensor
 */
function isSaturated(tensor) {
  const values = /** @type {Float32Array} */ (valuesOf(tensor));
  return isFloat(tensor) && values.every((p) => Math.abs(Math.abs(p - 0.5) - 0.5) < SATURATION);
}

/** @param {TensorData[]} tensors */
const haveNan = (tensors) => tensors.some((tensor) => rangeOf(valuesOf(tensor)).nanCount > 0);

class Check {
  /** @type {Verification} */
  result = {
    verdict: "unproven",
    truth: "plain",
    paddleVersion: null,
    runs: [],
    innerValues: [],
    firstDifference: null,
    failure: null,
  };
  /** The inputs of the last run. @type {Feed | null} */
  #feed = null;
  #isAlwaysSaturated = true;

  /** @param {Job} job */
  constructor(job) {
    const { runtime, convert, inspection, program, precision } = job;
    /** @type {Convert} */
    const plainly = (changes) => convert({ ...PLAIN, ...changes });
    this.job = job;
    this.delivered = new Converted({ runtime, convert, inspection, optimize: true });
    this.plain = new Converted({ runtime, convert: plainly, inspection, optimize: false });
    /** What can be asked about any input. @type {Subject} */
    this.reference = this.plain;
    /** @type {Nature} */
    this.nature = { precision, selects: program.selects };
  }

  async perform() {
    const { job, result } = this;
    const { sample } = job;
    const paddle = await job.startPaddle?.(this.plain);
    if (paddle) {
      this.reference = paddle;
      result.paddleVersion = paddle.version;
    }
    result.truth = sample?.expected ? "sample" : paddle ? "paddle" : "plain";
    if (
      !(await this.#attempt(
        "ONNX Runtime cannot load the file",
        this.delivered.open(job.conversion),
      ))
    ) {
      return;
    }

    if (sample) await this.#runSample(sample);
    else await this.#runSeeded();
    const feed = this.#feed;
    if (!feed) return;
    if (result.verdict !== "differs") await this.#conclude(feed);
    if (result.verdict !== "differs" || result.failure) return;
    const witness = !paddle && sample?.hasInnerValues ? sample : this.reference;
    const run = { feed, program: this.job.program, precision: this.nature.precision };
    const search = firstDifference(this.delivered, witness, run);
    result.firstDifference = await this.#attempt("the operator could not be traced", search);
  }

  /**
   * Settles the verdict of runs in which nothing differs.
   * @param {Feed} feed
   */
  async #conclude(feed) {
    const { result } = this;
    const isProved = result.runs.some(({ outputs }) => prove(outputs));
    // A detector that finds nothing is not proved by the rest of its outputs.
    const suffices =
      !this.nature.selects && result.runs.some((run) => proveWhatTheyHold(run.outputs));
    const canAsk = result.truth !== "sample" || this.reference !== this.plain;
    const isQuantized = this.nature.precision === "int8";
    if (canAsk && (!isProved || this.#isAlwaysSaturated || isQuantized))
      await this.#compareInner(feed);
    // The deep layers of a quantised network may be too sensitive to compare, and the early ones not.
    const inner = result.innerValues.filter(
      ({ verdict }) => !isQuantized || verdict !== "unstable",
    );
    if (result.innerValues.some(({ verdict }) => verdict === "differs")) result.verdict = "differs";
    else if (isProved || suffices || proveWhatTheyHold(inner)) result.verdict = "matches";
    if (result.verdict !== "unproven") result.failure = null;
  }

  /**
   * Null, with the reason noted, if a model refuses.
   * @template T
   * @param {string} what
   * @param {Promise<T>} work
   */
  async #attempt(what, work) {
    try {
      return await work;
    } catch (error) {
      this.result.failure ??= `${what}: ${reasonOf(error).replace(/\s+/g, " ").trim()}`;
      return null;
    } finally {
      await this.job.pause();
    }
  }

  /** @param {Feed} feed */
  #ask(feed) {
    const name = this.reference === this.plain ? "the plain conversion" : "Paddle";
    return this.#attempt(`${name} does not run these inputs`, this.reference.outputs(feed));
  }

  /**
   * @param {Feed} feed
   * @param {TensorData[]} expected
   * @param {"actual" | "expected"} side The one that can be computed again.
   * @returns {Promise<CheckedRun | null>}
   */
  async #run(feed, expected, side) {
    const { inputs, outputs } = this.job.conversion.report;
    this.#feed = feed;
    this.result.failure = null;
    const start = performance.now();
    const actual = await this.#attempt("the file does not run", this.delivered.outputs(feed));
    const milliseconds = Math.round(performance.now() - start);
    if (!actual) {
      this.result.verdict = "differs";
      return null;
    }
    this.#isAlwaysSaturated &&= expected.every(isSaturated);
    const subject = side === "actual" ? this.delivered : this.reference;
    const again = (/** @type {Feed} */ nearby) => subject.outputs(nearby);
    const judgement = await judge({ feed, actual, expected, again, side }, this.nature);
    if (anyDiffers(judgement.findings)) this.result.verdict = "differs";
    return {
      inputs: [...feed.values()].map(({ dtype, shape }, k) => ({
        name: inputs[k].name,
        dtype,
        shape: [...shape],
      })),
      outputs: summarize(
        outputs.map(({ name }) => name),
        actual,
        judgement,
      ),
      milliseconds,
    };
  }

  /** @param {Sample} sample */
  async #runSample({ feed, expected }) {
    const outputs = expected ?? (await this.#ask(feed));
    const run = outputs && (await this.#run(feed, outputs, expected ? "actual" : "expected"));
    if (run) this.result.runs.push(run);
  }

  /**
   * Tries inputs of these shapes until some prove something. False if the reference runs none.
   * @param {SizedInput[]} inputs
   */
  async #runShapes(inputs) {
    const { result } = this;
    /** @type {CheckedRun | null} */
    let run = null;
    for (const style of STYLES.keys()) {
      const feed = seededFeed(inputs, this.job.program, style, `${result.runs.length}/${style}`);
      const expected = await this.#ask(feed);
      if (!expected) break;
      if (haveNan(expected) && !run && style < STYLES.length - 1) continue;
      if (haveNan(expected) && run) break;
      run = await this.#run(feed, expected, "expected");
      if (!run || result.verdict === "differs" || prove(run.outputs)) break;
    }
    if (run) result.runs.push(run);
    return run !== null;
  }

  async #runSeeded() {
    const { result } = this;
    const { inspection, shapes } = this.job;
    const { usesLod } = this.job.program;
    const isOneAtATime = usesLod || inspection.diagnostics.some(({ code }) => /^one-/.test(code));
    const candidates = shapes
      ? [shapes]
      : shapesToTry(inspection.inputs, { usesLod, isOneAtATime });
    const isDone = () => result.verdict === "differs" || result.runs.length === SEEDED_RUNS;
    const accepted = [];
    for (const inputs of candidates) {
      if (!isDone() && (await this.#runShapes(inputs))) accepted.push(inputs);
    }
    // A model of one size gets other values instead.
    if (!isDone() && accepted.length > 0) await this.#runShapes(accepted[0]);
    if (result.verdict !== "differs" && result.runs.length > 0) result.failure = null;
  }

  /**
   * Where the outputs prove little, what they were computed from can still be compared.
   * @param {Feed} feed
   */
  async #compareInner(feed) {
    const compare = async () => {
      const candidates = this.job.program.valuesBeforeChoices();
      const known = candidates.length > 0 ? await this.reference.values(feed, candidates) : [];
      const names = candidates.filter((_, k) => known[k]);
      if (names.length === 0) return [];
      const valuesIn = async (/** @type {Subject} */ subject, /** @type {Feed} */ inputs) =>
        (await subject.values(inputs, names)).filter((tensor) => tensor !== null);
      const actual = await valuesIn(this.delivered, feed);
      const expected = known.filter((tensor) => tensor !== null);
      const again = (/** @type {Feed} */ nearby) => valuesIn(this.reference, nearby);
      const nature = { ...this.nature, selects: false };
      return summarize(
        names,
        actual,
        await judge({ feed, actual, expected, again, side: "expected" }, nature),
      );
    };
    const values = await this.#attempt("no inner value could be compared", compare());
    this.result.innerValues = values ?? [];
  }
}

/**
 * @param {Job} job
 * @returns {Promise<Verification>}
 */
export async function check(job) {
  const underWay = new Check(job);
  try {
    await underWay.perform();
    return underWay.result;
  } finally {
    await underWay.delivered.close();
    await underWay.plain.close();
  }
}
