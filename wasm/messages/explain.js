// A diagnostic in a reader's language, with options named as that reader knows them.

import { headline } from "../errors.js";
import { flagOf, OPTIONS } from "../options/schema.js";

/**
 * @import { Diagnostic, Wording } from "../types.js"
 *
 * @typedef {object} Explanation
 * @property {string} severity
 * @property {string} message
 * @property {string | null} place
 * @property {string | null} advice
 * @property {string} headline The message with its operator, place and count.
 *
 * @typedef {(diagnostic: Diagnostic, nameOption?: (option: string) => string) => Explanation} Explain
 * @typedef {Map<string, string>} Catalogue By English template. {0*} marks a value that is English too.
 */

const SLOT = /( ?)\{(\d+|option)(\*?)\}( ?)|--[a-z][\w-]*/g;
const isHan = (text = "") => /[\p{Script=Han}\u3000-\u303f\uff00-\uffef]/u.test(text);
const MAX_MATCHED_LENGTH = 500;

/**
 * Loads a language's catalogue. English needs none, and serves for any other language.
 * @param {string} language A tag such as "zh-CN".
 * @returns {Promise<Explain>} Unless told otherwise, it names options by their flags.
 */
export async function explainer(language) {
  return explainWith(/^zh/i.test(language) ? (await import("./zh.js")).CATALOGUE : new Map());
}

/**
 * @param {Catalogue} catalogue
 * @returns {Explain}
 */
export function explainWith(catalogue) {
  return (diagnostic, nameOption = flagOf) => {
    /** @type {(wording: Wording) => string} */
    const write = ({ template, values }) =>
      (catalogue.get(template) ?? template).replace(
        SLOT,
        (mark, before, slot, star, after, at, all) => {
          if (slot === undefined) {
            const option = OPTIONS.find(({ flag }) => flag === mark);
            return option ? nameOption(option.name) : mark;
          }
          const value = slot === "option" ? nameOption(diagnostic.option ?? "") : values[slot];
          const words = typeof value === "string" ? recognize(catalogue, value, star) : value;
          if (typeof words !== "object") return before + words + after;
          // Chinese has a space beside Latin letters, and none between its own.
          const text = write(words);
          const joins = (/** @type {string[]} */ ...sides) =>
            catalogue.size > 0 && sides.every((side) => isHan(side));
          return (
            (joins(all[at - 1], text[0]) ? "" : before) +
            text +
            (joins(text.slice(-1), all[at + mark.length]) ? "" : after)
          );
        },
      );
    const { severity, facts } = diagnostic;
    const place = facts.place ?? (diagnostic.place && recognize(catalogue, diagnostic.place, "*"));
    const written = (/** @type {Wording | string | null} */ words) =>
      words && typeof words === "object" ? write(words) : words;
    return {
      severity: catalogue.get(severity) ?? severity,
      message: write(facts.message),
      place: written(place),
      advice: written(facts.advice),
      headline: write(headline(diagnostic, place)),
    };
  };
}

/**
 * The wording that a value was made from, if it is English that has been filled in already.
 * @param {Catalogue} catalogue
 * @param {string} text
 * @param {string} star Without it, the value may be a user's name, and only a whole phrase counts.
 * @returns {Wording | string}
 */
function recognize(catalogue, text, star) {
  if (catalogue.has(text) && (star || text.includes(" "))) return { template: text, values: [] };
  if (!star || text.length > MAX_MATCHED_LENGTH) return text;
  const longestFirst = [...catalogue.keys()].sort((a, b) => b.length - a.length);
  for (const template of longestFirst.filter((key) => /[a-z]{2}/.test(key))) {
    const parts = template.split(/\{\d+\}/).map((part) => part.replace(/[^\w ]/g, "\\$&"));
    const match = new RegExp(`^${parts.join("(.*?)")}$`).exec(text);
    if (match) return { template, values: match.slice(1) };
  }
  return text;
}
