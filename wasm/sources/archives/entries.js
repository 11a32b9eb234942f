// What the tar and zip readers share.

import { failure, say } from "../../errors.js";

/**
 * @import { Phrase } from "../../errors.js"
 * @import { Session } from "../../session.js"
 * @import { InputFile } from "../files.js"
 *
 * @typedef {object} Entry A file in an archive, or a link to one.
 * @property {string} name As stored, so not to be trusted.
 * @property {number} size
 * @property {() => Uint8Array} head Its first bytes, unverified. Throws if it cannot be read.
 * @property {() => Promise<InputFile>} load All of it, verified if the format allows.
 * @property {Promise<InputFile>} [loaded]
 * @property {string} [linkTarget] Relative to the archive's root.
 */

/** Weights hardly compress, so real models stay far below this allowance. */
const FREE_EXPANSION = 256 << 20;
const MAX_EXPANSION_RATIO = 50;

/** @type {(archive: InputFile, cause: Phrase) => Error} */
export function damaged(archive, cause) {
  const advice = say`Download it again, or extract it and give the folder.`;
  return failure("bad-archive", say`the archive ${archive.path} is damaged: ${cause}`, advice);
}

/** @type {(archive: InputFile, feature: Phrase) => Error} */
export function unsupported(archive, feature) {
  const message = say`the archive ${archive.path} ${feature}, which is not supported`;
  return failure("bad-archive", message, say`Extract it first, and give the folder.`);
}

/** @type {(archive: InputFile, session: Session, size: number) => void} */
export function chargeExpansion(archive, { unpacked }, size) {
  unpacked.bytes += size;
  if (unpacked.bytes <= FREE_EXPANSION + unpacked.packedBytes * MAX_EXPANSION_RATIO) return;
  unpacked.bytes -= size;
  throw failure(
    "limit-exceeded",
    say`the archive ${archive.path} expands to more than ${MAX_EXPANSION_RATIO} times its size`,
    say`If you trust it, extract it first, and give the folder.`,
  );
}

const UTF8 = new TextDecoder();

/**
 * Archives made on Chinese Windows name their files in GBK.
 * @param {Uint8Array} bytes
 */
export function decodeName(bytes) {
  const name = UTF8.decode(bytes);
  return name.includes("\ufffd") ? new TextDecoder("gbk").decode(bytes) : name;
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
