// Tensors as runtimes hand them over: a dtype, a shape and a typed array.

/**
 * @typedef {InstanceType<(typeof ARRAY_TYPES)[string]>} TypedArray
 * @typedef {object} TensorData
 * @property {string} dtype
 * @property {readonly number[]} shape
 * @property {TypedArray} data For float16 and bfloat16, the bits.
 * @typedef {ArrayLike<number> | ArrayLike<bigint>} Values
 */

/**
 * @type {Record<string, Uint8ArrayConstructor | Int8ArrayConstructor | Uint16ArrayConstructor
 *   | Int16ArrayConstructor | Int32ArrayConstructor | BigInt64ArrayConstructor
 *   | Float32ArrayConstructor | Float64ArrayConstructor>}
 */
export const ARRAY_TYPES = {
  bool: Uint8Array,
  uint8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** @param {{ dtype: string }} tensor */
export const isFloat = ({ dtype }) => dtype.includes("float");

/** @param {readonly number[]} shape */
export const sizeOf = (shape) => shape.reduce((product, size) => product * size, 1);

/** @param {{ dtype: string, shape: readonly (number | string)[] }} tensor */
export const describe = ({ dtype, shape }) => `${dtype}[${shape}]`;

/**
 * @param {TensorData} first
 * @param {TensorData} second
 */
export const haveSameShape = (first, second) => `${first.shape}` === `${second.shape}`;

/**
 * @param {string} dtype
 * @param {readonly number[]} shape
 * @param {Uint8Array} bytes Little-endian. They are copied, since a view may be unaligned.
 * @returns {TensorData}
 */
export function fromBytes(dtype, shape, bytes) {
  const ArrayType = /** @type {new (buffer: ArrayBuffer) => TypedArray} */ (ARRAY_TYPES[dtype]);
  return { dtype, shape, data: new ArrayType(new Uint8Array(bytes).buffer) };
}

/** @param {TensorData} tensor */
export const bytesOf = ({ data }) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);

/** @param {number} bits */
function widenFloat16(bits) {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

/**
 * @param {TensorData} tensor
 * @returns {Values}
 */
export function valuesOf({ dtype, data }) {
  const bits = /** @type {Uint16Array} */ (data);
  if (dtype === "float16") return Float32Array.from(bits, widenFloat16);
  if (dtype !== "bfloat16") return data;
  return new Float32Array(Uint32Array.from(bits, (high) => high << 16).buffer);
}

/**
 * The least and the greatest finite value, which are 0 if there is none, and the number of NaNs.
 * @param {Values} values
 */
export function rangeOf(values) {
  let [min, max, nanCount] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 0];
  for (let i = 0; i < values.length; i++) {
    const value = Number(values[i]);
    if (Number.isNaN(value)) nanCount++;
    if (!Number.isFinite(value)) continue;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return min > max ? { min: 0, max: 0, nanCount } : { min, max, nanCount };
}

/**
 * These slices of the first axis, in this order.
 * @param {TensorData} tensor
 * @param {number[]} rows
 */
export function takeRows(tensor, rows) {
  const rowShape = tensor.shape.slice(1);
  const length = sizeOf(rowShape) * tensor.data.BYTES_PER_ELEMENT;
  const [source, taken] = [bytesOf(tensor), new Uint8Array(rows.length * length)];
  for (const [to, from] of rows.entries()) {
    taken.set(source.subarray(from * length, (from + 1) * length), to * length);
  }
  return fromBytes(tensor.dtype, [rows.length, ...rowShape], taken);
}
