// Turns a Paddle graph, or an ONNX file, into a diagram with a place for everything.

import { diagramOf } from "./diagram.js";
import { layOut } from "./layout.js";
import { readOnnx } from "./onnx.js";
import { sizeOf } from "./sizes.js";

/**
 * @import { Graph, Report } from "../../wasm/browser.js"
 * @typedef {Graph | { onnx: Blob, origins: Report["nodes"] }} Request
 * @typedef {import("./diagram.js").Diagram & import("./layout.js").Layout} Drawing
 */

/**
 * @param {Request} request
 * @returns {Promise<Drawing>}
 */
async function draw(request) {
  const graph =
    "onnx" in request ? readOnnx(await request.onnx.arrayBuffer(), request.origins) : request;
  const diagram = diagramOf(graph);
  return { ...diagram, ...layOut({ ...diagram, sizes: diagram.boxes.map(sizeOf) }) };
}

self.onmessage = ({ data }) => draw(data).then((drawing) => self.postMessage(drawing), reportError);
