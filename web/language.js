// The page's two languages. An element with data-text or data-label follows a switch by itself.

import { html } from "./dom.js";
import * as en from "./messages/en.js";
import * as zh from "./messages/zh.js";
import { recall, remember } from "./preferences.js";

/** @typedef {keyof typeof en.text} Key */

const wanted = recall("language") ?? navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag));
let isChinese = /^zh/i.test(wanted ?? "");

/**
 * @param {Key} key
 * @param {Record<string, string | number>} [values] For the message's {placeholders}.
 */
export function t(key, values = {}) {
  return (isChinese ? zh : en).text[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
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

/**
 * An element whose text follows the language.
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {Key} key
 * @param {import("./dom.js").Attributes} [attributes]
 */
export function translated(tag, key, attributes) {
  return html(tag, { ...attributes, "data-text": key }, t(key));
}

/**
 * The attributes for an accessible name that follows the language.
 * @param {Key} key
 */
export function labelled(key) {
  return { "data-label": key, "aria-label": t(key) };
}

export function translatePage() {
  document.documentElement.lang = isChinese ? "zh-Hans" : "en";
  document.title = t("page.title");
  for (const element of document.querySelectorAll("[data-text], [data-label]")) {
    const { text, label } = /** @type {Record<string, Key>} */ (
      /** @type {HTMLElement} */ (element).dataset
    );
    if (text) element.textContent = t(text);
    if (label) element.setAttribute("aria-label", t(label));
    if (label && element.hasAttribute("placeholder")) element.setAttribute("placeholder", t(label));
  }
}

export function otherLanguage() {
  return isChinese ? { tag: "en", name: "English" } : { tag: "zh-Hans", name: "中文" };
}

export function switchLanguage() {
  remember("language", otherLanguage().tag);
  isChinese = !isChinese;
  translatePage();
}
