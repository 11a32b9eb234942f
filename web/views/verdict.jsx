// What the status says in each phase, and which buttons it offers.

import { isWeights } from "../files/match.js";
import { formatBytes, formatCount, formatTime } from "../format.js";
import { t } from "../language.js";
import { Button } from "./controls.jsx";
import { Downloads } from "./downloads.jsx";
import { fieldOf, goToField, Sentence, wordingOf } from "./field.jsx";

/**
 * @import { ComponentChildren } from "preact"
 * @import { Conversion } from "../../wasm/browser.js"
 * @import { Converter } from "../converter.js"
 * @import { Model } from "../files/parts.js"
 * @import { Key } from "../language.js"
 *
 * @typedef {object} Verdict
 * @property {"working" | "waiting" | "success" | "warning" | "error"} tone
 * @property {string} heading
 * @property {ComponentChildren} text
 * @property {ComponentChildren} [buttons]
 * @property {ComponentChildren} [note]
 * @property {string} [explains] The code of a diagnostic that need not be listed as well.
 */

/** The part of the bar that each stage fills. */
const STAGE_SPANS = {
  reading: [0, 0.2],
  converting: [0.2, 0.4],
  optimizing: [0.4, 0.5],
  writing: [0.5, 1],
};

/**
 * @param {Key} label
 * @param {() => void} onClick
 */
function action(label, onClick, className = "primary") {
  return (
    <Button key={label} class={className} onClick={onClick}>
      {t(label)}
    </Button>
  );
}

const pickFiles = () => document.getElementById("file-input")?.click();

/**
 * @param {Converter} converter
 * @returns {Verdict}
 */
export function verdictOf(converter) {
  const { phase, result, model, diagnostics, matching, strays } = converter.state;
  if (phase === "working") return working(converter);
  if (result) return finished(converter, result);
  if (phase === "cancelled") {
    const buttons = action("status.retry", () => converter.retry());
    const text = t("status.cancelled.text");
    return { tone: "waiting", heading: t("status.cancelled"), text, buttons };
  }
  if (phase === "waiting" && strays.length === 0) {
    const text = t("status.choose.text", { count: matching.size });
    return { tone: "waiting", heading: t("status.choose"), text };
  }
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.every(({ code }) => code === "missing-program")) {
    const buttons = action("status.program.add", pickFiles);
    return {
      tone: "waiting",
      heading: t("status.program"),
      text: t("status.program.text"),
      buttons,
      note: errors[0] && <Sentence text={wordingOf(errors[0]).message} />,
      explains: "missing-program",
    };
  }
  if (model && errors.every(({ code, option }) => code === "missing-weights" && !option)) {
    return wantingWeights(converter, model);
  }
  const field = diagnostics
    .filter(({ severity }) => severity !== "warning")
    .map(fieldOf)
    .find(Boolean);
  const subject = converter.state.report?.operators.length
    ? "status.failed"
    : "status.failed.files";
  return {
    tone: "error",
    heading: t(field ? "status.failed.options" : subject),
    text: t("status.failed.text"),
    buttons: field && action("status.options", () => goToField(field.name), ""),
  };
}

/**
 * @param {Converter} converter
 * @returns {Verdict}
 */
function working(converter) {
  const { progress, result } = converter.state;
  const [start, end] = STAGE_SPANS[progress.stage];
  const value = start + (end - start) * progress.fraction;
  return {
    ...(result && finished(converter, result)),
    tone: "working",
    heading: t(`stage.${progress.stage}`),
    text: <progress aria-label={t("status.progress")} value={value || undefined} />,
    // Download stays where it was, and waits for the new result.
    buttons: [
      <Button key="cancel" id="cancel" onClick={() => converter.cancel()}>
        {t("status.cancel")}
      </Button>,
      <Downloads key="downloads" converter={converter} />,
    ],
  };
}

/**
 * @param {Converter} converter
 * @param {Conversion} result
 * @returns {Verdict}
 */
function finished(converter, { onnx, name, externalData, report }) {
  const sizes = [onnx, ...externalData.map(({ data }) => data)].map(({ size }) => size);
  const hasWarnings = report.diagnostics.some(({ severity }) => severity === "warning");
  return {
    tone: hasWarnings ? "warning" : "success",
    heading: t(hasWarnings ? "status.done.warnings" : "status.done"),
    text: t("status.done.text", {
      size: sizes.map(formatBytes).join(" + "),
      opset: report.opset,
      nodes: formatCount(report.counts.onnxNodes),
      time: formatTime(converter.state.milliseconds),
    }),
    buttons: [<Downloads key="downloads" converter={converter} />],
    note: report.dataFile && (
      <>
        <strong>{t("status.together")}</strong>{" "}
        {t("status.together.text", { data: report.dataFile, model: name })}
      </>
    ),
  };
}

/**
 * @param {Converter} converter
 * @param {Model} model
 * @returns {Verdict}
 */
function wantingWeights(converter, model) {
  const name = model.wantedWeights;
  // With some at hand, the diagnostic knows more: which weight is missing, or which file may do.
  const hasSome = model.entries.length > 2 || converter.state.matching.get(model)?.some(isWeights);
  return {
    tone: "waiting",
    heading: t("status.weights"),
    text: t(name === "__params__" ? "status.weights.folder" : "status.weights.text", { name }),
    buttons: [
      action("status.weights.add", pickFiles),
      action("status.link", () => converter.commit({ linkWeights: true }), ""),
    ],
    note: t("status.link.text"),
    explains: hasSome ? undefined : "missing-weights",
  };
}
