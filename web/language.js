// The page's two languages.

import * as en from "./messages/en.js";
import * as zh from "./messages/zh.js";
import { recall, remember } from "./preferences.js";

/** @typedef {keyof typeof en.text} Key */

const wanted = recall("language") ?? navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag));
let isChinese = /^zh/i.test(wanted ?? "");

export const language = () => (isChinese ? "zh-Hans" : "en");

/**
 * Makes the function that gives a catalogue's messages in the current language. A message has
 * {placeholders}, and {nodes:node|nodes} is the word that suits the number `nodes`.
 * @template {string} K
 * @param {Record<K, string>} english
 * @param {Record<K, string>} chinese
 * @returns {(key: K, values?: Record<string, string | number>) => string}
 */
export function translator(english, chinese) {
  return (key, values = {}) =>
    (isChinese ? chinese : english)[key].replace(
      /\{(\w+)(?::(\w+)\|(\w+))?\}/g,
      (_, name, one, many) => (one ? (`${values[name]}` === "1" ? one : many) : `${values[name]}`),
    );
}

export const t = translator(en.text, zh.text);

/**
 * For a key that is put together, and that may not be there.
 * @param {string} key
 */
export function wordsFor(key) {
  return Object.hasOwn(en.text, key) ? t(/** @type {Key} */ (key)) : undefined;
}

/**
 * A diagnostic's heading. The library speaks English, so Chinese has its own advice.
 * @param {string} code
 * @returns {{ heading: string, advice?: string }}
 */
export function explain(code) {
  if (!Object.hasOwn(en.diagnostics, code)) return { heading: code };
  const known = /** @type {keyof typeof en.diagnostics} */ (code);
  if (!isChinese) return { heading: en.diagnostics[known] };
  const [heading, advice] = zh.diagnostics[known];
  return { heading, advice };
}

export function otherLanguage() {
  return isChinese ? { tag: "en", name: "English" } : { tag: "zh-Hans", name: "中文" };
}

export function switchLanguage() {
  remember("language", otherLanguage().tag);
  isChinese = !isChinese;
}
