// The library in Node.

import { failure, say } from "./errors.js";
import { convertToBlobs } from "./output/blobs.js";
import { planToFiles } from "./output/write.js";
import { toPath } from "./platform/disk.js";
import { withSession } from "./platform/node-session.js";
import { convertEach } from "./several.js";
import { parseSource } from "./sources/items.js";
import { outcomeOf } from "./verify/outcome.js";

export * from "./shared.js";

/**
 * @import { Conversion, FileConversion, Inspection, ModelEntry, OperatorList,
 *   Options, Outcome, Source, Verification } from "./types.js"
 */

/**
 * Converts a Paddle model to ONNX, in memory.
 * @param {Source} source
 * @param {Options} [options]
 * @returns {Promise<Conversion>}
 */
export function convert(source, options) {
  return withSession(options, (session) => convertToBlobs(session, parseSource(source)));
}

/**
 * Converts every model in the given folders and archives, and goes on after a failure.
 * @param {Source} source
 * @param {Options} [options]
 * @returns {Promise<Outcome<Conversion>[]>}
 */
export function convertAll(source, options) {
  return withSession(options, (session) =>
    convertEach(session, parseSource(source), convertToBlobs),
  );
}

/**
 * Converts a Paddle model of any size to an ONNX file, which is replaced only once it is whole.
 * @param {Source} source
 * @param {string | URL} outputPath
 * @param {Options} [options]
 * @returns {Promise<FileConversion>}
 */
export function convertFile(source, outputPath, options) {
  return withSession(options, async (session, platform) => {
    const isFileUrl = outputPath instanceof URL && outputPath.protocol === "file:";
    if (!isFileUrl && (typeof outputPath !== "string" || outputPath === "")) {
      throw failure("invalid-option", say`convertFile takes the output's path after the source`);
    }
    const plan = await session.plan(parseSource(source), "convert");
    return planToFiles(session, platform, plan, toPath(outputPath));
  });
}

/**
 * Converts a model, runs the result and compares it. Unlike `convert` with the option `verify`, it
 * resolves after a mismatch too.
 * @param {Source} source
 * @param {Options} [options]
 * @returns {Promise<Verification>}
 */
export function verify(source, options) {
  return outcomeOf(convert(source, { ...options, verify: true }));
}

/**
 * Describes a model, convertible or not. The program alone is enough.
 * @param {Source} source
 * @param {Options} [options]
 * @returns {Promise<Inspection>}
 */
export function inspect(source, options) {
  return withSession(options, (session) => session.inspect(parseSource(source)));
}

/**
 * Lists the models in a folder, an archive or a list of files.
 * @param {Source} source
 * @param {Options} [options]
 * @returns {Promise<ModelEntry[]>}
 */
export function listModels(source, options) {
  return withSession(options, (session) => session.listModels(parseSource(source)));
}

/**
 * Lists the Paddle operators that can be converted.
 * @param {Options} [options]
 * @returns {Promise<OperatorList>}
 */
export function listOperators(options) {
  return withSession(options, (session) => session.core.operators());
}
