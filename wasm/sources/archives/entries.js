// What the tar and zip readers share.

import { failure } from "../../errors.js";

/** @import { InputFile } from "../files.js" */

/**
 * @typedef {object} Entry A file in an archive, or a link to one.
 * @property {string} name As stored, so not to be trusted.
 * @property {number} offset Where its stored bytes start in the archive.
 * @property {number} storedSize
 * @property {number} size
 * @property {boolean} [deflated]
 * @property {number} [crc]
 * @property {string} [linkTarget] Relative to the archive's root.
 */

/**
 * @param {InputFile} archive
 * @param {string} cause
 */
export function damaged(archive, cause) {
  const message = `the archive ${archive.path} is damaged: ${cause}`;
  return failure("bad-archive", message, "Download it again, or extract it and give the folder.");
}

/**
 * @param {InputFile} archive
 * @param {string} feature
 */
export function unsupported(archive, feature) {
  const message = `the archive ${archive.path} ${feature}, which is not supported`;
  return failure("bad-archive", message, "Extract it first, and give the folder.");
}

/**
 * Archives made on Chinese Windows name their files in GBK.
 * @param {Uint8Array} bytes
 */
export function decodeName(bytes) {
  for (const encoding of ["utf-8", "gbk"]) {
    try {
      return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {
      // Try the next.
    }
  }
  return new TextDecoder().decode(bytes);
}

/**
 * Where a symbolic link leads; undefined if that is outside the archive.
 * @param {string} name
 * @param {string} target
 */
export function resolveLink(name, target) {
  if (target.startsWith("/")) return undefined;
  const parts = [];
  for (const part of [...name.split("/").slice(0, -1), ...target.split("/")]) {
    if (part === ".." && parts.pop() === undefined) return undefined;
    if (part !== ".." && part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}
