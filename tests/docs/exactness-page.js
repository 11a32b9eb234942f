/** Makes the tables of docs/exactness.md from the source's own words. */
import { readdirSync, readFileSync } from "node:fs";
import { diagnosticCodes } from "./diagnostics-page.js";

const source = new URL("../../src/", import.meta.url);
const read = (path) => readFileSync(new URL(path, source), "utf8");
const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

/** The comments of the form `Left open: WHAT. WHAT THE FILE DOES. Why: REASON.` */
const leftOpen = () =>
  readdirSync(source, { recursive: true })
    .filter((path) => path.endsWith(".c"))
    .sort()
    .flatMap((path) => [...read(path).matchAll(/\/\* Left open: (.*?)\s\*\//gs)])
    .map(([, comment]) => comment.replaceAll("\n *", "").trim())
    .map((comment) => /^(.*?)\. (.*)\. Why: (.*)\.$/.exec(comment).slice(1).map(capitalized));

const releaseRules = () =>
  [...read("paddle/releases.def").matchAll(/^RULE\(\w+, (\w+)\((.*)\), (\w+), "(.*)"\)$/gm)].map(
    ([, kind, numbers, assumed, rule]) => [
      numbers.replaceAll(", ", ".") + (kind === "BETA" ? " beta" : ""),
      rule,
      assumed === "NEWER" ? "This rule" : "The rule before",
    ],
  );

const conditions = () =>
  diagnosticCodes()
    .filter(({ kind }) => kind === "condition")
    .map(({ code, meaning }) => [`\`${code}\``, meaning]);

const tables = {
  open: [["What", "In the file", "Why"], leftOpen],
  conditions: [["Notice", "Why"], conditions],
  releases: [["From Paddle", "Rule", "A file that does not tell gets"], releaseRules],
};

export function exactnessTable(name) {
  const [head, rows] = tables[name];
  const [first, ...rest] = [head, ...rows()].map((cells) => `| ${cells.join(" | ")} |`);
  return [first, `|${"---|".repeat(head.length)}`, ...rest].join("\n");
}
