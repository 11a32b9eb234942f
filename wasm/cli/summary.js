// Reports as lines of text.

import { explainer } from "../messages/explain.js";

/** @import { BaseReport, Diagnostic, FileConversion, GraphNode, Inspection, TargetProfile } from "../types.js" */

/** In the locale's language. @param {Diagnostic[]} diagnostics */
export async function diagnosticLines(diagnostics) {
  if (diagnostics.length === 0) return [];
  // Intl's other classes take over 10 ms to tell the locale.
  const explain = await explainer(new Intl.PluralRules().resolvedOptions().locale);
  return diagnostics.flatMap((diagnostic) => {
    const { severity, headline, advice } = explain(diagnostic);
    return [`${severity}: ${headline} [${diagnostic.code}]`, ...(advice ? [`  ${advice}`] : [])];
  });
}

/** @param {number} bytes */
function sizeText(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  const unit = ["bytes", "kB", "MB", "GB"][power];
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${unit}`;
}

/** @param {{ dtype: string, shape: (number | string | null)[] | null }} tensor */
function typeText({ dtype, shape }) {
  const sizes = shape?.map((size) => String(size ?? "?").replace(/^DynamicDimension\.\d+$/, "?"));
  return `${dtype ?? "?"}${sizes ? `[${sizes.join(", ")}]` : ""}`;
}

/**
 * @param {string} label
 * @param {string[]} values
 */
function field(label, values) {
  return values.map((value, index) => `  ${(index === 0 ? label : "").padEnd(11)}${value}`);
}

/** @param {BaseReport} report */
function modelLines({ format, paddleVersion, pirVersion, inputs, outputs }) {
  const legacy = `legacy program${paddleVersion ? `, Paddle ${paddleVersion}` : ""}`;
  const tensors = (/** @type {typeof inputs} */ list) =>
    list.map((t) => `${t.name}  ${typeText(t)}`);
  return [
    ...field("format", [format === "pir" ? `PIR program, version ${pirVersion}` : legacy]),
    ...field("inputs", tensors(inputs)),
    ...field("outputs", tensors(outputs)),
  ];
}

/**
 * @param {FileConversion} conversion
 * @param {(path: string) => number} sizeOf
 */
export function conversionLines({ outputPath, dataPath, report }, sizeOf) {
  const { files, counts, dataFile } = report;
  const lines = [
    `Converted ${files.program}${files.weights ? ` and ${files.weights}` : ""}`,
    ...modelLines(report),
    ...field("target", [report.target]),
    ...field("opset", [`${report.opset} (IR version ${report.irVersion})`]),
    ...field("nodes", [`${counts.onnxNodes}, from ${counts.paddleOperators} Paddle operators`]),
    ...field("dictionary", files.dictionary ? [`from ${files.dictionary}`] : []),
    ...[outputPath, dataPath ?? []]
      .flat()
      .map((path) => `Wrote ${path} (${sizeText(sizeOf(path))})`),
  ];
  if (dataFile) {
    lines.push(`The weights are in ${dataFile}. Keep the two files together, and keep that name.`);
  }
  return lines;
}

/** @param {Inspection} inspection */
export async function inspectionLines(inspection) {
  const { files, weights, operators, graph, convertible, opset } = inspection;
  const values = new Map(graph.values.map((value) => [value.name, value]));
  const nameWidth = Math.max(0, ...operators.slice(0, 1000).map(({ name }) => name.length));

  /**
   * @param {GraphNode[]} nodes
   * @param {string} indent
   * @returns {string[]}
   */
  const nodeLines = (nodes, indent) =>
    nodes.flatMap(({ operator, inputs, outputs, regions, blocked }) => {
      if (outputs.length === 1 && values.get(outputs[0])?.weight) return [];
      const results = outputs.filter(Boolean).map((name) => {
        const value = values.get(name);
        return value ? `${name} ${typeText(value)}` : name;
      });
      const call = `${operator}(${inputs.filter(Boolean).join(", ")})`;
      return [
        `${indent}${results.join(", ")} = ${call}${blocked ? "  <- cannot be converted" : ""}`,
        ...regions.flatMap((region) => nodeLines(region.nodes, `${indent}  | `)),
      ];
    });

  return [
    "Values (--outputs can end the graph at any name left of an equals sign, outside a loop or branch)",
    ...nodeLines(graph.nodes, "  "),
    "",
    "Operators",
    ...operators.map(
      ({ name, count, supported }) =>
        `  ${name.padEnd(nameWidth)} ${String(count).padStart(5)}${supported ? "" : "  cannot be converted"}`,
    ),
    "",
    files.program,
    ...modelLines(inspection),
    ...field("weights", [`${weights.count} tensors, ${sizeText(weights.bytes)}`]),
    ...field("converts", [convertible ? `yes, at opset ${opset}` : "no"]),
    ...(await diagnosticLines(inspection.diagnostics)),
  ];
}

/** @param {TargetProfile} target */
export function targetLines({
  name,
  runtime,
  highestOpset,
  highestRank,
  rules,
  dtypes,
  operators,
  lackedUses,
}) {
  /** @param {TargetProfile["dtypes"]} selection */
  const words = ({ only, allBut = [] }) =>
    (only ?? ["all", ...(allBut.length > 0 ? ["but"] : []), ...allBut]).join(" ");
  return [
    `${name}: ${runtime}`,
    ...field("limits", [[`opset ${highestOpset}`, `${highestRank} axes`, ...rules].join(", ")]),
    ...field("dtypes", [words(dtypes)]),
    ...field("operators", [words(operators)]),
    ...(lackedUses.length > 0 ? field("lacks", [lackedUses.join(" ")]) : []),
  ];
}
