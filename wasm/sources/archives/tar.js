// Lists a tar archive: v7, POSIX ustar and pax, and GNU's long names and large sizes.

import { SNIFF_SIZE } from "../../core/core.js";
import { say } from "../../errors.js";
import { damaged, decodeName, resolveLink, unsupported } from "./entries.js";

/** @import { InputFile } from "../files.js" */
/** @import { Entry } from "./entries.js" */

const BLOCK = 512;
const MAX_EXTENSION_SIZE = 1 << 20;

/**
 * @param {InputFile} archive
 * @returns {Generator<Entry>}
 */
export function* tarEntries(archive) {
  /** @type {Map<string, string>} What earlier headers said about the next entry. */
  let extended = new Map();
  for (let position = 0; position < archive.size; ) {
    if (position + BLOCK > archive.size) throw damaged(archive, say`it is cut short`);
    const header = archive.bytes(position, BLOCK);
    if (header.every((byte) => byte === 0)) return;
    if (!hasValidChecksum(header))
      throw damaged(archive, say`the header at byte ${position} is wrong`);

    const type = String.fromCharCode(header[156] || 0x30);
    const isExtension = "xgLK".includes(type);
    const name = extended.get("GNU.sparse.name") ?? extended.get("path") ?? nameOf(header);
    const paxSize = isExtension ? undefined : extended.get("size");
    const stated = paxSize === undefined ? numberOf(header.subarray(124, 136)) : Number(paxSize);
    const size = "123456".includes(type) ? 0 : stated;
    let offset = position + BLOCK;
    // The map of a GNU sparse file may go on for several blocks.
    for (let more = type === "S" && header[482]; more; offset += BLOCK) {
      more = archive.bytes(offset, BLOCK)[504];
    }
    if (!Number.isSafeInteger(size) || size < 0)
      throw damaged(archive, say`${name} has no valid size`);
    if (offset + size > archive.size) throw damaged(archive, say`it is cut short inside ${name}`);
    position = offset + Math.ceil(size / BLOCK) * BLOCK;

    if (isExtension) {
      if (size > MAX_EXTENSION_SIZE) throw damaged(archive, say`an extended header is too long`);
      const content = archive.bytes(offset, size);
      if (type === "x") readPaxRecords(archive, content, extended);
      if (type === "L") extended.set("path", textOf(content));
      if (type === "K") extended.set("linkpath", textOf(content));
      continue;
    }
    const isSparse =
      type === "S" || extended.has("GNU.sparse.size") || extended.has("GNU.sparse.major");
    const content = () => {
      if (isSparse) throw unsupported(archive, say`holds ${name} as a sparse file`);
      return archive.range(name, offset, size);
    };
    const head = () => content().bytes(0, Math.min(size, SNIFF_SIZE));
    const entry = { name, size: size || Number(isSparse), head, load: async () => content() };
    const target = extended.get("linkpath") ?? textOf(header.subarray(157, 257));
    const linkTarget = type === "2" ? resolveLink(name, target) : target;
    if ("07S".includes(type) && !/[/\\]$/.test(name)) yield entry;
    if ("12".includes(type) && linkTarget) yield { ...entry, linkTarget };
    extended = new Map();
  }
}

/** @param {Uint8Array} field Ends at its first NUL, if it has one. */
function textOf(field) {
  const end = field.indexOf(0);
  return decodeName(end < 0 ? field : field.subarray(0, end));
}

/** @param {Uint8Array} header */
function nameOf(header) {
  const name = textOf(header.subarray(0, 100));
  // GNU's magic is "ustar ", and its headers keep times where the prefix would be.
  const prefix = textOf(header.subarray(257, 263)) === "ustar" && textOf(header.subarray(345, 500));
  return prefix ? `${prefix}/${name}` : name;
}

/** @param {Uint8Array} field Octal text, or big-endian binary after a first byte of 0x80. */
function numberOf(field) {
  if (field[0] === 0x80) return field.subarray(1).reduce((value, byte) => value * 256 + byte, 0);
  const digits = textOf(field).trim();
  return /^[0-7]*$/.test(digits) ? Number.parseInt(`0${digits}`, 8) : Number.NaN;
}

/** @param {Uint8Array} header */
function hasValidChecksum(header) {
  const blanked = Array.from(header).fill(0x20, 148, 156);
  return blanked.reduce((sum, byte) => sum + byte, 0) === numberOf(header.subarray(148, 156));
}

/**
 * Each record is "LENGTH key=value\n", where LENGTH counts all of it.
 * @param {InputFile} archive
 * @param {Uint8Array} content
 * @param {Map<string, string>} values
 */
function readPaxRecords(archive, content, values) {
  for (let start = 0; start < content.length && content[start] !== 0; ) {
    const space = content.indexOf(0x20, start);
    const equals = content.indexOf(0x3d, start);
    const end = start + Number(decodeName(content.subarray(start, space)));
    if (!(start < space && space < equals && equals < end && content[end - 1] === 0x0a)) {
      throw damaged(archive, say`an extended header is malformed`);
    }
    const key = decodeName(content.subarray(space + 1, equals));
    const value = decodeName(content.subarray(equals + 1, end - 1));
    if (value !== "" && /^(path|linkpath|size|GNU\.sparse\.(name|size|major))$/.test(key)) {
      values.set(key, value);
    }
    start = end;
  }
}
