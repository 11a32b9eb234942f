// Blobs as inputs and as outputs.

import { DATA_FILE, MODEL_FILE } from "../core/core.js";
import { InputFile, memoryStorage, unreadable } from "../sources/files.js";

/** @import { Segment } from "../core/core.js" */
/** @import { Storage } from "../sources/files.js" */
/** @import { Items } from "../sources/items.js" */
/** @import { Plan, Session } from "../session.js" */
/** @import { Conversion, Report } from "../types.js" */

const CHUNK_SIZE = 4 << 20;

/** A slice has a cost of its own, so shorter runs are copied. */
const MIN_SLICE_SIZE = 64 << 10;

/** Gathers bytes in Blobs as they come: a browser can move a Blob to disk, but not an array. */
export class BlobBuilder {
  /** @type {Blob[]} */
  #finished = [];
  /** @type {BlobPart[]} */
  #held = [];
  #heldBytes = 0;

  /** @param {Blob | Uint8Array} part */
  add(part) {
    this.#held.push(/** @type {BlobPart} */ (part));
    if (ArrayBuffer.isView(part)) this.#heldBytes += part.length;
    if (this.#heldBytes < CHUNK_SIZE) return;
    this.#finished.push(new Blob(this.#held.splice(0)));
    this.#heldBytes = 0;
  }

  finish() {
    return new Blob([...this.#finished, ...this.#held], { type: "application/octet-stream" });
  }
}

/**
 * @param {{ path: string, data: Blob | Uint8Array }} item
 * @param {(blob: Blob, path: string) => Storage | Promise<Storage>} openBlob
 */
export async function openData({ path, data }, openBlob) {
  const storage = ArrayBuffer.isView(data) ? memoryStorage(data) : await openBlob(data, path);
  const file = new InputFile(path, storage);
  file.given = file.folder === "";
  return file;
}

/**
 * Where a Blob cannot be read synchronously, it is loaded whole.
 * @param {Blob} blob
 * @param {string} path
 * @returns {Promise<Storage>}
 */
export async function loadBlob(blob, path) {
  try {
    return { ...memoryStorage(new Uint8Array(await blob.arrayBuffer())), blob };
  } catch (error) {
    throw error instanceof RangeError ? error : unreadable(path, error);
  }
}

/**
 * @param {Session} session
 * @param {Items} source
 * @returns {Promise<Conversion>}
 */
export async function convertToBlobs(session, source) {
  const plan = await session.plan(source, "convert");
  const path = session.dataFileName(plan);
  await session.verify(plan, path);
  return planToBlobs(session, plan, path);
}

/**
 * @param {Session} session
 * @param {Plan} plan
 * @param {string} path The data file's name.
 * @returns {Promise<Conversion>}
 */
export async function planToBlobs(session, plan, path) {
  session.start("convert", plan, path);

  const model = session.core.segments(MODEL_FILE);
  const data = session.core.segments(DATA_FILE);
  const { weights } = plan.model;
  if (session.settings.linkWeights && weights) {
    data.push({ file: weights, offset: 0, size: weights.size });
  }
  const advance = session.writingProgress([...model, ...data]);
  const onnx = await join(session, plan, MODEL_FILE, model, advance);
  const externalData = [];
  if (data.length > 0) {
    externalData.push({ path, data: await join(session, plan, DATA_FILE, data, advance) });
  }
  return {
    onnx,
    name: plan.name,
    externalData,
    report: /** @type {Report} */ (session.report(plan)),
  };
}

/**
 * Joins an output from slices of the input Blobs and the bytes in between.
 * @param {Session} session
 * @param {Plan} plan
 * @param {number} output
 * @param {Segment[]} segments
 * @param {(size: number) => Promise<void> | void} advance
 */
async function join(session, plan, output, segments, advance) {
  const builder = new BlobBuilder();
  for (const segment of segments) {
    const { file, offset, size } = segment;
    if (file?.storage.blob && size >= MIN_SLICE_SIZE) {
      builder.add(file.storage.blob.slice(file.start + offset, file.start + offset + size));
      await advance(size);
      continue;
    }
    for (let done = 0; done < size; done += CHUNK_SIZE) {
      const chunk = new Uint8Array(Math.min(CHUNK_SIZE, size - done));
      session.readSegment(plan, output, segment, chunk, done);
      builder.add(chunk);
      await advance(chunk.length);
    }
  }
  return builder.finish();
}
