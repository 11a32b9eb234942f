// Input files: named ranges of bytes that can be read synchronously, wherever they are kept.

import { failure, reasonOf, say } from "../errors.js";

/**
 * @typedef {object} Storage
 * @property {number} size
 * @property {(target: Uint8Array, offset: number) => void} read Fills `target`, or throws.
 * @property {Blob} [blob] The same bytes, where they can be sliced without copying.
 */

export const MAX_FILES = 100_000;

export class InputFile {
  /** What the content is, once the core has sniffed it. */
  kind = "";
  /** Whether the user named this very file, and not a folder or archive that holds it. */
  given = false;
  /** Whether it is no part of the source, but lies beside a program that is. */
  nearby = false;
  /** @type {unknown} Why it could not be read or unpacked, which matters only if it is needed. */
  fault;

  /**
   * @param {string} path Its place in the source, with `/` between folders. Never opened.
   * @param {Storage} storage
   * @param {number} [start]
   * @param {number} [size]
   */
  constructor(path, storage, start = 0, size = storage.size) {
    const nameStart = path.lastIndexOf("/") + 1;
    this.path = path;
    this.folder = path.slice(0, nameStart);
    this.name = path.slice(nameStart);
    this.storage = storage;
    this.start = start;
    this.size = size;
  }

  /** Makes all of it readable, which takes work for a member of an archive. */
  async load() {}

  /**
   * @param {Uint8Array} target
   * @param {number} offset
   */
  read(target, offset) {
    if (offset + target.length > this.size) {
      throw failure("unreadable-file", say`${this.path} ends too early`, say`Download it again.`);
    }
    if (target.length > 0) this.storage.read(target, this.start + offset);
  }

  bytes(offset = 0, size = this.size - offset) {
    const bytes = new Uint8Array(size);
    this.read(bytes, offset);
    return bytes;
  }

  /**
   * A part of this file as a file of its own.
   * @param {string} path
   * @param {number} offset
   * @param {number} size
   */
  range(path, offset, size) {
    return new InputFile(path, this.storage, this.start + offset, size);
  }
}

/**
 * Makes a path from an archive or a browser harmless: relative, with `/`, and without `..`.
 * @param {string} path
 */
export function cleanPath(path) {
  const parts = path.replaceAll("\0", "").split(/[/\\]/);
  return parts.filter((part) => part !== "" && part !== "." && part !== "..").join("/");
}

/**
 * @param {string} name
 * @param {unknown} error
 */
export function unreadable(name, error) {
  return failure(
    "unreadable-file",
    say`cannot read ${name}: ${reasonOf(error).replace(/\.$/, "")}`,
  );
}

/** @param {string} name */
export function tooManyFiles(name) {
  return failure(
    "limit-exceeded",
    say`${name} holds more than ${MAX_FILES} files`,
    say`Give only the model's own files.`,
  );
}

/** @param {ArrayBuffer | ArrayBufferView} data */
export function asBytes(data) {
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}

/**
 * @param {Uint8Array} bytes
 * @returns {Storage}
 */
export function memoryStorage(bytes) {
  return {
    size: bytes.length,
    read: (target, offset) => target.set(bytes.subarray(offset, offset + target.length)),
  };
}
