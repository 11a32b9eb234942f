// One call of the library: from a source to a finished run of the core, on any platform.

import { Core } from "./core/core.js";
import { advise, ConversionError, diagnostic, explainCrash, say } from "./errors.js";
import { configOption } from "./options/parse.js";
import { describePair, wantedWeights, weightsHint } from "./sources/find.js";
import { findModel, findPairs } from "./sources/source.js";

/** @import { ModelFiles, Segment } from "./core/core.js" */
/** @import { Dictionary } from "./sources/dictionary.js" */
/** @import { InputFile, Storage } from "./sources/files.js" */
/** @import { Controls, Settings } from "./options/parse.js" */
/** @import { Item, Items } from "./sources/items.js" */
/** @import { BaseReport, Diagnostic, Inspection, Progress } from "./types.js" */

/**
 * What differs between Node and a browser. An object of this type serves one call.
 * @typedef {object} Platform
 * @property {(item: Item) => Promise<InputFile[]>} open A file, or all that a folder holds.
 * @property {(program: InputFile) => InputFile[]} beside The files near one that was given alone.
 * @property {(chunks: AsyncIterable<Uint8Array<ArrayBuffer>>) => AsyncGenerator<Uint8Array>} gunzip
 * @property {(chunks: AsyncIterable<Uint8Array>) => Promise<Storage>} store Keeps expanded data.
 * @property {() => void} checkUnchanged Throws if an input was modified since it was opened.
 * @property {() => Promise<void>} nextTurn Resolves once pending events have run.
 * @property {() => void} close
 * @property {() => Promise<typeof import("./verify/node.js")>} [loadVerifyTools]
 *
 * @typedef {object} Plan
 * @property {ModelFiles} model
 * @property {[string, ModelFiles][]} replacements
 * @property {Dictionary | null} dictionary
 * @property {InputFile[] | null} sampleFiles
 * @property {import("./picture/preprocessing.js").Preprocessing | null} [preprocessing]
 * @property {string} name The output's default file name.
 */

const PAUSE_INTERVAL_MS = 50;

export class Session {
  /** @type {Diagnostic[]} What JavaScript has to say, beside the core. */
  diagnostics = [];
  /** What archives have taken so far, which the limits bound. */
  unpacked = { files: 0, bytes: 0, packedBytes: 0 };
  /** @type {import("./verify/types.js").Verification | null} */
  verification = null;
  /** Whether a conversion's report has `nodes`. */
  listsNodes = true;
  #controls;
  #lastPause = Date.now();

  /**
   * @param {Core} core
   * @param {Platform} platform
   * @param {Settings} settings
   * @param {Controls} controls
   */
  constructor(core, platform, settings, controls) {
    this.core = core;
    this.platform = platform;
    this.settings = settings;
    this.#controls = controls;
  }

  /**
   * @template T
   * @param {WebAssembly.Module} module
   * @param {Platform} platform
   * @param {{ settings: Settings, controls: Controls }} options
   * @param {(session: Session) => T | Promise<T>} work
   * @returns {Promise<T>}
   */
  static async run(module, platform, { settings, controls }, work) {
    try {
      return await Session.#withCore(module, platform, settings, controls, work);
    } finally {
      platform.close();
    }
  }

  /**
   * @template T
   * @param {WebAssembly.Module} module
   * @param {Platform} platform
   * @param {Settings} settings
   * @param {Controls} controls
   * @param {(session: Session) => T | Promise<T>} work
   */
  static async #withCore(module, platform, settings, controls, work) {
    let core;
    try {
      controls.signal?.throwIfAborted();
      core = await Core.borrow(module);
      return await work(new Session(core, platform, settings, controls));
    } catch (error) {
      throw explainCrash(error);
    } finally {
      core?.release();
    }
  }

  /**
   * Works on the same files with a core and diagnostics of its own, which a failure takes with it.
   * @template T
   * @param {(session: Session) => Promise<T>} work
   */
  apart(work) {
    return Session.#withCore(this.core.module, this.platform, this.settings, this.#controls, work);
  }

  /**
   * Tells the caller how far the work is, and stops it if the caller has cancelled.
   * @param {Progress} progress
   */
  progress(progress) {
    this.#controls.signal?.throwIfAborted();
    this.#controls.onProgress?.(progress);
    this.#controls.signal?.throwIfAborted();
  }

  /** @param {Items} source */
  async listModels(source) {
    return (await findPairs(this, source, "list")).pairs.map(describePair);
  }

  /**
   * @param {Items} source
   * @returns {Promise<Inspection>}
   */
  async inspect(source) {
    const plan = await this.plan(source, "inspect");
    this.start("inspect", plan, this.dataFileName(plan));
    return this.report(plan);
  }

  /**
   * Settles which files a run will use.
   * @param {Items} source
   * @param {"convert" | "inspect"} action
   * @returns {Promise<Plan>}
   */
  async plan(source, action) {
    const { model, name, ...found } = await findModel(this, source, this.settings.model || null);
    const given = configOption(this.settings);
    const configs = given === null ? found.configs : given ? await this.platform.open(given) : [];
    const configuration = given === null ? found.configuration : configs[0];
    const needsWeights = action === "convert" && !this.settings.linkWeights;
    if (!needsWeights && model.weights?.kind !== "weights") model.weights = null;

    /** @type {Plan["replacements"]} */
    const replacements = [];
    for (const [operator, items] of this.settings.replaceOp) {
      replacements.push([operator, (await findModel(this, items, null)).model]);
    }

    const dictionary =
      action === "convert" && (this.settings.dictionary ?? configuration)
        ? await (await import("./sources/dictionary.js")).findDictionary(this, configuration)
        : null;
    const { sample } = this.settings;
    const sampleFiles = sample && action === "convert" ? await this.platform.open(sample) : null;
    const plan = { model, replacements, dictionary, sampleFiles, name };
    if (!this.settings.preprocess && (action === "inspect" || configs.length === 0)) return plan;
    const { planPreprocessing } = await import("./picture/preprocessing.js");
    return { ...plan, preprocessing: await planPreprocessing(this, plan, configs) };
  }

  /**
   * The name under which the model refers to its second file.
   * @param {Plan} plan
   * @param {string} [onnxName]
   */
  dataFileName({ model, name }, onnxName = name) {
    const { linkWeights, externalData, dataFileName } = this.settings;
    const chosen = [linkWeights, externalData, dataFileName].find((n) => n && n !== true);
    if (typeof chosen === "string") return chosen;
    return linkWeights ? (model.weights?.name ?? wantedWeights(model.program)) : `${onnxName}.data`;
  }

  /**
   * Another run on the same files. It takes the core, so this session must start afterwards.
   * @param {Partial<Settings>} changes
   */
  variant(changes) {
    const { signal } = this.#controls;
    return new Session(this.core, this.platform, { ...this.settings, ...changes }, { signal });
  }

  /**
   * If a check was asked for, throws unless the plan's conversion passes it.
   * @param {Plan} plan
   * @param {string} dataFileName
   */
  async verify(plan, dataFileName) {
    if (!this.settings.verify) return;
    await (await import("./verify/verify.js")).verifyPlan(this, plan, dataFileName, this.#controls);
  }

  /**
   * Runs the core, after which the outputs can be read.
   * @param {"convert" | "inspect"} action
   * @param {Plan} plan
   * @param {string} dataFileName
   */
  start(action, plan, dataFileName, { quiet = false } = {}) {
    const { model, replacements, dictionary } = plan;
    const settings = plan.preprocessing?.apply(this.settings) ?? this.settings;
    const metadata = [...settings.metadata];
    if (dictionary) metadata.push(["character", dictionary.text]);
    const run = (/** @type {boolean} */ isQuiet) =>
      this.core.run(action, {
        model,
        replacements,
        settings: { ...settings, metadata, dataFileName },
        // The writing that takes time comes later, when the segments are copied.
        onProgress: ({ stage, fraction }) =>
          !isQuiet && stage !== "writing" && this.progress({ stage, fraction }),
      });
    if (!run(quiet)) throw this.failure(plan);

    const misfit = dictionary?.misfit(this, JSON.parse(this.core.report(false)).outputs);
    if (!misfit) return;
    // The file must record what was allowed, and only a run tells the count of classes.
    metadata.push(["p2o_allowed", misfit.code]);
    if (misfit.severity === "error" || !run(true)) throw this.failure(plan);
  }

  /**
   * Fills `target` from a segment of an output.
   * @param {Plan} plan
   * @param {number} output
   * @param {Segment} segment
   * @param {Uint8Array} target
   * @param {number} skipped The number of the segment's bytes that come before.
   */
  readSegment(plan, output, { file, offset }, target, skipped) {
    if (file) file.read(target, offset + skipped);
    else if (!this.core.readOutput(output, target, offset + skipped)) throw this.failure(plan);
  }

  /**
   * A function to call with each number of bytes written.
   * @param {Segment[]} segments All that will be written.
   * @returns {(size: number) => Promise<void> | void}
   */
  writingProgress(segments) {
    const total = segments.reduce((sum, { size }) => sum + size, 0);
    let written = 0;
    this.progress({ stage: "writing", fraction: 0 });
    return (size) => {
      written += size;
      const progress = /** @type {const} */ ({ stage: "writing", fraction: written / total });
      return written === total ? this.progress(progress) : this.pace(progress);
    };
  }

  /**
   * For a long loop to call at every step: now and then it pauses and reports.
   * @param {Progress} progress
   */
  pace(progress) {
    if (Date.now() - this.#lastPause < PAUSE_INTERVAL_MS) return;
    this.#lastPause = Date.now();
    return this.pause().then(() => this.progress(progress));
  }

  /** Lets other events run, and stops if one of them has cancelled the call. */
  async pause() {
    await this.platform.nextTurn();
    this.#controls.signal?.throwIfAborted();
  }

  /**
   * The error for a run that the core has failed.
   * @param {Plan} plan
   */
  failure(plan) {
    const report = this.report(plan);
    const { program, weights } = plan.model;
    if (weights && plan.model.isMethod && report.diagnostics[0]?.code === "weights-mismatch") {
      report.diagnostics[0] = diagnostic(
        "error",
        "weights-mismatch",
        say`${program.name} is one method of a model, and ${weights.name} also holds the others' weights, with no names to tell them apart`,
        say`Export it without combine_params=True, which gives each method its own weights file.`,
      );
    }
    const missing = report.diagnostics.find(({ code }) => code === "missing-weights");
    const hint = missing && weightsHint(plan.model);
    if (hint) advise(missing, say`${hint} ${missing.facts.advice ?? ""}`);
    for (const each of report.diagnostics) plan.preprocessing?.suggestSizes?.(each);
    return new ConversionError(report.diagnostics, report);
  }

  /**
   * @template {BaseReport} T
   * @param {Plan} plan
   * @returns {T}
   */
  report({ model, dictionary, preprocessing }) {
    this.platform.checkUnchanged();
    const report = /** @type {T} */ (JSON.parse(this.core.report(this.listsNodes)));
    report.files = {
      program: model.program.path,
      weights: model.weights?.path ?? null,
      dictionary: dictionary?.name ?? null,
      config: preprocessing?.file ?? null,
    };
    report.diagnostics.push(
      ...this.diagnostics,
      ...[dictionary?.misfit(this, report.outputs) ?? []].flat(),
    );
    if (preprocessing) report.preprocessing = preprocessing.recipe;
    return Object.assign(report, this.verification && { verification: this.verification });
  }
}
