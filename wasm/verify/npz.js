// Reads NumPy's .npz format: a zip archive with a .npy file for each array.

import { failure, say } from "../errors.js";
import { unpack } from "../sources/archives/unpack.js";
import { ARRAY_TYPES, fromBytes, sizeOf } from "./tensor.js";

/** @import { Session } from "../session.js" */
/** @import { InputFile } from "../sources/files.js" */
/** @import { TensorData } from "./tensor.js" */

const SAVE_IT = say`Save the arrays by name, as in np.savez("sample.npz", x=x).`;
const MAGIC = "\x93NUMPY";
/** @type {Record<string, string>} */
const DTYPES = {
  b1: "bool",
  u1: "uint8",
  i1: "int8",
  i2: "int16",
  i4: "int32",
  i8: "int64",
  f2: "float16",
  f4: "float32",
  f8: "float64",
};

/** @param {Uint8Array} bytes */
const isNpy = (bytes) => String.fromCharCode(...bytes.subarray(0, MAGIC.length)) === MAGIC;

/**
 * The elements in row-major order and little-endian. NumPy saves a transposed array column-major.
 * @param {Uint8Array} bytes
 * @param {number[]} shape
 * @param {{ width: number, isColumnMajor: boolean, isBigEndian: boolean }} layout
 */
function inUsualOrder(bytes, shape, { width, isColumnMajor, isBigEndian }) {
  if (!isColumnMajor && !isBigEndian) return bytes;
  const ordered = new Uint8Array(bytes.length);
  for (let index = 0; index < bytes.length / width; index++) {
    let source = isColumnMajor ? 0 : index;
    for (let axis = shape.length - 1, rest = index; isColumnMajor && axis >= 0; axis--) {
      source = source * shape[axis] + (rest % shape[axis]);
      rest = Math.floor(rest / shape[axis]);
    }
    for (let byte = 0; byte < width; byte++) {
      ordered[index * width + byte] =
        bytes[source * width + (isBigEndian ? width - 1 - byte : byte)];
    }
  }
  return ordered;
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 * @returns {TensorData}
 */
function readNpy(name, bytes) {
  const damaged = () =>
    failure("bad-sample", say`the sample's ${name} is no whole NumPy array`, SAVE_IT);
  if (bytes.length < 12 || !isNpy(bytes)) throw damaged();
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const start = bytes[6] === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  const header = new TextDecoder().decode(bytes.subarray(10, start));
  const sizes = /'shape':\s*\(([\d\s,]*)\)/.exec(header)?.[1];
  if (sizes === undefined) throw damaged();

  const [, order, code = ""] = /'descr':\s*'([<>|])(\w+)'/.exec(header) ?? [];
  if (!Object.hasOwn(DTYPES, code)) {
    throw failure(
      "bad-sample",
      say`the sample's ${name} is not of a dtype that a model has, but ${/'descr':\s*('.*?'|\[)/.exec(header)?.[1]}`,
      say`Save each tensor as a plain array of its own, as in output_0=results[0].numpy().`,
    );
  }
  const shape = (sizes.match(/\d+/g) ?? []).map(Number);
  const width = ARRAY_TYPES[DTYPES[code]].BYTES_PER_ELEMENT;
  if (bytes.length - start !== sizeOf(shape) * width) throw damaged();
  const isColumnMajor = /'fortran_order':\s*True/.test(header);
  const layout = { width, isColumnMajor, isBigEndian: order === ">" };
  return fromBytes(DTYPES[code], shape, inUsualOrder(bytes.subarray(start), shape, layout));
}

/**
 * @param {Session} session
 * @param {InputFile[]} files What the option names: one file, unless it is a folder.
 * @returns {Promise<Map<string, TensorData>>}
 */
export async function readNpz(session, [archive, ...others]) {
  if (!archive || others.length > 0 || session.core.sniff(archive) !== "zip") {
    throw failure("bad-sample", say`the sample is not a .npz file`, SAVE_IT);
  }
  archive.kind = "zip";
  const arrays = new Map();
  for (const file of await unpack(archive, session, 0)) {
    const name = file.path.slice(archive.path.length + 1).replace(/\.npy$/, "");
    arrays.set(name, readNpy(name, file.bytes()));
  }
  return arrays;
}
