// The card that says where the conversion stands, and offers the next step.

import { button, byId, fill, html, icon } from "../dom.js";
import { formatBytes, formatCount, formatTime } from "../format.js";
import { t } from "../language.js";
import { diagnosticList } from "./diagnostics.js";

/**
 * @import { Conversion, Progress } from "../../wasm/browser.js"
 * @import { State } from "../converter.js"
 * @import { Child, IconName } from "../dom.js"
 *
 * @typedef {Record<"cancel" | "retry" | "pickFiles" | "linkWeights" | "openOptions", () => void>
 *   & Record<"chooseModel" | "showOperator", (name: string) => void>} Actions
 *
 * @typedef {object} Status
 * @property {"working" | "waiting" | "success" | "warning" | "error"} tone
 * @property {string} heading
 * @property {Child} text
 * @property {Child[]} [buttons]
 * @property {Child} [note]
 * @property {string} [explains] The code of a diagnostic that need not be listed as well.
 */

/** @type {Record<Status["tone"], IconName>} */
const ICONS = {
  working: "spinner",
  waiting: "plus",
  success: "check",
  warning: "alert",
  error: "alert",
};

/** The part of the bar that each stage fills. */
const STAGE_SPANS = {
  reading: [0, 0.2],
  converting: [0.2, 0.4],
  optimizing: [0.4, 0.5],
  writing: [0.5, 1],
};

/** Errors that an option can cure. */
const CURABLE =
  /^(unsupported-(operator|argument)|needs-static-shape|opset-too-low|invalid-option|bad-dictionary)$/;

const NOT_WEIGHTS = /(\.(pdmodel|json|ya?ml|info|txt|md)|__model__)$/i;

/** @type {Progress} */
let progress = { stage: "reading", fraction: 0 };
/** @type {Map<Blob, string>} The addresses of the files on offer. */
const addresses = new Map();

/** @param {Progress} latest */
export function showProgress(latest) {
  progress = latest;
  const bar = document.querySelector("#status progress");
  if (!bar) return;
  const [start, end] = STAGE_SPANS[latest.stage];
  bar.setAttribute("value", String(start + (end - start) * latest.fraction));
  byId("status-heading").textContent = t(`stage.${latest.stage}`);
}

/**
 * @param {State} state
 * @param {Actions} actions
 */
export function showStatus(state, actions) {
  if (state.phase !== "working") progress = { stage: "reading", fraction: 0 };
  if (!state.result) {
    for (const address of addresses.values()) URL.revokeObjectURL(address);
    addresses.clear();
  }
  const card = byId("status");
  card.hidden = state.phase === "empty";
  if (card.hidden) return void fill(card);

  const { tone, heading, text, buttons, note, explains } = statusOf(state, actions);
  card.dataset.tone = tone;
  fill(
    card,
    html(
      "div",
      { class: "verdict" },
      html("span", { class: "badge" }, icon(ICONS[tone])),
      html(
        "div",
        { class: "words" },
        html("h2", { id: "status-heading", tabindex: -1 }, heading),
        html("p", { class: "muted" }, text),
      ),
      buttons && html("div", { class: "actions" }, buttons),
    ),
    note,
    state.models.length > 1 && modelChoice(state, actions),
    diagnosticList(
      state.diagnostics.filter(({ code }) => code !== explains),
      state.report?.format ? actions.showOperator : null,
    ),
  );
  const announcer = byId("announcer");
  if (announcer.textContent !== heading) announcer.textContent = heading;
}

/**
 * @param {State} state
 * @param {Actions} actions
 * @returns {Status}
 */
function statusOf(state, actions) {
  if (state.result) return finished(state.result, state.milliseconds);
  if (state.phase === "failed") return stopped(state, actions);
  if (state.phase === "cancelled") {
    return {
      tone: "waiting",
      heading: t("status.cancelled"),
      text: t("status.cancelled.text"),
      buttons: [
        button({ id: "retry", class: "primary", onclick: actions.retry }, t("status.retry")),
      ],
    };
  }
  return {
    tone: "working",
    heading: t(`stage.${progress.stage}`),
    text: html("progress", { "aria-label": t("status.progress") }),
    buttons: [button({ id: "cancel", onclick: actions.cancel }, t("status.cancel"))],
  };
}

/**
 * @param {Conversion} result
 * @param {number} milliseconds
 * @returns {Status}
 */
function finished({ onnx, name, externalData, report }, milliseconds) {
  const files = [{ path: name, data: onnx }, ...externalData];
  const hasWarnings = report.diagnostics.some(({ severity }) => severity === "warning");
  return {
    tone: hasWarnings ? "warning" : "success",
    heading: t(hasWarnings ? "status.done.warnings" : "status.done"),
    text: t("status.done.text", {
      size: files.map(({ data }) => formatBytes(data.size)).join(" + "),
      opset: report.opset,
      nodes: formatCount(report.counts.onnxNodes),
      time: formatTime(milliseconds),
    }),
    buttons: files.map(downloadLink),
    note:
      report.dataFile &&
      html(
        "p",
        { class: "note" },
        html("strong", {}, t("status.together")),
        ` ${t("status.together.text", { data: report.dataFile, model: name })}`,
      ),
  };
}

/**
 * @param {{ path: string, data: Blob }} file
 * @param {number} index
 */
function downloadLink({ path, data }, index) {
  // Without this type, a browser may guess another and add an extension to the name.
  const href =
    addresses.get(data) ??
    URL.createObjectURL(data.slice(0, data.size, "application/octet-stream"));
  addresses.set(data, href);
  return html(
    "a",
    { id: `download-${index}`, class: "button primary large", href, download: path },
    icon("download"),
    html("span", {}, t("status.download", { name: path })),
  );
}

/**
 * @param {State} state
 * @param {Actions} actions
 * @returns {Status}
 */
function stopped(state, actions) {
  const codes = state.diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ code }) => code);
  if (codes.every((code) => code === "missing-weights")) return wantingWeights(state, actions);
  if (codes[0] === "several-models" && state.models.length > 1) {
    const text = t("status.choose.text", { count: state.models.length });
    return { tone: "waiting", heading: t("status.choose"), text, explains: codes[0] };
  }
  if (codes[0] === "missing-program") {
    return {
      tone: "waiting",
      heading: t("status.program"),
      text: t("status.program.text"),
      buttons: [
        button(
          { id: "add", class: "primary", onclick: actions.pickFiles },
          t("status.program.add"),
        ),
      ],
    };
  }
  const subject = state.report?.operators.length ? "status.failed" : "status.failed.files";
  return {
    tone: "error",
    heading: t(codes[0] === "invalid-option" ? "status.failed.options" : subject),
    text: t("status.failed.text"),
    buttons: codes.some((code) => CURABLE.test(code))
      ? [button({ id: "open-options", onclick: actions.openOptions }, t("status.options"))]
      : undefined,
  };
}

/**
 * @param {State} state
 * @param {Actions} actions
 * @returns {Status}
 */
function wantingWeights({ models, report, entries }, actions) {
  const name =
    models.find(({ name }) => name === report?.files.program)?.wantedWeights ?? ".pdiparams";
  const size = formatBytes(report?.weights.bytes ?? 0);
  return {
    tone: "waiting",
    heading: t("status.weights"),
    text: t(name === "__params__" ? "status.weights.folder" : "status.weights.text", {
      name,
      size,
    }),
    buttons: [
      button({ id: "add", class: "primary", onclick: actions.pickFiles }, t("status.weights.add")),
      button({ id: "link", onclick: actions.linkWeights }, t("status.link")),
    ],
    note: html("p", { class: "note" }, t("status.link.text")),
    // With other candidates, the diagnostic knows more: which weight is missing, or which file may do.
    explains: entries.every(({ path }) => NOT_WEIGHTS.test(path)) ? "missing-weights" : undefined,
  };
}

/**
 * @param {State} state
 * @param {Actions} actions
 */
function modelChoice({ models, model }, actions) {
  const choices = models.map(({ name }, index) =>
    button(
      {
        id: `model-${index}`,
        "aria-pressed": String(name === model),
        onclick: () => actions.chooseModel(name),
      },
      name,
    ),
  );
  return html("div", { class: "models", role: "group", "aria-label": t("status.models") }, choices);
}
