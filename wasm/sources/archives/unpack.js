// Turns an archive into input files. Nothing is extracted under its own name, and what is not
// compressed is read in place.

import { ConversionError, failure } from "../../errors.js";
import { cleanPath, InputFile, MAX_FILES, tooManyFiles } from "../files.js";
import { isCompanion } from "../find.js";
import { damaged } from "./entries.js";
import { tarEntries } from "./tar.js";
import { zipEntries } from "./zip.js";

/** @import { Session } from "../../session.js" */
/** @import { Entry } from "./entries.js" */

/** Weights hardly compress, so real models stay far below this allowance. */
const FREE_EXPANSION = 256 << 20;
const MAX_EXPANSION_RATIO = 50;

const MAX_LINK_HOPS = 8;
const TAR_RECORD_SIZE = 10240;
const MEDIA_NAME = /\.(jpe?g|png|gif|bmp|webp|mp4|avi|wav|pdf)$/i;

/** A decompressor expands a whole chunk at once, up to a thousandfold. */
const CHUNK_SIZE = 32 << 10;

/**
 * @param {InputFile} archive
 * @param {Session} session
 * @param {number} depth The number of archives around it.
 * @returns {Promise<InputFile[]>}
 */
export async function unpack(archive, session, depth) {
  if (depth === 0) session.unpacked.packedBytes += archive.size;
  if (archive.kind === "gzip") return [await gunzip(archive, session)];

  /** @type {Map<string, Entry>} A later entry replaces an earlier one of its name. */
  const entries = new Map();
  for (const entry of archive.kind === "tar" ? tarEntries(archive) : zipEntries(archive)) {
    if (++session.unpacked.files > MAX_FILES) throw tooManyFiles(archive.path);
    const name = cleanPath(entry.name);
    if (name === "" || isCompanion(name) || MEDIA_NAME.test(name)) continue;
    if (archive.kind === "zip") chargeExpansion(archive, session, entry.size);
    entries.set(name, entry);
  }

  /** @type {Map<Entry, InputFile>} */
  const contents = new Map();
  const files = [];
  for (const [name, entry] of entries) {
    const target = followLinks(entry, entries);
    if (!target) continue;
    const content = contents.get(target) ?? (await contentOf(archive, target, session));
    contents.set(target, content);
    files.push(content.range(`${archive.path}/${name}`, 0, content.size));
  }
  return files;
}

/**
 * @param {Entry | undefined} entry
 * @param {Map<string, Entry>} entries
 */
function followLinks(entry, entries) {
  for (let hops = 0; entry?.linkTarget !== undefined; hops++) {
    entry = hops < MAX_LINK_HOPS ? entries.get(cleanPath(entry.linkTarget)) : undefined;
  }
  return entry;
}

/**
 * @param {InputFile} archive
 * @param {Session} session
 */
async function gunzip(archive, session) {
  const count = (/** @type {number} */ size) => chargeExpansion(archive, session, size);
  const path = archive.path.replace(/(?<!\.tar)\.gz$/i, "");
  for (const sizes = [archive.size, ...unpaddedSizes(archive)]; ; sizes.shift()) {
    const stream = chunksOf(archive.range(path, 0, sizes[0]), archive, session);
    try {
      const storage = await session.platform.store(inflate(archive, session, stream, count));
      return Object.assign(new InputFile(path, storage), { given: archive.given });
    } catch (error) {
      const mayBePadding = error instanceof ConversionError && error.code === "bad-archive";
      if (!mayBePadding || sizes.length === 1) throw error;
    }
  }
}

/**
 * macOS's tar pads a gzip stream with zeros when it writes to a pipe, and browsers refuse that.
 * The stream's last field, a size, may itself end in zeros, so there are several candidates.
 * @param {InputFile} archive
 */
function unpaddedSizes(archive) {
  if (archive.size % TAR_RECORD_SIZE !== 0) return [];
  const start = archive.size - TAR_RECORD_SIZE;
  const end = start + archive.bytes(start).findLastIndex((byte) => byte !== 0) + 1;
  return [end + 1, end, end + 2].filter((size) => size < archive.size);
}

/**
 * @param {InputFile} archive
 * @param {Entry} entry
 * @param {Session} session
 */
async function contentOf(archive, entry, session) {
  const stored = archive.range(entry.name, entry.offset, entry.storedSize);
  if (entry.crc === undefined) return stored;
  const chunks = chunksOf(stored, archive, session);
  if (!entry.deflated) {
    if ((await crc32(chunks)) === entry.crc) return stored;
    throw damaged(archive, `${entry.name} does not match its checksum`);
  }
  let size = 0;
  const expanded = inflate(archive, session, asGzip(chunks, entry.crc, entry.size), (added) => {
    size += added;
    if (size > entry.size) throw damaged(archive, `${entry.name} is longer than it says`);
  });
  const storage = await session.platform.store(expanded);
  if (size < entry.size) throw damaged(archive, `${entry.name} is shorter than it says`);
  return new InputFile(entry.name, storage);
}

/**
 * @param {InputFile} archive
 * @param {Session} session
 * @param {number} size
 */
function chargeExpansion(archive, { unpacked }, size) {
  unpacked.bytes += size;
  if (unpacked.bytes <= FREE_EXPANSION + unpacked.packedBytes * MAX_EXPANSION_RATIO) return;
  throw failure(
    "limit-exceeded",
    `the archive ${archive.path} expands to more than ${MAX_EXPANSION_RATIO} times its size`,
    "If you trust it, extract it first, and give the folder.",
  );
}

/**
 * @param {InputFile} file The archive or a part of it.
 * @param {InputFile} archive
 * @param {Session} session
 */
async function* chunksOf(file, archive, session) {
  for (let offset = 0; offset < file.size; offset += CHUNK_SIZE) {
    const fraction = (file.start - archive.start + offset) / archive.size;
    await session.pace({ stage: "reading", fraction });
    yield file.bytes(offset, Math.min(CHUNK_SIZE, file.size - offset));
  }
}

/**
 * A zip entry framed as gzip, so that the decompressor verifies its checksum too.
 * @param {AsyncIterable<Uint8Array<ArrayBuffer>>} chunks
 * @param {number} crc
 * @param {number} size
 */
async function* asGzip(chunks, crc, size) {
  yield Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0);
  yield* chunks;
  const trailer = new DataView(new ArrayBuffer(8));
  trailer.setUint32(0, crc, true);
  trailer.setUint32(4, size, true);
  yield new Uint8Array(trailer.buffer);
}

/**
 * @param {InputFile} archive
 * @param {Session} session
 * @param {AsyncIterable<Uint8Array<ArrayBuffer>>} chunks A gzip stream.
 * @param {(size: number) => void} count Told of each expanded chunk; throws to stop.
 */
async function* inflate(archive, session, chunks, count) {
  /** @type {{ error: unknown } | undefined} A failure to read, or a cancellation. */
  let interrupted;
  const guarded = async function* () {
    try {
      yield* chunks;
    } catch (error) {
      interrupted = { error };
      throw error;
    }
  };
  try {
    for await (const chunk of session.platform.gunzip(guarded())) {
      count(chunk.length);
      yield chunk;
    }
  } catch (error) {
    if (interrupted) throw interrupted.error;
    if (error instanceof ConversionError) throw error;
    throw damaged(archive, "its compressed data is cut short or corrupt");
  }
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** @param {AsyncIterable<Uint8Array>} chunks */
async function crc32(chunks) {
  let crc = -1;
  for await (const chunk of chunks) {
    for (let i = 0; i < chunk.length; i++) crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ chunk[i]) & 0xff];
  }
  return ~crc >>> 0;
}
