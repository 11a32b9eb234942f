// Reads a converted model back, in the form that the library gives a Paddle graph.

import { PbfReader } from "pbf";
import { formatValue } from "../format.js";

/**
 * @import { Graph, GraphNode, GraphRegion, Report } from "../../wasm/browser.js"
 * @import { Value } from "./diagram.js"
 * @typedef {Record<string, any>} Message
 * @typedef {Record<number, [name: string, read: (reader: PbfReader) => unknown]>} Fields
 */

/** In the order of ONNX's numbers. */
const DTYPES = "? float32 uint8 int8 uint16 int16 int32 int64 string bool float16 float64".split(
  " ",
);
const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  int64: BigInt64Array,
};

/**
 * Every field is read as a list.
 * @param {Fields} fields
 * @returns {(reader: PbfReader, end?: number) => Message}
 */
function message(fields) {
  return (reader, end = reader.readVarint() + reader.pos) => {
    const empty = Object.fromEntries(Object.values(fields).map(([name]) => [name, []]));
    /** @type {(tag: number, found: Message) => void} */
    const add = (tag, found) => fields[tag] && found[fields[tag][0]].push(fields[tag][1](reader));
    return reader.readFields(add, empty, end);
  };
}

/** @type {Record<"text" | "integer" | "float" | "bytes", (reader: PbfReader) => unknown>} */
const { text, integer, float, bytes } = {
  text: (reader) => reader.readString(),
  integer: (reader) => reader.readVarint(true),
  float: (reader) => reader.readFloat(),
  bytes: (reader) => reader.readBytes(),
};
const tensor = message({
  1: ["dims", integer],
  2: ["dtype", integer],
  8: ["name", text],
  9: ["data", bytes],
});
const shape = message({ 1: ["dims", message({ 1: ["size", integer] })] });
const type = message({ 1: ["tensor", message({ 1: ["dtype", integer], 2: ["shape", shape] })] });
const valueInfo = message({ 1: ["name", text], 2: ["type", type] });
const attribute = message({
  1: ["name", text],
  2: ["one", float],
  3: ["one", integer],
  4: ["one", text],
  5: ["one", (reader) => weightOf(tensor(reader)).constant ?? "…"],
  6: ["graph", (reader) => graph(reader)],
  7: ["many", float],
  8: ["many", integer],
  9: ["many", text],
});
const node = message({
  1: ["inputs", text],
  2: ["outputs", text],
  3: ["name", text],
  4: ["type", text],
  5: ["attributes", attribute],
});
/** @type {ReturnType<typeof message>} */
const graph = message({
  1: ["nodes", node],
  5: ["weights", tensor],
  11: ["inputs", valueInfo],
  12: ["outputs", valueInfo],
  13: ["others", valueInfo],
});

/**
 * @param {Message} tensor
 * @returns {Value}
 */
function weightOf({ name: [name], dtype: [number], dims, data: [data] }) {
  const dtype = DTYPES[number];
  const Elements = ARRAYS[/** @type {keyof typeof ARRAYS} */ (dtype)];
  // A longer list of floats is a bias or the like, and says little.
  const most = dtype?.startsWith("float") ? 4 : 16;
  const isShown = Elements && data?.length <= most * Elements.BYTES_PER_ELEMENT;
  const elements = isShown && dims.length < 2 && [...new Elements(data.slice().buffer)];
  const constant = elements ? formatValue(dims.length > 0 ? elements : elements[0]) : undefined;
  return { name, dtype, shape: dims, weight: true, constant };
}

/**
 * @param {ArrayBuffer} file
 * @param {Report["nodes"]} origins
 * @returns {Graph}
 */
export function readOnnx(file, origins) {
  const originOf = new Map(origins.map((origin) => [origin.name, origin]));
  /** @type {Map<string, Value>} */
  const values = new Map();
  let id = 0;

  /** @type {(graph: Message) => GraphRegion} */
  const regionOf = ({ nodes, weights, inputs, outputs, others }) => {
    for (const info of [...inputs, ...outputs, ...others]) {
      const [name] = info.name;
      const { dtype = [], shape = [] } = info.type[0]?.tensor[0] ?? {};
      const sizes = shape[0]?.dims.map((/** @type {Message} */ { size }) => size[0] ?? null);
      values.set(name, { name, dtype: DTYPES[dtype[0]], shape: sizes ?? null, weight: false });
    }
    for (const weight of weights) values.set(weight.name[0], weightOf(weight));
    const namesOf = (/** @type {Message[]} */ infos) => infos.map(({ name }) => name[0]);
    return {
      arguments: namesOf(inputs).filter((name) => !values.get(name)?.weight),
      results: namesOf(outputs),
      nodes: nodes.map(nodeOf),
      edges: [],
    };
  };

  /** @type {(node: Message) => GraphNode} */
  const nodeOf = (node) => {
    /** @type {Message[]} */
    const attributes = node.attributes;
    const plain = attributes.filter(({ graph }) => graph.length === 0);
    const graphs = attributes.filter((one) => !plain.includes(one));
    const origin = originOf.get(node.name[0]);
    return {
      id: id++,
      operator: node.type[0],
      place: origin?.place ?? "",
      layer: origin?.paddleOperator ?? null,
      inputs: node.inputs.filter(Boolean),
      outputs: node.outputs.filter(Boolean),
      attributes: Object.fromEntries(plain.map(({ name, one, many }) => [name[0], one[0] ?? many])),
      blocked: false,
      regions: graphs
        .sort((first) => (first.name[0] === "then_branch" ? -1 : 1))
        .map(({ graph }) => regionOf(graph[0])),
    };
  };

  const model = message({ 7: ["graph", graph] })(new PbfReader(file), file.byteLength);
  return { ...regionOf(model.graph[0]), values: [...values.values()] };
}
