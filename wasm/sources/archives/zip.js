// Lists a zip archive from its central directory, Zip64 included.

import { damaged, decodeName, resolveLink, unsupported } from "./entries.js";

/** @import { InputFile } from "../files.js" */
/** @import { Entry } from "./entries.js" */

const SIGNATURE = {
  local: 0x04034b50,
  central: 0x02014b50,
  end: 0x06054b50,
  end64: 0x06064b50,
  locator64: 0x07064b50,
};
const SIZE = { local: 30, central: 46, end: 22, end64: 56, locator64: 20 };
const STORED = 0;
const DEFLATED = 8;
const IN_ZIP64_FIELD = 0xffffffff;
const UNIX_SYMLINK = 0xa;

/**
 * @param {InputFile} archive
 * @returns {Generator<Entry>}
 */
export function* zipEntries(archive) {
  let { position, end } = findDirectory(archive);
  while (position < end) {
    const header = record(archive, position, "central");
    const [nameSize, extraSize, commentSize] = [28, 30, 32].map((at) => header.getUint16(at, true));
    const variable = section(archive, position + SIZE.central, nameSize + extraSize);
    position += SIZE.central + nameSize + extraSize + commentSize;
    const name = decodeName(variable.subarray(0, nameSize));
    if (/[/\\]$/.test(name)) continue;

    const method = header.getUint16(10, true);
    if (header.getUint16(8, true) & 1) throw unsupported(archive, "is encrypted");
    if (method !== STORED && method !== DEFLATED) {
      throw unsupported(archive, `uses compression method ${method}`);
    }
    const wide = zip64Values(variable.subarray(nameSize));
    const [size, storedSize, localOffset] = [24, 20, 42].map((at) => {
      const value = header.getUint32(at, true);
      return value === IN_ZIP64_FIELD ? (wide.shift() ?? value) : value;
    });
    const local = record(archive, localOffset, "local");
    const offset = localOffset + SIZE.local + local.getUint16(26, true) + local.getUint16(28, true);
    if (offset + storedSize > archive.size || (method === STORED && size !== storedSize)) {
      throw damaged(archive, `${name} has a wrong size`);
    }

    const deflated = method === DEFLATED;
    const entry = { name, offset, storedSize, size, deflated, crc: header.getUint32(16, true) };
    const isLink = header.getUint32(38, true) >>> 28 === UNIX_SYMLINK && !deflated && size < 4096;
    const linkTarget = isLink && resolveLink(name, decodeName(archive.bytes(offset, size)));
    yield linkTarget ? { ...entry, linkTarget } : entry;
  }
}

/** @param {InputFile} archive */
function findDirectory(archive) {
  // The end record comes last, but for a comment of up to 65,535 bytes.
  const tailStart = Math.max(0, archive.size - 0xffff - SIZE.end - SIZE.locator64);
  const tail = new DataView(archive.bytes(tailStart).buffer);
  let at = tail.byteLength - SIZE.end;
  while (at >= 0 && tail.getUint32(at, true) !== SIGNATURE.end) at--;
  if (at < 0) throw damaged(archive, "it is cut short, and its list of files is missing");

  const locator = at - SIZE.locator64;
  if (locator >= 0 && tail.getUint32(locator, true) === SIGNATURE.locator64) {
    const end64 = record(archive, uint64(tail, locator + 8), "end64");
    return { position: uint64(end64, 48), end: uint64(end64, 48) + uint64(end64, 40) };
  }
  if (tail.getUint16(at + 4, true) !== 0) throw unsupported(archive, "is split into parts");
  const position = tail.getUint32(at + 16, true);
  return { position, end: position + tail.getUint32(at + 12, true) };
}

/**
 * The numbers in the extra field with id 1.
 * @param {Uint8Array} extra
 */
function zip64Values(extra) {
  const view = new DataView(extra.buffer, extra.byteOffset, extra.length);
  for (let at = 0; at + 4 <= extra.length; at += 4 + view.getUint16(at + 2, true)) {
    if (view.getUint16(at, true) !== 1) continue;
    const size = Math.min(view.getUint16(at + 2, true), extra.length - at - 4);
    return Array.from({ length: size >> 3 }, (_, index) => uint64(view, at + 4 + index * 8));
  }
  return [];
}

/**
 * @param {DataView} view
 * @param {number} at
 */
function uint64(view, at) {
  return Number(view.getBigUint64(at, true));
}

/**
 * @param {InputFile} archive
 * @param {number} offset
 * @param {number} size
 */
function section(archive, offset, size) {
  if (offset + size > archive.size) throw damaged(archive, "its list of files points past its end");
  return archive.bytes(offset, size);
}

/**
 * @param {InputFile} archive
 * @param {number} offset
 * @param {keyof typeof SIGNATURE} kind
 */
function record(archive, offset, kind) {
  const view = new DataView(section(archive, offset, SIZE[kind]).buffer);
  if (view.getUint32(0, true) === SIGNATURE[kind]) return view;
  throw damaged(archive, `the header at byte ${offset} is wrong`);
}
