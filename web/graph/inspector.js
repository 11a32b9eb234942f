// The details of the selected box.

import { button, html, icon } from "../dom.js";
import { formatShape } from "../format.js";
import { t } from "../language.js";

/**
 * @import { GraphValue } from "../../wasm/browser.js"
 * @import { Box } from "./diagram.js"
 */

/**
 * @param {Box} box
 * @param {Map<string, GraphValue>} values
 * @param {{ close: () => void, cut: (valueName: string) => void }} actions
 */
export function describeBox({ title, node, nested, inputs, outputs }, values, { close, cut }) {
  /**
   * @param {string} name
   * @param {boolean} canEnd
   */
  const describeValue = (name, canEnd) => {
    const { dtype, shape } = values.get(name) ?? {};
    return html(
      "dd",
      {},
      `${name} `,
      html("span", { class: "muted" }, [dtype, shape && formatShape(shape, "×")].join(" ")),
      canEnd && [
        " ",
        button(
          { class: "link", "aria-label": t("graph.cutAt", { name }), onclick: () => cut(name) },
          t("graph.cut"),
        ),
      ],
    );
  };
  const attributes = Object.entries(node?.attributes ?? {}).map(([name, value]) =>
    html("dd", {}, `${name} `, html("span", { class: "muted" }, JSON.stringify(value))),
  );
  const canEnd = node !== null && !nested && !node.blocked;
  /** @type {[string, HTMLElement[]][]} */
  const groups = [
    [
      t("model.outputs"),
      outputs.map((name) => describeValue(name, canEnd && node.outputs.includes(name))),
    ],
    [t("model.inputs"), inputs.map((name) => describeValue(name, false))],
    [t("graph.attributes"), attributes],
  ];
  return [
    html(
      "div",
      { class: "toolbar heading" },
      html(
        "h3",
        {},
        node?.operator ?? title,
        node?.blocked && [
          " ",
          html("span", { class: "tag", "data-tone": "error" }, t("model.blocks")),
        ],
        node && [
          " ",
          html("span", { class: "muted" }, [node.layer, node.place].filter(Boolean).join(" · ")),
        ],
      ),
      button(
        { class: "quiet small", "aria-label": t("graph.close"), onclick: close },
        icon("close"),
      ),
    ),
    html(
      "dl",
      { tabindex: 0 },
      groups.flatMap(([term, rows]) => (rows.length > 0 ? [html("dt", {}, term), ...rows] : [])),
    ),
  ];
}
