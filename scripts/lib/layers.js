// Data flows one way through src/, and so must includes.
import { posix } from "node:path";

/** What each folder of src/ may include besides itself and p2o.h. @type {Record<string, string[]>} */
const allowed = {
  base: [],
  paddle: ["base", "protobuf"],
  ir: ["base"],
  lower: ["base", "paddle", "ir"],
  onnx: ["base", "ir", "protobuf"],
};
/** The files directly in src/ tie the layers together. */
const pipeline = Object.keys(allowed);

/** @param {string} header @param {boolean} quoted */
function layerOf(header, quoted) {
  if (/\.pb-c\.h$|^protobuf-c\//.test(header)) return "protobuf";
  const [folder, name] = posix.normalize(header).split("/");
  return name && (quoted || pipeline.includes(folder)) ? folder : undefined;
}

/**
 * A message for each include that goes the wrong way.
 * @param {string} path relative to the checkout, such as "src/ir/graph.c"
 * @param {string} text
 */
export function includeFaults(path, text) {
  const [, folder, name] = path.split("/");
  if (name && !pipeline.includes(folder)) return [`${path}: src/${folder} is not a known layer`];
  const visible = name ? [folder, ...allowed[folder]] : pipeline;
  return text.split("\n").flatMap((line, index) => {
    const [, opening, header] = /^\s*#\s*include\s*(["<])([^">]+)/.exec(line) ?? [];
    if (!header) return [];
    const quoted = opening === '"';
    const layer = layerOf(header, quoted);
    // A bare name in a layer would be a header of the pipeline, or one not written relative to src/.
    const fine = layer
      ? visible.includes(layer)
      : !name || !quoted || ["p2o.h", "jsmn.h"].includes(header);
    if (fine) return [];
    return [`${path}:${index + 1}: may include ${visible.join(", ")} and p2o.h, not ${header}`];
  });
}
