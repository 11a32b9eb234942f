// The members of a zip archive. zip.js lists, expands and verifies them, but only those that are needed.

import { SNIFF_SIZE } from "../../core/core.js";
import { ConversionError, say } from "../../errors.js";
import { InputFile } from "../files.js";
import { chargeExpansion, damaged, decodeName, resolveLink, unsupported } from "./entries.js";
import { loadInflate, loadZip } from "./readers.js";

/**
 * @import { FileEntry } from "@zip.js/zip.js"
 * @import { Session } from "../../session.js"
 * @import { Entry } from "./entries.js"
 */

const [STORED, DEFLATE, DEFLATE64] = [0, 8, 9];
const LOCAL_HEADER_SIZE = 30;

/**
 * @param {InputFile} archive
 * @param {Session} session
 * @returns {AsyncGenerator<Entry>}
 */
export async function* zipEntries(archive, session) {
  const { Reader, ZipReader } = await loadZip();
  const { Inflate } = await loadInflate();
  /** @type {{ error: unknown } | undefined} A failure to read, or a cancellation. */
  let interrupted;
  const reader = Object.assign(new Reader(archive), {
    size: archive.size,
    async readUint8Array(/** @type {number} */ offset, /** @type {number} */ size) {
      if (!(offset >= 0 && offset <= archive.size)) return new Uint8Array(0);
      try {
        await session.pace({ stage: "reading", fraction: offset / archive.size });
        return archive.bytes(offset, Math.min(size, archive.size - offset));
      } catch (error) {
        interrupted = { error };
        throw error;
      }
    },
  });
  /** @type {(cause: import("../../errors.js").Phrase) => (error: unknown) => never} */
  const explain = (cause) => (error) => {
    if (interrupted) throw interrupted.error;
    if (/^Split/.test(Object(error).message)) throw unsupported(archive, say`is split into parts`);
    throw error instanceof ConversionError ? error : damaged(archive, cause);
  };
  const listed = await new ZipReader(reader, {
    strictness: "tolerant",
    checkCrc32: true,
    useWebWorkers: false,
    decodeText: decodeName,
  })
    .getEntries()
    .catch(explain(say`it is cut short, or its list of files is corrupt`));

  for (const member of listed) {
    if (member.directory) continue;
    const { filename: name, uncompressedSize: size, compressionMethod: method } = member;
    const corrupt = explain(say`${name} is cut short or corrupt`);
    /** @type {Uint8Array | undefined} */
    let expandedHead;
    if (method === DEFLATE64) expandedHead = await expandHead(member).catch(() => undefined);

    const stored = () => {
      if (member.encrypted) throw unsupported(archive, say`has encrypted ${name}`);
      if (![STORED, DEFLATE, DEFLATE64].includes(method)) {
        throw unsupported(archive, say`uses compression method ${method} for ${name}`);
      }
      if (member.offset + LOCAL_HEADER_SIZE > archive.size) corrupt(null);
      const header = new DataView(archive.bytes(member.offset, LOCAL_HEADER_SIZE).buffer);
      const start = LOCAL_HEADER_SIZE + header.getUint16(26, true) + header.getUint16(28, true);
      if (member.offset + start + member.compressedSize > archive.size) corrupt(null);
      return archive.range(name, member.offset + start, member.compressedSize);
    };
    const head = () => {
      const file = stored();
      const bytes = file.bytes(0, Math.min(file.size, 2 * SNIFF_SIZE));
      return (
        (method === DEFLATE ? inflateHead(Inflate, bytes) : method ? expandedHead : bytes) ??
        corrupt(null)
      );
    };
    const load = async () => {
      const file = stored();
      if (method === STORED) return member.getData(new WritableStream()).then(() => file, corrupt);
      chargeExpansion(archive, session, size);
      return new InputFile(name, await session.platform.store(expand(member)).catch(corrupt));
    };
    const isLink = member.symlink && method === STORED && !member.encrypted && size < SNIFF_SIZE;
    yield {
      name,
      size,
      head,
      load,
      linkTarget: isLink ? resolveLink(name, decodeName(head())) : undefined,
    };
  }
}

/** @param {FileEntry} member */
async function* expand(member) {
  const { readable, writable } = new TransformStream();
  const reader = readable.getReader();
  const ended = member.getData(writable);
  const failed = new Promise((_, reject) => ended.catch(reject));
  try {
    for (;;) {
      const { done, value } = await Promise.race([failed, reader.read()]);
      if (done) return void (await ended);
      yield/** @type {Uint8Array} */ (value);
    }
  } finally {
    reader.cancel().catch(() => {}); // It rejects with the error that is already on its way.
  }
}

/** @param {FileEntry} member */
async function expandHead(member) {
  const head = [];
  for await (const chunk of expand(member)) {
    if (head.push(...chunk.subarray(0, SNIFF_SIZE)) >= SNIFF_SIZE) break;
  }
  return Uint8Array.from(head);
}

/**
 * Streams cost too much to start for each of 50,000 members.
 * @param {typeof import("pako").Inflate} Inflate
 * @param {Uint8Array} bytes
 */
function inflateHead(Inflate, bytes) {
  const inflater = new Inflate({ raw: true, chunkSize: SNIFF_SIZE });
  for (let at = 0; at < bytes.length && inflater.chunks.length === 0; at += 256) {
    if (!inflater.push(bytes.subarray(at, at + 256))) return undefined;
  }
  return inflater.chunks.at(0) ?? inflater.result;
}
