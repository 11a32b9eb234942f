/** Writes tar and zip archives, including ones that no well-behaved tool would write. */
import { deflateRawSync, gzipSync } from "node:zlib";

export function tarHeader(name, size, { type = "0", link = "" } = {}) {
  const header = Buffer.alloc(512);
  header.write(name, 0, 100);
  header.write("0000644", 100);
  header.write(size.toString(8).padStart(11, "0"), 124);
  header.write(`        ${type}${link}`, 148);
  header.write("ustar\x0000", 257);
  const sum = header.reduce((total, byte) => total + byte);
  header.write(`${sum.toString(8).padStart(6, "0")}\0`, 148);
  return header;
}

/** A file's content may be `{ type, link }`, for a link. */
export function tar(files) {
  const blocks = Object.entries(files).flatMap(([name, content]) => {
    if (content.type) return [tarHeader(name, 0, content)];
    const bytes = Buffer.from(content);
    return [tarHeader(name, bytes.length), bytes, Buffer.alloc(-bytes.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

/** As `tar czf - folder` writes it on macOS: with zeros up to a whole record. */
export function paddedTarGz(files) {
  const stream = gzipSync(tar(files));
  return Buffer.concat([stream], Math.ceil(stream.length / 10240) * 10240);
}

/** Little-endian numbers, each given as [width in bytes, value]. */
function fields(...pairs) {
  const parts = pairs.map(([width, value]) => {
    const bytes = Buffer.alloc(8);
    bytes.writeBigUInt64LE(BigInt(value));
    return bytes.subarray(0, width);
  });
  return Buffer.concat(parts);
}

/** Deflate64 for bytes that end in zeros: a stored block, then matches of up to 65,538 bytes. */
export function deflate64OfZeros(bytes) {
  const start = bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0) + 2);
  const reversed = (value, width) => [...value.toString(2).padStart(width, "0")].reverse().join("");
  let bits = "110"; // The last block, with fixed codes.
  for (let rest = bytes.length - start.length; rest > 0; rest -= 60_000) {
    bits += `11000101${reversed(Math.min(rest, 60_000) - 3, 16)}00000`;
  }
  const packed = `${bits}0000000`
    .match(/.{1,8}/g)
    .map((byte) => Number.parseInt([...byte].reverse().join(""), 2));
  const header = fields([1, 0], [2, start.length], [2, 0xffff - start.length]);
  return Buffer.concat([header, start, Buffer.from(packed)]);
}

/** `size` overrides the size that an entry declares. `exceptions` has other settings by path. */
export function zip(files, usual = {}, exceptions = {}) {
  const {
    zip64,
    encodeName = Buffer.from,
    deflate = deflateRawSync,
    start = Buffer.alloc(0),
  } = usual;
  const narrow = (value) => [4, zip64 ? 0xffffffff : value];
  const body = [];
  const directory = [];
  const packed = new Map();
  let offset = start.length;
  for (const [path, content] of Object.entries(files)) {
    const { method = 8, flags = 0, size } = exceptions[path] ?? usual;
    const name = encodeName(path);
    const bytes = Buffer.from(content);
    if (!packed.has(content))
      packed.set(content, [deflate(bytes), gzipSync(bytes).subarray(-8, -4)]);
    const [deflated, crc] = packed.get(content);
    const stored = method === 0 ? bytes : deflated;
    const declared = size ?? bytes.length;
    const extra = zip64
      ? fields([2, 1], [2, 24], [8, declared], [8, stored.length], [8, offset])
      : Buffer.alloc(0);
    const common = Buffer.concat([
      fields([2, 45], [2, flags], [2, method], [4, 0]),
      crc,
      fields(narrow(stored.length), narrow(declared), [2, name.length], [2, extra.length]),
    ]);
    const rest = fields([6, 0], [4, 0], narrow(offset));
    directory.push(fields([4, 0x02014b50], [2, 45]), common, rest, name, extra);
    body.push(Buffer.concat([fields([4, 0x04034b50]), common, name, extra, stored]));
    offset += body.at(-1).length;
  }
  const list = Buffer.concat(directory);
  const count = body.length;
  const end64 = Buffer.concat([
    fields([4, 0x06064b50], [8, 44], [2, 45], [2, 45], [8, 0], [8, count], [8, count]),
    fields(
      [8, list.length],
      [8, offset],
      [4, 0x07064b50],
      [4, 0],
      [8, offset + list.length],
      [4, 1],
    ),
  ]);
  const counts = fields([4, 0x06054b50], [4, 0], [2, count], [2, count]);
  const end = Buffer.concat([counts, fields(narrow(list.length), narrow(offset), [2, 0])]);
  return Buffer.concat([start, ...body, list, ...(zip64 ? [end64] : []), end]);
}
