// Node's side of a session: files and folders on disk.

import fs from "node:fs";
import { tmpdir } from "node:os";
import paths from "node:path";
import { fileURLToPath } from "node:url";
import { ConversionError, failure, reasonOf, say } from "../errors.js";
import { openData } from "../output/blobs.js";
import { InputFile, MAX_FILES, memoryStorage, tooManyFiles, unreadable } from "../sources/files.js";

/** @import { Storage } from "../sources/files.js" */
/** @import { Item } from "../sources/items.js" */
/** @import { Platform } from "../session.js" */

const MAX_OPEN_FILES = 32;
const SKIPPED_FOLDERS = /^(\..*|node_modules|__MACOSX|__pycache__)$/;

/** How much of what archives expand to stays in memory. The rest goes to a temporary file. */
const MAX_STORED_IN_MEMORY = 8 << 20;
const MAX_BLOBS_IN_MEMORY = 1 << 30;

/** @implements {Storage} */
export class DiskFile {
  wasRead = false;
  #descriptors;

  /**
   * @param {string} location
   * @param {fs.BigIntStats} stats
   * @param {Map<DiskFile, number>} descriptors The files now open, the oldest first.
   */
  constructor(location, stats, descriptors) {
    this.location = location;
    this.stats = stats;
    this.size = Number(stats.size);
    this.#descriptors = descriptors;
  }

  /**
   * @param {Uint8Array} target
   * @param {number} offset
   */
  read(target, offset) {
    let complete;
    try {
      complete = readFully(this.#descriptors.get(this) ?? this.#open(), target, offset);
    } catch (error) {
      throw unreadable(this.location, error);
    }
    if (!complete) throw this.#changed();
    this.wasRead = true;
  }

  checkUnchanged() {
    const now = statOrNull(this.location);
    const isSame = now && isSameFile(now, this.stats) && now.size === this.stats.size;
    if (!isSame || now.mtimeNs !== this.stats.mtimeNs) throw this.#changed();
  }

  #open() {
    if (this.#descriptors.size >= MAX_OPEN_FILES) {
      const [[oldest, descriptor]] = this.#descriptors;
      this.#descriptors.delete(oldest);
      fs.closeSync(descriptor);
    }
    const descriptor = fs.openSync(this.location, "r");
    this.#descriptors.set(this, descriptor);
    return descriptor;
  }

  #changed() {
    return failure(
      "input-changed",
      say`${this.location} was changed or removed during the conversion`,
      say`Convert again once it is complete.`,
    );
  }
}

/** @implements {Platform} */
export class NodePlatform {
  /** @type {Map<DiskFile, number>} */
  #descriptors = new Map();
  /** @type {InputFile[]} */
  #files = [];
  #storedInMemory = 0;
  /** @type {{ descriptor: number, size: number } | null} */
  #spill = null;

  /** @param {Item} item */
  async open(item) {
    if (typeof item !== "string" && !(item instanceof URL)) {
      return [await openData(item, (blob, path) => this.#openBlob(blob, path))];
    }
    let location = String(item);
    if (/^https?:\/\//.test(location)) {
      throw failure("invalid-source", say`${location} is not a file`, say`Download it first.`);
    }
    let stats;
    try {
      location = toPath(item);
      stats = fs.statSync(location, { bigint: true });
      const name = paths.basename(paths.resolve(location));
      if (stats.isDirectory()) return this.#walk(location, name && `${name}/`, true);
    } catch (error) {
      throw error instanceof ConversionError ? error : unreadable(location, error);
    }
    if (!stats.isFile())
      throw failure("unreadable-file", say`${location} is neither a file nor a folder`);
    const file = this.#add(paths.basename(location), location, stats);
    file.given = true;
    return [file];
  }

  /** @param {InputFile} program */
  beside({ storage, name }) {
    if (!(storage instanceof DiskFile)) return [];
    // Only 1.x models keep a file per weight, whose names may lead into folders.
    const descends = name.startsWith("__model__");
    try {
      const files = this.#walk(paths.dirname(storage.location), "", descends);
      for (const file of files) file.nearby = true;
      return files;
    } catch {
      return []; // The folder cannot be listed, but the weights can still be named.
    }
  }

  /** @param {AsyncIterable<Uint8Array>} chunks */
  async *gunzip(chunks) {
    const [{ pipeline }, zlib] = await Promise.all([import("node:stream"), import("node:zlib")]);
    // An error reaches the loop that reads the result, so the callback has nothing to do.
    yield* pipeline(chunks, zlib.createGunzip({ chunkSize: 128 << 10 }), () => {});
  }

  /**
   * Node 20 gives the size of a file's Blob modulo 4 GiB, and may abort when it makes one buffer of
   * more than 2 GiB. Its stream is right.
   * @param {Blob} blob
   * @param {string} path
   */
  async #openBlob(blob, path) {
    const storage = await this.store(blob.stream(), MAX_BLOBS_IN_MEMORY).catch((error) => {
      throw error instanceof ConversionError || error instanceof RangeError
        ? error
        : unreadable(path, error);
    });
    return storage.size === blob.size ? { ...storage, blob } : storage;
  }

  /** @param {AsyncIterable<Uint8Array>} chunks */
  async store(chunks, room = MAX_STORED_IN_MEMORY) {
    /** @type {Uint8Array[]} */
    const held = [];
    const start = this.#spill?.size ?? 0;
    let size = 0;
    for await (const chunk of chunks) {
      held.push(chunk);
      size += chunk.length;
      if (this.#storedInMemory + size > room) this.#append(held.splice(0));
    }
    const spill = this.#spill;
    if (!spill || spill.size === start) {
      this.#storedInMemory += size;
      return memoryStorage(Buffer.concat(held));
    }
    /** @type {Storage["read"]} */
    const read = (target, offset) => void readFully(spill.descriptor, target, start + offset);
    return { size, read };
  }

  loadVerifyTools() {
    return import("../verify/node.js");
  }

  async nextTurn() {
    // Signals arrive when the event loop polls, which it surely does between two immediates.
    await new Promise(setImmediate);
    await new Promise(setImmediate);
  }

  checkUnchanged() {
    for (const { storage, kind, given } of this.#files) {
      // Sniffing reads a folder's logs too, which are free to change.
      const matters = given || kind !== "unknown";
      if (matters && storage instanceof DiskFile && storage.wasRead) storage.checkUnchanged();
    }
  }

  /**
   * The input that a file on disk is, if it is one that a conversion could need.
   * @param {fs.BigIntStats} stats
   */
  findInput(stats) {
    return this.#files.find(
      ({ storage, kind, given }) =>
        storage instanceof DiskFile &&
        isSameFile(storage.stats, stats) &&
        (given || /program|weights|tar|zip|unopened|configuration/.test(kind)),
    );
  }

  /**
   * A file that is no part of the source. Another run may replace it at any moment, so it is opened
   * first and measured then.
   * @param {string} location
   */
  peek(location) {
    const descriptor = fs.openSync(location, "r");
    const stats = fs.fstatSync(descriptor, { bigint: true });
    const file = new DiskFile(location, stats, this.#descriptors);
    this.#descriptors.set(file, descriptor);
    return new InputFile(paths.basename(location), file);
  }

  close() {
    for (const descriptor of this.#descriptors.values()) fs.closeSync(descriptor);
    if (this.#spill) fs.closeSync(this.#spill.descriptor);
  }

  /**
   * @param {string} path
   * @param {string} location
   * @param {fs.BigIntStats} stats
   */
  #add(path, location, stats) {
    const file = new InputFile(path, new DiskFile(location, stats, this.#descriptors));
    this.#files.push(file);
    return file;
  }

  /**
   * Links to files are followed, as a Hugging Face cache needs; links to folders are not.
   * @param {string} folder
   * @param {string} prefix
   * @param {boolean} descends
   * @param {InputFile[]} files
   */
  #walk(folder, prefix, descends, files = []) {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const location = paths.join(folder, entry.name);
      if (!entry.isDirectory()) {
        const stats = statOrNull(location);
        if (stats?.isFile()) files.push(this.#add(prefix + entry.name, location, stats));
      } else if (descends && !SKIPPED_FOLDERS.test(entry.name) && canList(location)) {
        this.#walk(location, `${prefix}${entry.name}/`, descends, files);
      }
      if (files.length > MAX_FILES) throw tooManyFiles(folder);
    }
    return files;
  }

  /** @param {Uint8Array[]} chunks */
  #append(chunks) {
    const folder = tmpdir();
    try {
      if (!this.#spill) {
        const location = paths.join(
          folder,
          `p2o-${process.pid}-${Math.random().toString(36).slice(2)}`,
        );
        this.#spill = { descriptor: fs.openSync(location, "wx+", 0o600), size: 0 };
        fs.unlinkSync(location); // From here on, no kind of exit can leave it behind.
      }
      for (const chunk of chunks) {
        // A Blob in memory comes as one chunk, which may be more than one write takes.
        for (let done = 0; done < chunk.length; ) {
          done += fs.writeSync(this.#spill.descriptor, chunk.subarray(done, done + (1 << 30)));
        }
        this.#spill.size += chunk.length;
      }
    } catch (error) {
      const message = say`cannot write a temporary file in ${folder}: ${reasonOf(error)}`;
      throw failure(
        "write-failed",
        message,
        say`Give the files unpacked and by their paths, or set TMPDIR.`,
      );
    }
  }
}

/** @param {string | URL} location */
export function toPath(location) {
  return location instanceof URL ? fileURLToPath(location) : location;
}

/**
 * On Windows, the numbers of two files may differ only in digits that a double does not hold.
 * @type {(first: fs.BigIntStats, second: fs.BigIntStats) => boolean}
 */
export const isSameFile = (first, second) => first.dev === second.dev && first.ino === second.ino;

/** @param {string} location */
export function statOrNull(location) {
  try {
    return fs.statSync(location, { bigint: true, throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

/** @param {string} folder */
function canList(folder) {
  try {
    fs.accessSync(folder, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {number} descriptor
 * @param {Uint8Array} target
 * @param {number} offset
 * @returns {boolean} False if the file ends first.
 */
function readFully(descriptor, target, offset) {
  for (let done = 0; done < target.length; ) {
    const count = fs.readSync(descriptor, target, done, target.length - done, offset + done);
    if (count === 0) return false;
    done += count;
  }
  return true;
}
