// The model's own names, to offer wherever one is to be typed.

import { rowsOf } from "./draft.js";

/**
 * @import { Inspection } from "../../wasm/browser.js"
 * @import { State } from "../converter.js"
 */

const MAX_SUGGESTIONS = 5000;

/**
 * The values that enter each NMS: its boxes, and then its scores.
 * @param {Inspection} inspection
 */
export function nmsInputs({ graph }) {
  const rankOf = (/** @type {string} */ name) =>
    graph.values.find((value) => value.name === name)?.shape?.length;
  return graph.nodes
    .filter(({ operator }) => /^(multiclass_nms\d?|matrix_nms)$/.test(operator))
    .map(({ inputs }) => inputs.filter((name) => rankOf(name) !== 1).slice(0, 2));
}

/**
 * The values at which the options end the graph; none if it is whole.
 * @param {Pick<State, "draft" | "inspection">} state
 */
export function cutOf({ draft, inspection }) {
  const typed = rowsOf(draft, "outputs").flatMap(({ key }) => key.split(/[,，]/));
  const beforeNms = draft.noNms && inspection ? nmsInputs(inspection).flat() : [];
  return [...new Set([...typed.map((name) => name.trim()).filter(Boolean), ...beforeNms])];
}

/**
 * @param {string} option
 * @param {State} state
 * @returns {string[]}
 */
export function namesFor(option, state) {
  if (!state.inspection) return [];
  const { inputs, outputs, operators, graph } = state.inspection;
  // An output that is also an input has another name in the file.
  const cut = cutOf(state).map((name) => ({
    name: inputs.some((input) => input.name === name) ? `${name}_1` : name,
  }));
  const blockedFirst = operators.toSorted((a, b) => Number(a.supported) - Number(b.supported));
  /** @type {Record<string, { name: string }[]>} */
  const lists = {
    inputShape: inputs,
    inputValue: inputs,
    outputs: graph.values.filter(({ weight }) => !weight),
    rename: [...inputs, ...(cut.length > 0 ? cut : outputs)],
    customOp: blockedFirst,
    replaceOp: blockedFirst,
    allow: state.diagnostics
      .filter((one) => one.class === "inexact")
      .map(({ code }) => ({ name: code })),
  };
  return [...new Set(lists[option]?.slice(0, MAX_SUGGESTIONS).map(({ name }) => name))];
}
