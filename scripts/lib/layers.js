// Data flows one way through src/, and so must includes and calls.
import { posix } from "node:path";

/** What each folder of src/ may include besides itself and p2o.h. @type {Record<string, string[]>} */
const allowed = {
  base: [],
  paddle: ["base", "protobuf"],
  ir: ["base"],
  lower: ["base", "paddle", "ir"],
  picture: ["base", "ir"],
  optimize: ["base", "ir"],
  target: ["base", "ir"],
  write: ["base", "ir", "protobuf"],
  report: ["base", "paddle", "ir", "write"],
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
      : !name ||
        !quoted ||
        ["p2o.h", "jsmn.h", ...(folder === "report" ? ["job.h"] : [])].includes(header);
    if (fine) return [];
    return [`${path}:${index + 1}: may include ${visible.join(", ")} and p2o.h, not ${header}`];
  });
}

const DEFINITION = /^(static )?[A-Za-z_][^\n;(){}=]*?\b(\w+)\([^;{]*\)\n\{/gm;

/**
 * The files that each file calls into.
 * @param {Map<string, string>} sources the text of each C file, by path
 */
function callsBetween(sources) {
  /** @type {Map<string, string>} */
  const homes = new Map();
  for (const [path, text] of sources)
    for (const [, isStatic, name] of text.matchAll(DEFINITION))
      if (!isStatic) homes.set(name, path);
  return new Map(
    [...sources].map(([path, text]) => {
      const own = new Set([...text.matchAll(DEFINITION)].map((match) => match[2]));
      const code = text.replace(/\/\*[\s\S]*?\*\/|"(\\.|[^"\\\n])*"/g, "");
      const called = [...code.matchAll(/(?<![.>\w])(\w+)\(/g)].map((match) => match[1]);
      return [
        path,
        new Set(called.flatMap((name) => (own.has(name) ? [] : (homes.get(name) ?? [])))),
      ];
    }),
  );
}

/**
 * A message for each circle of files that call each other. Nested regions are lowered through the
 * tables of lowerings, so even that recursion makes none.
 * @param {Map<string, string>} sources the text of each C file, by path
 */
export function callFaults(sources) {
  const calls = callsBetween(sources);
  /** @type {string[]} */
  const faults = [];
  const done = new Set();
  /** @param {string} path @param {string[]} callers */
  const visit = (path, callers) => {
    if (callers.includes(path)) {
      const circle = [...callers.slice(callers.indexOf(path)), path];
      faults.push(`These files call each other: ${circle.join(" -> ")}`);
    } else if (!done.has(path)) {
      for (const callee of calls.get(path) ?? []) visit(callee, [...callers, path]);
      done.add(path);
    }
  };
  for (const path of sources.keys()) visit(path, []);
  return faults;
}
