// Lists a model's operators. `inspect` needs no weights, and the model need not be convertible.

import { inspect } from "p2o-wasm";

const picker = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const status = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));
const view = /** @type {HTMLElement} */ (document.querySelector("main"));

/**
 * @param {import("p2o-wasm").GraphNode[]} nodes
 * @param {Map<string, import("p2o-wasm").GraphValue>} values
 */
function listOf(nodes, values) {
  const list = document.createElement("ol");
  for (const { operator, inputs, outputs, blocked, regions } of nodes) {
    const results = outputs.map((name) => {
      const shape = values.get(name)?.shape?.map((size) => size ?? "?");
      return shape ? `${name} [${shape}]` : name;
    });
    // Names come from the file, so they go in as text and never as HTML.
    const line = document.createElement(blocked ? "mark" : "span");
    line.textContent = `${operator}(${inputs.join(", ")}) → ${results.join(", ")}`;
    const item = list.appendChild(document.createElement("li"));
    item.append(line, ...regions.map((region) => listOf(region.nodes, values)));
  }
  return list;
}

picker.onchange = async () => {
  view.replaceChildren();
  try {
    const { graph, convertible } = await inspect(picker.files ?? []);
    view.replaceChildren(listOf(graph.nodes, new Map(graph.values.map((v) => [v.name, v]))));
    status.textContent = `This model ${convertible ? "can" : "cannot"} be converted to ONNX.`;
  } catch (error) {
    status.textContent = String(error);
  }
};
