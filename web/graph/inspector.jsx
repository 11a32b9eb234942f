// The details of the selected box.

import { formatShape, formatValue } from "../format.js";
import { t } from "../language.js";
import { Button, CloseButton } from "../views/controls.jsx";

/**
 * @import { ComponentChildren } from "preact"
 * @import { Box, Value } from "./diagram.js"
 */

/**
 * @param {{ box: Box, values: Map<string, Value>, cut: string[], onClose: () => void,
 *   onCut?: (names: string[]) => void }} props
 */
export function Inspector({ box, values, cut, onClose, onCut }) {
  const { title, node, nested, inputs, outputs } = box;

  /** Nothing reads a by-product, such as a batch norm's mean, and it is not converted. A tensor
   * array cannot be an output. */
  const cutButtons = (/** @type {string} */ name) => {
    if (!onCut || nested || node?.blocked || !node?.outputs.includes(name)) return null;
    if (!values.get(name)?.isUsed || values.get(name)?.array) return null;
    /** @type {["cut" | "cutToo" | "uncut", string[]][]} */
    const choices = cut.includes(name)
      ? [["uncut", cut.filter((other) => other !== name)]]
      : [["cut", [name]]];
    if (cut.length > 0 && !cut.includes(name)) choices.push(["cutToo", [...cut, name]]);
    return choices.map(([key, names]) => (
      <Button key={key} class="link" title={name} onClick={() => onCut(names)}>
        {t(`graph.${key}`)}
      </Button>
    ));
  };
  /** @type {(name: string, buttons?: ComponentChildren) => ComponentChildren} */
  const row = (name, buttons) => {
    const { dtype, shape, constant } = values.get(name) ?? {};
    return (
      <dd>
        {name} {constant && <b>= {constant}</b>}{" "}
        <span class="muted">{[dtype, shape && formatShape(shape, "×")].join(" ")}</span> {buttons}
      </dd>
    );
  };
  const attributes = Object.entries(node?.attributes ?? {}).map(([name, value]) => (
    <dd key={name}>
      {name} <span class="muted">{formatValue(value)}</span>
    </dd>
  ));
  /** @type {(term: string, rows: ComponentChildren[]) => ComponentChildren} */
  const group = (term, rows) => rows.length > 0 && [<dt key={term}>{term}</dt>, rows];
  return (
    <>
      <div class="toolbar heading">
        <h3>
          {node?.operator ?? title}{" "}
          {node?.blocked && (
            <span class="tag" data-tone="error">
              {t("model.blocks")}
            </span>
          )}{" "}
          <span class="muted">{[node?.layer, node?.place].filter(Boolean).join(" · ")}</span>
        </h3>
        <CloseButton label={t("graph.close")} onClick={onClose} />
      </div>
      <dl tabindex={0}>
        {group(
          t("model.outputs"),
          outputs.map((name) => row(name, cutButtons(name))),
        )}
        {group(
          t("model.inputs"),
          inputs.map((name) => row(name)),
        )}
        {group(t("graph.attributes"), attributes)}
      </dl>
    </>
  );
}
