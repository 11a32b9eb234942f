// The page's two languages.

import { explainWith } from "../wasm/messages/explain.js";
import catalogueAddress from "../wasm/messages/zh.js?address";
import { loadModule } from "./load.js";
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

/** @param {string} code A diagnostic's. */
export function headingOf(code) {
  /** @type {Record<string, string>} */
  const headings = (isChinese ? zh : en).diagnostics;
  return headings[code] ?? code;
}

const inEnglish = explainWith(new Map());
/** @type {typeof inEnglish | undefined} */
let inChinese;

/**
 * A diagnostic's sentences. Until the library's Chinese has come, they are in English.
 * @type {typeof inEnglish}
 */
export function explain(diagnostic, nameOption) {
  return ((isChinese && inChinese) || inEnglish)(diagnostic, nameOption);
}

/** Fetches the library's Chinese if it is wanted, and tells whether it has come just now. */
export async function loadExplanations() {
  if (!isChinese || inChinese) return false;
  const catalogue = await loadModule(catalogueAddress).catch(() => null);
  inChinese = catalogue ? explainWith(catalogue.CATALOGUE) : inChinese;
  return Boolean(catalogue);
}

export function otherLanguage() {
  return isChinese ? { tag: "en", name: "English" } : { tag: "zh-Hans", name: "中文" };
}

export function switchLanguage() {
  remember("language", otherLanguage().tag);
  isChinese = !isChinese;
}
