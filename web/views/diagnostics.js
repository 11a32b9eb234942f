// Errors, warnings and notices, under headings in plain words.

import { button, html } from "../dom.js";
import { explain, t } from "../language.js";

/** @import { Diagnostic } from "../../wasm/browser.js" */

const SEVERITIES = ["error", "warning", "notice"];

/**
 * @param {Diagnostic[]} diagnostics
 * @param {((operator: string) => void) | null} showOperator
 */
export function diagnosticList(diagnostics, showOperator) {
  /** @type {Map<string, Diagnostic[]>} Ten unsupported operators share a heading and its advice. */
  const groups = new Map();
  const rank = (/** @type {Diagnostic} */ { severity }) => SEVERITIES.indexOf(severity);
  for (const diagnostic of diagnostics.toSorted((a, b) => rank(a) - rank(b))) {
    const key = `${diagnostic.severity} ${diagnostic.code} ${diagnostic.advice}`;
    groups.set(key, [...(groups.get(key) ?? []), diagnostic]);
  }
  const items = [...groups.values()].map((group) => {
    const [{ severity, code, advice }] = group;
    const explanation = explain(code);
    return html(
      "li",
      { "data-tone": severity, "data-code": code },
      html(
        "h3",
        {},
        html("span", { class: "tag" }, t(`diagnostic.${severity}`)),
        " ",
        explanation.heading,
      ),
      group.map((diagnostic) => cause(diagnostic, showOperator)),
      explanation.advice && html("p", {}, explanation.advice),
      advice && html("p", { class: "muted", lang: "en" }, withFlags(advice)),
    );
  });
  return items.length > 0 && html("ul", { class: "diagnostics" }, items);
}

/**
 * @param {Diagnostic} diagnostic
 * @param {((operator: string) => void) | null} showOperator
 */
function cause({ message, operator, place, count }, showOperator) {
  const where = [place, count > 1 && t("diagnostic.times", { count })].filter(Boolean).join(" · ");
  return html(
    "p",
    {},
    operator && !message.includes(operator) && [html("code", {}, operator), " "],
    html("span", { lang: "en" }, asSentence(message)),
    where && [" ", html("span", { class: "muted" }, `(${where})`)],
    operator &&
      showOperator && [
        " ",
        button({ class: "link", onclick: () => showOperator(operator) }, t("diagnostic.show")),
      ],
  );
}

/**
 * A message may also start with a name, whose case must stay.
 * @param {string} message
 */
function asSentence(message) {
  return message.replace(
    /^(the|an?|there|this|it|its|no) /,
    (word) => word[0].toUpperCase() + word.slice(1),
  );
}

/**
 * Sets off the flags in a piece of advice. The options show the same ones.
 * @param {string} advice
 */
function withFlags(advice) {
  return advice
    .split(/(--[a-z][\w-]*)/)
    .map((part, index) => (index % 2 ? html("code", {}, part) : part));
}
