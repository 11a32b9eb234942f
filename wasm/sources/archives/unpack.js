// Turns an archive into input files. Nothing is extracted under its own name, what is not
// compressed is read in place, and a member is expanded and judged only when it is needed.

import { ConversionError, say } from "../../errors.js";
import { cleanPath, InputFile, MAX_FILES, tooManyFiles } from "../files.js";
import { chargeExpansion, damaged } from "./entries.js";
import { tarEntries } from "./tar.js";
import { zipEntries } from "./zip.js";

/** @import { Session } from "../../session.js" */
/** @import { Entry } from "./entries.js" */

const MAX_LINK_HOPS = 8;
const MEDIA_NAME = /\.(jpe?g|png|gif|bmp|webp|mp4|avi|wav|pdf)$/i;

/** A decompressor expands a whole chunk at once, up to a thousandfold. */
const CHUNK_SIZE = 32 << 10;

/** Until it is loaded, only enough of it can be read to tell what it is. */
class Member extends InputFile {
  #entry;

  /**
   * @param {InputFile} archive
   * @param {string} name
   * @param {Entry} entry
   */
  constructor(archive, name, entry) {
    /** @type {InputFile["read"]} */
    const read = (target, offset) => {
      const bytes = entry.head().subarray(offset, offset + target.length);
      if (bytes.length < target.length)
        throw damaged(archive, say`${name} is cut short or corrupt`);
      target.set(bytes);
    };
    super(`${archive.path}/${name}`, { size: entry.size, read });
    this.#entry = entry;
    if (MEDIA_NAME.test(name)) this.kind = "unknown";
  }

  async load() {
    this.#entry.loaded ??= this.#entry.load();
    const { storage, start } = await this.#entry.loaded;
    Object.assign(this, { storage, start });
  }
}

/**
 * @param {InputFile} archive
 * @param {Session} session
 * @param {number} depth The number of archives around it.
 * @returns {Promise<InputFile[]>} Each must be loaded before it is read.
 */
export async function membersOf(archive, session, depth) {
  await archive.load();
  if (depth === 0) session.unpacked.packedBytes += archive.size;
  if (archive.kind === "gzip") return [await gunzip(archive, session)];

  /** @type {Map<string, Entry>} A later entry replaces an earlier one of its name. */
  const entries = new Map();
  const list = archive.kind === "tar" ? tarEntries : zipEntries;
  for await (const entry of list(archive, session)) {
    if (++session.unpacked.files > MAX_FILES) throw tooManyFiles(archive.path);
    entries.set(cleanPath(entry.name), entry);
  }
  return [...entries].flatMap(([name, entry]) => {
    const target = name && followLinks(entry, entries);
    return target ? [new Member(archive, name, target)] : [];
  });
}

/** All of an archive, ready to be read. @type {typeof membersOf} */
export async function unpack(archive, session, depth) {
  const members = await membersOf(archive, session, depth);
  for (const member of members) await member.load();
  return members;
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
  /** @type {{ error: unknown } | undefined} A failure to read, or a cancellation. */
  let interrupted;
  async function* compressed() {
    try {
      for (let offset = 0; offset < archive.size; offset += CHUNK_SIZE) {
        await session.pace({ stage: "reading", fraction: offset / archive.size });
        yield archive.bytes(offset, Math.min(CHUNK_SIZE, archive.size - offset));
      }
    } catch (error) {
      interrupted = { error };
    }
  }
  async function* expanded() {
    const chunks = session.platform.gunzip(compressed());
    const next = () =>
      chunks.next().catch((error) => {
        if (error instanceof ConversionError) throw error;
        throw (
          interrupted?.error ?? damaged(archive, say`its compressed data is cut short or corrupt`)
        );
      });
    for (let step = await next(); !step.done; step = await next()) {
      chargeExpansion(archive, session, step.value.length);
      yield step.value;
    }
    if (interrupted) throw interrupted.error;
  }
  const path = archive.path.replace(/(?<!\.tar)\.gz$/i, "");
  const file = new InputFile(path, await session.platform.store(expanded()));
  return Object.assign(file, { given: archive.given });
}
