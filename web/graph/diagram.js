// Reduces a graph to the boxes, arrows and frames that are worth drawing, in program order.

import { formatShape, formatValue } from "../format.js";

/**
 * @import { Graph, GraphNode, GraphValue } from "../../wasm/browser.js"
 *
 * @typedef {object} Box
 * @property {"input" | "output" | "operator" | "control"} kind
 * @property {string} title
 * @property {string[]} captions Its result's shape, and the constants that it is given.
 * @property {string[]} inputs
 * @property {string[]} outputs
 * @property {GraphNode | null} node
 * @property {boolean} nested Whether it is inside a loop or a branch.
 *
 * @typedef {{ from: number, to: number }} Arrow
 * @typedef {{ role: "then" | "else" | "body", start: number, end: number }} Frame Of these boxes.
 * @typedef {GraphValue & { constant?: string, isUsed?: boolean }} Value
 * @typedef {{ boxes: Box[], arrows: Arrow[], frames: Frame[], values: Map<string, Value> }} Diagram
 */

const MAX_CAPTION = 32;
const CONSTANT = /(^|\.)(full|full_int_array|fill_constant|assign_value_?)$/;

/**
 * @param {Graph} graph
 * @returns {Diagram}
 */
export function diagramOf(graph) {
  const values = new Map(graph.values.map((value) => [value.name, { ...value }]));
  /** @type {Diagram} */
  const diagram = { boxes: [], arrows: [], frames: [], values };
  const { boxes } = diagram;
  const end = { inputs: [], outputs: [], captions: [], node: null, nested: false };
  for (const title of graph.arguments)
    boxes.push({ ...end, kind: "input", title, outputs: [title] });
  addOperators(diagram, graph.nodes, false);
  for (const title of graph.results) boxes.push({ ...end, kind: "output", title, inputs: [title] });

  const named = (/** @type {string} */ name) => diagram.values.get(name) ?? Object();
  for (const name of boxes.flatMap(({ inputs }) => inputs)) named(name).isUsed = true;
  for (const box of boxes) {
    // The result that is used comes first, before such by-products as a batch norm's mean.
    const rank = (/** @type {string} */ name) => (named(name).isUsed ? 0 : 1);
    box.outputs = box.outputs.toSorted((a, b) => rank(a) - rank(b));
    const { shape } = box.kind === "control" ? Object() : named(box.outputs[0] ?? box.inputs[0]);
    const constants = box.inputs.flatMap((name) => named(name).constant ?? []);
    box.captions = [shape && formatShape(shape, "×"), constants[0] && `← ${constants.join(", ")}`]
      .filter(Boolean)
      .map(shortened);
  }
  diagram.arrows = arrowsOf(boxes);
  return diagram;
}

/** @param {string} text */
export function shortened(text) {
  return text.length > MAX_CAPTION ? `${text.slice(0, MAX_CAPTION - 1)}…` : text;
}

/**
 * A loop or a branch becomes a box that opens it, a frame for each region, and a box that closes it.
 * Constants are half of a PIR program, so each is shown in the operators that read it.
 * @param {Diagram} diagram
 * @param {GraphNode[]} nodes
 * @param {boolean} nested
 */
function addOperators(diagram, nodes, nested) {
  const { boxes, frames, values } = diagram;
  for (const node of nodes) {
    const { operator: title, inputs, outputs, regions } = node;
    const common = { node, nested, captions: [] };
    if (inputs.length === 0 && !node.blocked && CONSTANT.test(title)) {
      Object.assign(values.get(outputs[0]) ?? {}, { constant: constantOf(node) });
    } else if (regions.length === 0) {
      boxes.push({ ...common, kind: "operator", title, inputs, outputs });
    } else {
      const opened = regions.flatMap((region) => region.arguments);
      boxes.push({ ...common, kind: "control", title: `${title} {`, inputs, outputs: opened });
      for (const [index, region] of regions.entries()) {
        const start = boxes.length;
        addOperators(diagram, region.nodes, true);
        // Also an empty region has something to frame.
        boxes.push({
          kind: "output",
          title: "yield",
          inputs: region.results,
          outputs: [],
          captions: [],
          node: null,
          nested: true,
        });
        const role = regions.length === 1 ? "body" : index === 0 ? "then" : "else";
        frames.push({ role, start, end: boxes.length });
      }
      boxes.push({ ...common, kind: "control", title: `} ${title}`, inputs: [], outputs });
    }
  }
}

/** @param {GraphNode} node */
function constantOf({ attributes }) {
  const listed = Object.entries(attributes).find(
    ([name, value]) => name.endsWith("values") && String(value) !== "",
  );
  // A legacy program keeps the exact number as text.
  const exact = Number.parseFloat(String(attributes.str_value));
  return formatValue(listed?.[1] ?? (Number.isNaN(exact) ? attributes.value : exact));
}

/** @param {Box[]} boxes */
function arrowsOf(boxes) {
  /** @type {Map<string, number>} */
  const producers = new Map();
  /** @type {Arrow[]} */
  const arrows = [];
  /** @type {{ node: GraphNode | null, sources: number[] }[]} What leads to each closing box. */
  const open = [];
  for (const [to, { kind, node, nested, inputs, outputs }] of boxes.entries()) {
    const closes = kind === "control" && open.at(-1)?.node === node;
    const sources = closes ? open.pop()?.sources : inputs.map((name) => producers.get(name));
    for (const from of new Set(sources)) if (from !== undefined) arrows.push({ from, to });
    if (kind === "control" && !closes) open.push({ node, sources: [to] });
    if (kind === "output" && nested) open.at(-1)?.sources.push(to);
    for (const name of outputs) producers.set(name, to);
  }
  return arrows;
}

/**
 * The boxes that are still needed when the graph ends at these values.
 * @param {Diagram} diagram
 * @param {string[]} names
 */
export function keptBoxes({ boxes, arrows }, names) {
  const kept = boxes.map(({ outputs }) => outputs.some((name) => names.includes(name)));
  for (const { from, to } of arrows.toReversed()) kept[from] ||= kept[to];
  return kept;
}
