// Lists a tar archive: POSIX ustar and pax, and GNU's long names and large sizes.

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
    if (position + BLOCK > archive.size) throw damaged(archive, "it is cut short");
    const header = archive.bytes(position, BLOCK);
    if (header.every((byte) => byte === 0)) return;
    if (!hasValidChecksum(header))
      throw damaged(archive, `the header at byte ${position} is wrong`);

    const type = String.fromCharCode(header[156] || 0x30);
    const isExtension = "xgLK".includes(type);
    const name = extended.get("path") ?? nameOf(header);
    const paxSize = isExtension ? undefined : extended.get("size");
    const stated = paxSize === undefined ? numberOf(header.subarray(124, 136)) : Number(paxSize);
    const size = "123456".includes(type) ? 0 : stated;
    const offset = position + BLOCK;
    if (!Number.isSafeInteger(size) || size < 0)
      throw damaged(archive, `${name} has no valid size`);
    if (offset + size > archive.size) throw damaged(archive, `it is cut short inside ${name}`);
    position = offset + Math.ceil(size / BLOCK) * BLOCK;

    if (isExtension) {
      if (size > MAX_EXTENSION_SIZE) throw damaged(archive, "an extended header is too long");
      const content = archive.bytes(offset, size);
      if (type === "x") readPaxRecords(archive, content, extended);
      if (type === "L") extended.set("path", textOf(content));
      if (type === "K") extended.set("linkpath", textOf(content));
      continue;
    }
    if (type === "S" || [...extended.keys()].some((key) => key.startsWith("GNU.sparse."))) {
      throw unsupported(archive, "holds a sparse file");
    }
    const entry = { name, offset, storedSize: size, size };
    const target = extended.get("linkpath") ?? textOf(header.subarray(157, 257));
    const linkTarget = type === "2" ? resolveLink(name, target) : target;
    if ("07".includes(type) && !/[/\\]$/.test(name)) yield entry;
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
  const blanked = header.slice().fill(0x20, 148, 156);
  const stated = numberOf(header.subarray(148, 156));
  // Some old programs summed signed bytes.
  const readings = [[...blanked], [...new Int8Array(blanked.buffer)]];
  return readings.some((bytes) => bytes.reduce((sum, byte) => sum + byte) === stated);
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
      throw damaged(archive, "an extended header is malformed");
    }
    const key = decodeName(content.subarray(space + 1, equals));
    const value = decodeName(content.subarray(equals + 1, end - 1));
    if (value !== "" && /^(path|linkpath|size|GNU\.sparse\.(size|major))$/.test(key)) {
      values.set(key, value);
    }
    start = end;
  }
}
