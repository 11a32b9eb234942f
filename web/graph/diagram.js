// Reduces a model's graph to the boxes and arrows that are worth drawing, in program order.

/**
 * @import { GraphNode, Inspection } from "../../wasm/browser.js"
 *
 * @typedef {object} Box
 * @property {"input" | "output" | "operator" | "control"} kind
 * @property {string} title
 * @property {string[]} inputs
 * @property {string[]} outputs
 * @property {GraphNode | null} node
 * @property {boolean} nested Whether it is inside a loop or a branch.
 *
 * @typedef {{ from: number, to: number }} Arrow
 * @typedef {{ boxes: Box[], arrows: Arrow[] }} Diagram
 */

/**
 * @param {Inspection} inspection
 * @returns {Diagram}
 */
export function diagramOf({ graph }) {
  const ends = (/** @type {"from" | "to"} */ side) => [
    ...new Set(graph.edges.filter((edge) => edge[side] === null).map(({ value }) => value)),
  ];
  const terminal = { inputs: [], outputs: [], node: null, nested: false };
  /** @type {Box[]} */
  const boxes = [];
  for (const title of ends("from"))
    boxes.push({ ...terminal, kind: "input", title, outputs: [title] });
  addOperators(boxes, graph.nodes, false);
  for (const title of ends("to"))
    boxes.push({ ...terminal, kind: "output", title, inputs: [title] });

  // The result that is used comes first, before such by-products as a batch norm's mean.
  const used = new Set(boxes.flatMap(({ inputs }) => inputs));
  for (const box of boxes) {
    box.outputs = box.outputs.toSorted((a, b) => Number(used.has(b)) - Number(used.has(a)));
  }
  return { boxes, arrows: arrowsOf(boxes) };
}

/**
 * A loop or a branch becomes a box that opens it, its contents, and a box that closes it.
 * @param {Box[]} boxes
 * @param {GraphNode[]} nodes
 * @param {boolean} nested
 */
function addOperators(boxes, nodes, nested) {
  for (const node of nodes) {
    const { operator: title, inputs, outputs, regions } = node;
    if (regions.length === 0) {
      if (!isConstant(node)) boxes.push({ kind: "operator", title, inputs, outputs, node, nested });
      continue;
    }
    const control = { kind: /** @type {const} */ ("control"), node, nested };
    boxes.push({
      ...control,
      title: `${title} {`,
      inputs,
      outputs: regions.flatMap((region) => region.arguments),
    });
    for (const region of regions) addOperators(boxes, region.nodes, true);
    boxes.push({
      ...control,
      title: `} ${title}`,
      inputs: regions.flatMap((region) => region.results),
      outputs,
    });
  }
}

/**
 * Constants are half of a PIR program, and would hide its structure.
 * @param {GraphNode} node
 */
function isConstant({ operator, inputs, blocked }) {
  return (
    inputs.length === 0 &&
    !blocked &&
    /(^|\.)(full|full_int_array|fill_constant|assign_value_?)$/.test(operator)
  );
}

/** @param {Box[]} boxes */
function arrowsOf(boxes) {
  /** @type {Map<string | GraphNode, number>} */
  const producers = new Map();
  /** @type {Arrow[]} */
  const arrows = [];
  for (const [to, { kind, node, inputs, outputs }] of boxes.entries()) {
    // A control node also leads from its opening box to its closing one.
    const own = kind === "control" && node ? [node] : [];
    for (const from of new Set([...inputs, ...own].map((key) => producers.get(key)))) {
      if (from !== undefined) arrows.push({ from, to });
    }
    for (const key of [...outputs, ...own]) producers.set(key, to);
  }
  return arrows;
}
