// What is generated from the options' schema: the table that C reads, and the manual's tables.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { FLAGS, synopsis } from "../../wasm/cli/flags.js";
import { KINDS } from "../../wasm/options/kinds.js";
import { OPTIONS, SCHEMA } from "../../wasm/options/schema.js";
import { root } from "./process.js";

/** @import { Kind } from "../../wasm/options/kinds.js" */

/** Writes build/generated/options.inc, which wasm/core/exports.c includes, and gives its folder. */
export function writeOptionTable() {
  const rows = OPTIONS.filter(({ field }) => field !== null).map(({ name, flag, kind, field }) => {
    field ??= flag.slice(2).replaceAll("-", "_");
    const { crosses } = /** @type {Kind} */ (KINDS[kind]);
    const count = crosses === "list" ? `, ${field.replace(/s$/, "")}_count` : "";
    return `${crosses?.toUpperCase()}_OPTION(${name}, ${field}${count})\n`;
  });
  const [min, max] = SCHEMA.opset.range;
  const sameRange = `P2O_MIN_OPSET == ${min} && P2O_MAX_OPSET == ${max}`;
  const text = `_Static_assert(${sameRange}, "wasm/options/schema.js has other opsets");\n${rows.join("")}`;

  const path = join(root, "build", "generated", "options.inc");
  fs.mkdirSync(dirname(path), { recursive: true });
  if (!fs.existsSync(path) || fs.readFileSync(path, "utf8") !== text) fs.writeFileSync(path, text);
  return dirname(path);
}

/** @param {string} text */
const withCode = (text) => text.replace(/--[a-z-]+|\b\w+\.(yml|json|npz)\b/g, "`$&`");

/** The rows of each page's table. */
const TABLES = {
  "docs/usage.md": [
    "| Flag | Effect |",
    ...FLAGS.map((flag) => `| \`${synopsis(flag)}\` | ${withCode(flag.help)} |`),
  ],
  "docs/api.md": [
    "| Option | Value |",
    ...OPTIONS.map(({ name, kind }) => `| \`${name}\` | ${KINDS[kind].forms} |`),
  ],
};

/** Each page of the manual that has a table of options, with the text that it should have. */
export function freshManual() {
  return Object.entries(TABLES).map(([page, [heading, ...rows]]) => {
    const path = join(root, page);
    const table = [heading, "|---|---|", ...rows, ""].join("\n");
    const text = fs.readFileSync(path, "utf8");
    return {
      path,
      text: text.replace(/(?<=<!-- npm run build -- manual -->\n)(\|.*\n)*/, () => table),
    };
  });
}

export function buildManual() {
  for (const { path, text } of freshManual()) fs.writeFileSync(path, text);
}
