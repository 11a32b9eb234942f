/** The pages with generated tables. `node tests/docs/pages.js` rewrites them. */
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { codesTable } from "./diagnostics-page.js";
import { exactnessTable } from "./exactness-page.js";

/** For each page, what makes the table that follows a line `<!-- table: NAME -->`. */
export const pages = { "diagnostics.md": codesTable, "exactness.md": exactnessTable };

export const pathOf = (page) => new URL(`../../docs/${page}`, import.meta.url);

export const freshText = (page) =>
  readFileSync(pathOf(page), "utf8").replace(
    /^(<!-- table: ([\w-]+) -->\n)(\|.*\n)*/gm,
    (_, marker, name) => `${marker}${pages[page](name)}\n`,
  );

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const page of Object.keys(pages)) writeFileSync(pathOf(page), freshText(page));
