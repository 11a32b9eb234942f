// A browser's side of a session. It runs in a worker, where Blobs can be read synchronously.

import { failure, say } from "../errors.js";
import { BlobBuilder, convertToBlobs, loadBlob, openData } from "../output/blobs.js";
import { Session } from "../session.js";
import { convertEach } from "../several.js";
import { loadInflate } from "../sources/archives/readers.js";
import { unreadable } from "../sources/files.js";

/** @import { Storage } from "../sources/files.js" */
/** @import { Controls, Settings } from "../options/parse.js" */
/** @import { Items } from "../sources/items.js" */
/** @import { Platform } from "../session.js" */
/** @import * as Types from "../types.js" */

/**
 * @typedef {{ convert: Types.Conversion, inspect: Types.Inspection, convertAll: SentOutcome[],
 *   listModels: Types.ModelEntry[], listOperators: Types.OperatorList }} Results
 * @typedef {{ diagnostics: Types.Diagnostic[], report: Types.BaseReport | null }} SentError An
 *   Error loses its own fields on its way out of a worker.
 * @typedef {{ model: string, conversion: Types.Conversion | null, error: SentError | null }} SentOutcome
 * @typedef {{ action: keyof Results, source: Items, settings: Settings,
 *   module: WebAssembly.Module }} Request
 * @typedef {{ progress: Types.Progress } | { result: Results[keyof Results] } | SentError} Reply
 * @typedef {new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer }} SyncReader
 */

/** Each read costs about a millisecond whatever its size, so small ones are served from pages. */
const PAGE_SIZE = 512 << 10;
const MAX_PAGES = 32;

/**
 * @param {Request} request
 * @param {Controls} controls
 */
export function performHere({ action, source, settings, module }, controls) {
  /** @type {{ [Action in keyof Results]: (session: Session) => Promise<Results[keyof Results]> }} */
  const actions = {
    convert: (session) => convertToBlobs(session, source),
    convertAll: async (session) =>
      (await convertEach(session, source, convertToBlobs)).map(({ error, ...outcome }) => ({
        ...outcome,
        error: error && { diagnostics: error.diagnostics, report: error.report },
      })),
    inspect: (session) => session.inspect(source),
    listModels: (session) => session.listModels(source),
    listOperators: async (session) => session.core.operators(),
  };
  return Session.run(module, browserPlatform(), { settings, controls }, actions[action]);
}

/** @returns {Platform} */
function browserPlatform() {
  const { FileReaderSync } = /** @type {{ FileReaderSync?: SyncReader }} */ (globalThis);
  const openBlob = FileReaderSync ? pagedBlobs(new FileReaderSync()) : loadBlob;
  return {
    open: async (item) => [
      await openData(/** @type {{ path: string, data: Blob }} */ (item), openBlob),
    ],
    beside: () => [],
    gunzip,
    async store(chunks) {
      const builder = new BlobBuilder();
      for await (const chunk of chunks) builder.add(chunk);
      return openBlob(builder.finish(), "the expanded archive");
    },
    checkUnchanged() {}, // The browser itself refuses to read a File that has changed.
    nextTurn: () => new Promise((resume) => setTimeout(resume)),
    close() {},
  };
}

/**
 * Opens Blobs that share one cache of the pages last used.
 * @param {InstanceType<SyncReader>} reader
 * @returns {(blob: Blob, path: string) => Storage}
 */
function pagedBlobs(reader) {
  /** @type {Map<string, Uint8Array>} */
  const pages = new Map();
  let blobCount = 0;
  return (blob, path) => {
    const id = blobCount++;
    const load = (/** @type {number} */ offset, /** @type {number} */ size) => {
      try {
        return new Uint8Array(reader.readAsArrayBuffer(blob.slice(offset, offset + size)));
      } catch (error) {
        throw unreadable(path, error);
      }
    };
    const pageAt = (/** @type {number} */ start) => {
      const key = `${id}:${start}`;
      const page = pages.get(key) ?? load(start, PAGE_SIZE);
      pages.delete(key);
      pages.set(key, page);
      const [oldest] = pages.keys();
      if (pages.size > MAX_PAGES) pages.delete(oldest);
      return page;
    };
    /** @type {Storage["read"]} */
    const read = (target, offset) => {
      for (let done = 0; done < target.length; ) {
        const wanted = target.length - done;
        const inPage = (offset + done) % PAGE_SIZE;
        const bytes =
          wanted >= PAGE_SIZE
            ? load(offset + done, wanted)
            : pageAt(offset + done - inPage).subarray(inPage, inPage + wanted);
        if (bytes.length === 0) throw failure("unreadable-file", say`${path} ends too early`);
        target.set(bytes, done);
        done += bytes.length;
      }
    };
    return { size: blob.size, blob, read };
  };
}

/**
 * A browser's own decompressor refuses several members, and the zeros with which macOS pads them.
 * @type {Platform["gunzip"]}
 */
async function* gunzip(chunks) {
  const { Inflate } = await loadInflate();
  let inflater = new Inflate();
  for await (const chunk of chunks) {
    if (inflater.ended && chunk[0] === 0) continue;
    if (inflater.ended) inflater = new Inflate();
    inflater.onEnd = () => {}; // It would join the chunks.
    if (!inflater.push(chunk)) throw new Error(inflater.msg);
    yield* inflater.chunks.splice(0);
  }
  if (!inflater.ended) throw new Error("cut short");
}
