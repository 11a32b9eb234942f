// Errors, warnings and notices, under headings in plain words.

import { headingOf, t } from "../language.js";
import { rowsOf } from "../options/draft.js";
import { Button } from "./controls.jsx";
import { Sentence, wordingOf } from "./field.jsx";

/**
 * @import { Diagnostic } from "../../wasm/browser.js"
 * @import { Converter } from "../converter.js"
 */

const SEVERITIES = ["error", "warning", "notice"];

/** @param {{ converter: Converter, except?: string }} props */
export function Diagnostics({ converter, except }) {
  const { diagnostics, draft } = converter.state;
  const listed = diagnostics
    .filter(({ code }) => code !== except)
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  // Ten unsupported operators share a heading and its advice.
  const groups = Map.groupBy(listed, (one) => `${one.severity} ${one.code} ${one.advice}`);
  const allow = (/** @type {string} */ key) =>
    converter.commit({ allow: [...rowsOf(draft, "allow"), { key, value: "" }] });
  const items = [...groups].map(([key, group]) => {
    const [{ severity, code }] = group;
    const { advice } = wordingOf(group[0]);
    return (
      <li key={key} data-tone={severity} data-code={code}>
        <h3>
          <span class="tag">{t(`diagnostic.${severity}`)}</span> {headingOf(code)}
        </h3>
        {group.map((diagnostic) => (
          <Cause key={diagnostic} diagnostic={diagnostic} converter={converter} />
        ))}
        {advice && (
          <p class="muted">
            <Sentence text={advice} />
          </p>
        )}
        {group[0].class === "inexact" && severity === "error" && (
          <Button onClick={() => allow(code)}>{t("diagnostic.allow")}</Button>
        )}
      </li>
    );
  });
  return items.length > 0 && <ul class="diagnostics">{items}</ul>;
}

/** @param {{ diagnostic: Diagnostic, converter: Converter }} props */
function Cause({ diagnostic, converter }) {
  const { operator, count } = diagnostic;
  const { message, place } = wordingOf(diagnostic);
  const where = [place, count > 1 && t("diagnostic.times", { count })].filter(Boolean).join(" · ");
  return (
    <p>
      {operator && !message.includes(operator) && <code>{operator}</code>}{" "}
      <Sentence text={message} /> {where && <span class="muted">({where})</span>}{" "}
      {operator && converter.state.report?.format && (
        <Button class="link" onClick={() => converter.seek(operator)}>
          {t("diagnostic.show")}
        </Button>
      )}
    </p>
  );
}
