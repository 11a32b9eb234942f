// What the model is: its format, inputs, outputs and operators.

import { byId, fill, html } from "../dom.js";
import { formatBytes, formatCount, formatShape } from "../format.js";
import { t } from "../language.js";

/**
 * @import { Report, Tensor } from "../../wasm/browser.js"
 * @import { State } from "../converter.js"
 */

/** @type {Set<string>} The lists that are unfolded. */
const unfolded = new Set(["operators"]);

/** @param {State} state */
export function showModel({ result, report: outcome, inspection }) {
  const report = result?.report ?? inspection ?? outcome;
  byId("details").hidden = !report || report.inputs.length + report.operators.length === 0;
  if (!report) return;
  const { inputs, outputs, operators } = report;
  const isDynamic = [...inputs, ...outputs].some(({ shape }) => formatShape(shape).includes("?"));
  fill(
    byId("model"),
    html("h2", { id: "model-heading" }, t("model.heading")),
    facts(report, result?.report),
    tensorTable(t("model.inputs"), inputs),
    tensorTable(t("model.outputs"), outputs),
    isDynamic && html("p", { class: "hint" }, t("model.dynamic")),
    tally("operators", operators),
    result && tally("nodes", countNodes(result.report)),
  );
}

/**
 * @param {NonNullable<State["report"]>} report
 * @param {Report} [converted]
 */
function facts({ format, paddleVersion, weights, files }, converted) {
  const version = paddleVersion ?? (format === "pir" ? "3" : null);
  const rows = [
    [t("model.format"), format && t(`model.${format}`)],
    [t("model.version"), version ? `Paddle ${version}` : t("model.version.unknown")],
    [
      t("model.weights"),
      t("model.weights.value", {
        size: formatBytes(weights.bytes),
        count: formatCount(weights.count),
      }),
    ],
    [t("model.dictionary"), files.dictionary],
    ["ONNX", converted && t("model.onnx", { opset: converted.opset, ir: converted.irVersion })],
  ];
  const terms = rows.flatMap(([term, value]) =>
    value ? [html("dt", {}, term), html("dd", {}, value)] : [],
  );
  return html("dl", { class: "facts" }, terms);
}

/**
 * @param {string} caption
 * @param {{ name: string, dtype: string, shape: Readonly<Tensor["shape"]> }[]} tensors
 */
export function tensorTable(caption, tensors) {
  const rows = tensors.map(({ name, dtype, shape }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      html("td", { class: "muted" }, dtype),
      html("td", { title: shape?.join(", ") }, formatShape(shape, "×")),
    ),
  );
  return (
    rows.length > 0 &&
    html("table", { class: "tensors" }, html("caption", {}, caption), html("tbody", {}, rows))
  );
}

/** @param {Report} report */
function countNodes({ nodes }) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { type } of nodes) counts.set(type, (counts.get(type) ?? 0) + 1);
  return [...counts].map(([name, count]) => ({ name, count, supported: true }));
}

/**
 * @param {"operators" | "nodes"} kind
 * @param {Report["operators"]} operators
 */
function tally(kind, operators) {
  const total = operators.reduce((sum, { count }) => sum + count, 0);
  const items = operators
    .toSorted((a, b) => Number(a.supported) - Number(b.supported) || b.count - a.count)
    .map(({ name, count, supported }) =>
      html(
        "li",
        { "data-tone": !supported && "error" },
        `${name} `,
        html("b", {}, formatCount(count)),
        !supported && ` ${t("model.blocks")}`,
      ),
    );
  const details = html(
    "details",
    { class: "tally", open: unfolded.has(kind) },
    html(
      "summary",
      { id: `tally-${kind}` },
      t(`model.${kind}`),
      " ",
      html("b", {}, formatCount(total)),
    ),
    html("ul", {}, items),
  );
  details.ontoggle = () => (details.open ? unfolded.add(kind) : unfolded.delete(kind));
  return details;
}
