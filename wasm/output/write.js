// Streams a conversion to disk. A model and its data file are replaced as a pair, or not at all.

import fs from "node:fs";
import paths from "node:path";
import { DATA_FILE, MODEL_FILE } from "../core/core.js";
import { failure, say } from "../errors.js";
import { statOrNull } from "../platform/disk.js";
import { destinationOf, linkedName, placeBeside, writing } from "./destination.js";
import { Stage } from "./stage.js";

/**
 * @import { NodePlatform } from "../platform/disk.js"
 * @import { Plan, Session } from "../session.js"
 * @import { FileConversion, Report } from "../types.js"
 * @import { Destination } from "./destination.js"
 */

/** Small enough to stay in the processor's cache between the read and the write. */
const BUFFER_SIZE = 1 << 20;
/** From this size on, another thread writes one buffer while the next is filled. */
const OVERLAP_FROM = 16 << 20;

/**
 * @param {Session} session
 * @param {NodePlatform} platform
 * @param {Plan} plan
 * @param {string} outputPath
 * @returns {Promise<FileConversion>}
 */
export async function planToFiles(session, platform, plan, outputPath) {
  const model = destinationOf(session, platform, outputPath);
  const dataName = session.settings.linkWeights
    ? linkedName(session, platform, plan, model)
    : session.dataFileName(plan, paths.basename(model.target));
  await session.verify(plan, dataName);
  session.start("convert", plan, dataName);

  const segments = [MODEL_FILE, DATA_FILE].map((output) => session.core.segments(output));
  const dataPath = segments[DATA_FILE].length > 0 ? placeBeside(model, dataName) : null;
  const data = dataPath ? destinationOf(session, platform, dataPath) : null;
  if (data?.isStream) throw failure("write-failed", say`${dataPath} is not a plain file`);
  const isOwnName = dataName === `${paths.basename(model.target)}.data`;
  if (data?.mode !== undefined && model.mode === undefined && !isOwnName) {
    const message = say`${dataPath} exists, and may hold another model's weights`;
    throw failure("write-failed", message, say`Remove it, or give another --data-file-name.`);
  }
  const advance = session.writingProgress(segments.flat());
  if (model.isStream) {
    await writeOutput(session, plan, MODEL_FILE, model, outputPath, advance);
    return { outputPath, dataPath, report: session.report(plan) };
  }

  const stage = writing(outputPath, () => new Stage(model.target));
  try {
    await writeOutput(session, plan, MODEL_FILE, model, stage.path("model"), advance);
    if (data) await writeOutput(session, plan, DATA_FILE, data, stage.path("data"), advance);
    const report = /** @type {Report} */ (session.report(plan));
    await stage.claim(() => session.pause());
    if (data && statOrNull(model.target)) {
      session.start("convert", plan, stage.dataName, { quiet: true });
      await writeOutput(session, plan, MODEL_FILE, model, stage.path("bridge"), () => {});
    }
    await session.pause();
    await stage.commit(dataPath).catch((error) => rethrow(outputPath, error));
    return { outputPath, dataPath, report };
  } finally {
    stage.close();
  }
}

/** @type {(path: string, error: unknown) => void} */
function rethrow(path, error) {
  writing(path, () => {
    if (error) throw error;
  });
}

/**
 * @param {Session} session
 * @param {Plan} plan
 * @param {number} output
 * @param {Destination} destination
 * @param {string} location Where it is written for now.
 * @param {(size: number) => Promise<void> | void} advance
 */
async function writeOutput(session, plan, output, { path, mode }, location, advance) {
  // Appending leaves what the shell has redirected standard output to as it was.
  const descriptor = writing(path, () => fs.openSync(location, "a", mode));
  let [buffer, spare] = [Buffer.allocUnsafeSlow(BUFFER_SIZE), Buffer.allocUnsafeSlow(BUFFER_SIZE)];
  let [filled, written] = [0, 0];
  /** @type {Promise<unknown> | undefined} A write on another thread, which gives its error. */
  let underWay;
  const flush = async () => {
    rethrow(path, await underWay);
    const bytes = buffer.subarray(0, filled);
    if (written < OVERLAP_FROM) writing(path, () => fs.writeFileSync(descriptor, bytes));
    else underWay = new Promise((resolve) => fs.writeFile(descriptor, bytes, resolve));
    [buffer, spare, filled, written] = [spare, buffer, 0, written + filled];
    await advance(bytes.length);
  };

  try {
    if (mode !== undefined && (fs.fstatSync(descriptor).mode & 0o777) !== mode) {
      writing(path, () => fs.fchmodSync(descriptor, mode));
    }
    for (const segment of session.core.segments(output)) {
      for (let done = 0; done < segment.size; ) {
        const size = Math.min(segment.size - done, BUFFER_SIZE - filled);
        session.readSegment(plan, output, segment, buffer.subarray(filled, filled + size), done);
        done += size;
        filled += size;
        if (filled === BUFFER_SIZE) await flush();
      }
    }
    if (filled > 0) await flush();
    rethrow(path, await underWay);
  } finally {
    await underWay;
    writing(path, () => fs.closeSync(descriptor));
  }
}
