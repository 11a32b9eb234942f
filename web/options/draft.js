// The options as they stand in the form, and what they mean to the library.

import { diagnostic, say } from "../../wasm/errors.js";
import { OPTIONS } from "../../wasm/options/schema.js";
import { t } from "../language.js";

/**
 * @import { Diagnostic, Options } from "../../wasm/browser.js"
 *
 * @typedef {{ key: string, value: string | File[] }} Row Of an option that takes several values.
 * @typedef {Record<string, boolean | string | File | Row[] | undefined>} Draft
 */

export const FIELDS = OPTIONS.filter(({ form }) => form !== false);

/**
 * The options that name no part of a model, and so carry over to the next.
 * @param {Draft} draft
 * @returns {Draft}
 */
export function lastingOf(draft) {
  return Object.fromEntries(FIELDS.filter((f) => f.lasting).map(({ name }) => [name, draft[name]]));
}

/**
 * @param {Draft} draft
 * @param {string} name
 */
export function rowsOf(draft, name) {
  const rows = draft[name];
  return Array.isArray(rows) ? rows : [];
}

/**
 * @param {Draft} draft
 * @returns {{ options: Options, faults: Diagnostic[] }} Only the options that are set.
 */
export function readDraft(draft) {
  /** @type {Diagnostic[]} */
  const faults = [];
  const entries = FIELDS.map(({ name, kind }) => {
    const value = draft[name];
    if (!Array.isArray(value)) return [name, value || undefined];
    const rows = value.filter((row) => row.key.trim() || row.value.length > 0);
    if (rows.length === 0) return [name, undefined];
    if (kind === "names") return [name, rows.map(({ key }) => key)];
    for (const { key, value } of rows) {
      // A shape needs no name where there is one input, which only the library knows.
      const lacksKey = !key.trim() && kind !== "shapes";
      const message = lacksKey
        ? t("field.noKey")
        : value.length === 0 && t("field.noValue", { key });
      if (message) faults.push(diagnostic("error", "invalid-option", say`${message}`, null, name));
    }
    return [name, rows.map((row) => [row.key.trim(), row.value])];
  });
  const options = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  return { options, faults };
}
