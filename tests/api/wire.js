/** Protobuf's wire format, to write legacy programs that Paddle itself would not. */

function varint(value) {
  const bytes = [];
  for (let rest = BigInt.asUintN(64, BigInt(value)); ; rest >>= 7n) {
    bytes.push(Number(rest & 0x7fn) | (rest > 0x7fn ? 0x80 : 0));
    if (rest <= 0x7fn) return Buffer.from(bytes);
  }
}

/** A field with a number, or with text, bytes or a list of fields. */
export function field(number, value) {
  if (["number", "bigint"].includes(typeof value))
    return Buffer.concat([varint(number * 8), varint(value)]);
  const bytes = Array.isArray(value) ? Buffer.concat(value) : Buffer.from(value);
  return Buffer.concat([varint(number * 8 + 2), varint(bytes.length), bytes]);
}

/** Where each field of a message ends, if all of them are messages or text. */
export function fieldEnds(bytes) {
  const ends = [];
  for (let at = 1; at < bytes.length; at++) {
    let length = 0;
    for (let scale = 1, more = true; more; scale *= 128, at++) {
      length += (bytes[at] & 0x7f) * scale;
      more = bytes[at] > 0x7f;
    }
    at += length;
    ends.push(at);
  }
  return ends;
}

export const repeated = (number, values) => values.map((value) => field(number, value));
export const packed = (number, values) => [field(number, values.map(varint))];

export const dtypes = { bool: 0, int64: 3, float32: 5, float8: 32 };
const description = (dims, dtype, list) => [field(1, dtypes[dtype]), ...list(2, dims)];

export function variable(name, dims, { dtype = "float32", isWeight, list = repeated } = {}) {
  const type = [field(1, 7), field(3, [field(1, description(dims, dtype, list))])];
  return field(3, [field(1, name), field(2, type), field(3, isWeight ? 1 : 0)]);
}

const attribute = (name, type, fields) => field(4, [field(1, name), field(2, type), ...fields]);
export const int = (name, value) => attribute(name, 0, [field(3, value)]);
export const text = (name, value) => attribute(name, 2, [field(5, value)]);
export const ints = (name, values, list = repeated) => attribute(name, 3, list(6, values));
export const subBlock = (index) => attribute("sub_block", 8, [field(12, index)]);

/** `inputs` and `outputs` map a slot to one variable's name. */
export function operator(type, inputs, outputs, ...attributes) {
  const slots = (number, names) =>
    Object.entries(names).map(([slot, name]) => field(number, [field(1, slot), field(2, name)]));
  return field(4, [...slots(1, inputs), ...slots(2, outputs), field(3, type), ...attributes]);
}

export const feed = (name, col = 0) =>
  operator("feed", { X: "feed" }, { Out: name }, int("col", col));
export const fetch = (name, col = 0) =>
  operator("fetch", { X: name }, { Out: "fetch" }, int("col", col));

/** Each block is a list of variables and operators. */
export const legacyProgram = (...blocks) =>
  Buffer.concat(
    blocks.map((parts, index) => field(1, [field(1, index), field(2, index - 1), ...parts])),
  );

/** A float32 record of a weights file. `lod` lists each level's offsets. */
export function record(dims, values, { lod = [], list = repeated } = {}) {
  const u64 = (numbers) => Buffer.from(BigUint64Array.from(numbers, BigInt).buffer);
  const stored = Buffer.concat(description(dims, "float32", list));
  return Buffer.concat([
    Buffer.alloc(4),
    u64([lod.length, ...lod.flatMap((offsets) => [8 * offsets.length, ...offsets])]),
    Buffer.from(Uint32Array.of(0, stored.length).buffer),
    stored,
    Buffer.from(Float32Array.from(values).buffer),
  ]);
}
