// Streams a conversion to disk. An earlier output is replaced only once the new one is whole.

import fs from "node:fs";
import paths from "node:path";
import { DATA_FILE, MODEL_FILE } from "../core/core.js";
import { diagnostic, failure, reasonOf } from "../errors.js";
import { DiskFile, statOrNull, temporaryPath, writeFully } from "../platform/disk.js";

/** @import { NodePlatform } from "../platform/disk.js" */
/** @import { Items } from "../sources/items.js" */
/** @import { Plan, Session } from "../session.js" */
/** @import { FileConversion, Report } from "../types.js" */

/** Small enough to stay in the processor's cache between the read and the write. */
const BUFFER_SIZE = 1 << 20;
/** From this size on, another thread writes one buffer while the next is filled. */
const OVERLAP_FROM = 16 << 20;

class OutputFile {
  /** @type {number | null} */
  #descriptor = null;
  /** @type {string | null} */
  #temporary = null;
  #path;
  #target;
  #existing;
  #size = 0;
  /** The write under way on another thread, which gives its error, if any. @type {Promise<unknown>} */
  #writing = Promise.resolve(null);

  /**
   * @param {string} path
   * @param {NodePlatform} platform
   */
  constructor(path, platform) {
    this.#path = path;
    this.#existing = statOrNull(path);
    if (this.#existing?.isDirectory() || /[/\\]$/.test(path)) {
      throw failure("write-failed", `the output ${path} is a folder`, "Name a file in it.");
    }
    const input = this.#existing && platform.findInput(this.#existing);
    if (input) {
      const message = `the output ${path} would overwrite the input ${input.path}`;
      throw failure("output-is-input", message, "Choose another name for the output.");
    }
    this.#target = this.#existing?.isFile() ? fs.realpathSync(path) : path;
  }

  /** @param {Uint8Array} bytes They must stay as they are until the next call has ended. */
  async write(bytes) {
    await this.#finishWriting();
    this.#size += bytes.length;
    this.#attempt(() => {
      this.#descriptor ??= this.#open();
      const descriptor = this.#descriptor;
      if (this.#size < OVERLAP_FROM) writeFully(descriptor, bytes);
      else this.#writing = new Promise((resolve) => fs.writeFile(descriptor, bytes, resolve));
    });
  }

  async close() {
    await this.#finishWriting();
    const descriptor = this.#descriptor;
    this.#descriptor = null;
    if (descriptor !== null) this.#attempt(() => fs.closeSync(descriptor));
  }

  commit() {
    const temporary = this.#temporary;
    if (temporary) this.#attempt(() => fs.renameSync(temporary, this.#target));
    this.#temporary = null;
  }

  async discard() {
    this.#writing = this.#writing.then(() => null);
    try {
      await this.close();
    } finally {
      if (this.#temporary) fs.rmSync(this.#temporary, { force: true });
    }
  }

  async #finishWriting() {
    const error = await this.#writing;
    this.#attempt(() => {
      if (error) throw error;
    });
  }

  #open() {
    // A device or a pipe is written to, never replaced.
    if (this.#existing && !this.#existing.isFile()) return fs.openSync(this.#target, "w");
    const folder = paths.dirname(this.#target);
    if (!statOrNull(folder)) fs.mkdirSync(folder, { recursive: true });
    const temporary = temporaryPath(folder);
    const descriptor = fs.openSync(temporary, "wx", (this.#existing?.mode ?? 0o666) & 0o777);
    this.#temporary = temporary;
    return descriptor;
  }

  /** @param {() => void} action */
  #attempt(action) {
    try {
      action();
    } catch (error) {
      const message = `cannot write ${this.#path}: ${reasonOf(error)}`;
      throw failure("write-failed", message, "Choose a place that you can write to, with room.");
    }
  }
}

/**
 * @param {Session} session
 * @param {NodePlatform} platform
 * @param {Items} source
 * @param {(defaultName: string) => string} chooseOutputPath
 * @returns {Promise<FileConversion>}
 */
export async function convertToFiles(session, platform, source, chooseOutputPath) {
  const plan = await session.plan(source, "convert");
  const outputPath = chooseOutputPath(plan.name);
  const files = new Map([[MODEL_FILE, new OutputFile(outputPath, platform)]]);
  const folder = paths.dirname(outputPath);
  let dataName = session.dataFileName(plan, paths.basename(outputPath));
  if (session.settings.linkWeights) dataName = linkName(session, plan, outputPath, dataName);
  session.start("convert", plan, dataName);

  const segments = [MODEL_FILE, DATA_FILE].map((output) => session.core.segments(output));
  const dataPath = segments[DATA_FILE].length > 0 ? paths.join(folder, dataName) : null;
  if (dataPath && paths.resolve(dataPath) === paths.resolve(outputPath)) {
    throw failure("invalid-option", `the model and its external data are both named ${dataName}`);
  }
  if (dataPath) files.set(DATA_FILE, new OutputFile(dataPath, platform));

  const advance = session.writingProgress(segments.flat());
  let [buffer, spare] = [Buffer.allocUnsafeSlow(BUFFER_SIZE), Buffer.allocUnsafeSlow(BUFFER_SIZE)];
  try {
    for (const [output, file] of files) {
      let filled = 0;
      for (const segment of segments[output]) {
        for (let done = 0; done < segment.size; ) {
          const size = Math.min(segment.size - done, BUFFER_SIZE - filled);
          session.readSegment(plan, output, segment, buffer.subarray(filled, filled + size), done);
          done += size;
          filled = (filled + size) % BUFFER_SIZE;
          if (filled > 0) continue;
          await file.write(buffer);
          [buffer, spare] = [spare, buffer];
          await advance(BUFFER_SIZE);
        }
      }
      await file.write(buffer.subarray(0, filled));
      await file.close();
      if (filled > 0) await advance(filled);
    }
    await session.pause();
    const report = /** @type {Report} */ (session.report(plan));
    // The data goes first, so that a new model never stands beside old weights.
    for (const file of [...files.values()].reverse()) file.commit();
    return { outputPath, dataPath, report };
  } finally {
    for (const file of files.values()) await file.discard();
  }
}

/**
 * The name by which the output can refer to the Paddle weights. ONNX allows no way out of the
 * model's folder, so weights that lie elsewhere are referred to as if they had been copied in.
 * @param {Session} session
 * @param {Plan} plan
 * @param {string} outputPath
 * @param {string} usualName
 */
function linkName(session, { model }, outputPath, usualName) {
  const folder = paths.dirname(outputPath);
  const storage = model.weights?.start === 0 ? model.weights.storage : null;
  const weights = storage instanceof DiskFile ? storage : null;
  if (weights && session.settings.linkWeights === true && !session.settings.dataFileName) {
    const parts = paths.relative(folder, weights.location).split(paths.sep);
    if (parts[0] !== ".." && !parts[0].endsWith(":")) return parts.join("/");
  }

  const expected = paths.join(folder, usualName);
  if (paths.resolve(expected) === paths.resolve(outputPath)) {
    throw failure("output-is-input", `the output ${outputPath} has the linked weights' name`);
  }
  const occupant = statOrNull(expected);
  if (!occupant || !weights?.isSameFile(occupant)) {
    const state = occupant ? "is not the file that was checked" : "does not exist yet";
    session.diagnostics.push(
      diagnostic(
        occupant ? "warning" : "notice",
        "linked-weights-apart",
        `the model reads its weights from ${expected}, which ${state}`,
        "Copy this model's Paddle weights file there, unchanged.",
      ),
    );
  }
  return usualName;
}
