/** Finds the English of every diagnostic in the sources, as the templates that a report holds. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The calls and rows in which any words are a message. Elsewhere, only what reads like prose is. */
const SPEAKS = /^(fail|diagnose|reject|phrase|say|REQUIRE|REFUSE|RULE)/;
const SILENT = /^(append|format_text|has_word|begins|_Static_assert|HOST_CODE|json_)/;
const PROSE = /(^|\s)(an?|the|it|its|is|of|to|with|no|not|which|be)\s|^[A-Z][a-z]+ .*\.$/;

const C_TOKEN =
  /\/\*[\s\S]*?\*\/|^#include.*|'(?:\\.|[^'])'|((?:"(?:\\.|[^"\\\n])*"[\s\\]*)+)|(\w*)\(|([),])/gm;

function* cTemplates(text) {
  const calls = [];
  for (const [, literals, opened, mark] of text.matchAll(C_TOKEN)) {
    if (opened !== undefined) calls.push({ name: opened, commas: 0 });
    else if (mark === ")") calls.pop();
    else if (mark === "," && calls.length > 0) calls.at(-1).commas++;
    if (!literals) continue;
    const { name = "", commas } = calls.findLast((call) => call.name) ?? {};
    const parts = [...literals.matchAll(/"((?:\\.|[^"\\])*)"/g)];
    const words = parts.map(([, part]) => part.replace(/\\(["\\])/g, "$1")).join("");
    const isMeaning = name === "CODE" && commas < 5;
    if (SILENT.test(name) || isMeaning || words.startsWith("{") || !words.includes(" ")) continue;
    let slot = 0;
    if (SPEAKS.test(name) || PROSE.test(words))
      yield words.replace(/%l*[a-z]/g, () => `{${slot++}}`);
  }
}

/** Reads a template literal from after its backtick, and gives it and where it ends. */
function templateAt(text, start) {
  let [template, slot, at] = ["", 0, start];
  while (text[at] !== "`") {
    if (!text.startsWith("${", at)) {
      template += text[at] === "\\" ? text[++at] : text[at];
      at++;
      continue;
    }
    template += `{${slot++}}`;
    at += 2;
    for (let depth = 1; depth > 0; at++) {
      if (text[at] === "`") at = templateAt(text, at + 1).end;
      else depth += { "{": 1, "}": -1 }[text[at]] ?? 0;
    }
  }
  return { template, end: at };
}

function* scriptTemplates(text) {
  for (const { index } of text.matchAll(/\bsay`/g)) yield templateAt(text, index + 4).template;
}

/** Each template that has words in it, with a file that gives it. */
export function englishTemplates(root) {
  const found = new Map();
  for (const [folder, pattern, templatesIn] of [
    ["src", /(?<!profiles)\.(c|h|def)$/, cTemplates], // profiles.def only names products
    ["wasm", /\.js$/, scriptTemplates],
  ]) {
    const names = readdirSync(join(root, folder), { recursive: true }).sort();
    for (const path of names
      .filter((name) => pattern.test(name))
      .map((name) => `${folder}/${name}`)) {
      for (const template of templatesIn(readFileSync(join(root, path), "utf8"))) {
        if (/[a-z]{2}/i.test(template) && !found.has(template)) found.set(template, path);
      }
    }
  }
  return found;
}
