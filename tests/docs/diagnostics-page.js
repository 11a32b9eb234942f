/** Makes the tables of docs/diagnostics.md from the one table of diagnostics. */
import { readFileSync } from "node:fs";

const TEXT = '"(?:[^"\\\\]|\\\\.)*"';
const CORE_ROW = new RegExp(
  `^CODE\\(\\w+, (${TEXT}), (\\w+), [^,]+, (${TEXT}), (${TEXT}|NULL)\\)$`,
);
const HOST_ROW = new RegExp(`^HOST_CODE\\((${TEXT}), (\\w+), (${TEXT})\\)$`);

/** Every row of src/base/codes.def, as `{ code, kind, meaning, advice }`. */
export function diagnosticCodes() {
  const table = readFileSync(new URL("../../src/base/codes.def", import.meta.url), "utf8");
  const rows = table.split("\n").filter((line) => /^(HOST_)?CODE\(/.test(line));
  return rows.map((line) => {
    const [, code, kind, meaning, advice = "NULL"] = CORE_ROW.exec(line) ?? HOST_ROW.exec(line);
    return {
      code: JSON.parse(code),
      kind: kind.toLowerCase(),
      meaning: JSON.parse(meaning),
      advice: advice === "NULL" ? "" : JSON.parse(advice),
    };
  });
}

export function codesTable(kind) {
  const flagsAsCode = (text) => text.replace(/(?<!`)--[a-z0-9-]+/g, "`$&`");
  const rows = diagnosticCodes()
    .filter((row) => row.kind === kind)
    .map((row) => `| \`${row.code}\` | ${flagsAsCode(`${row.meaning} | ${row.advice}`)} |`);
  return ["| Code | Meaning | What to do |", "|---|---|---|", ...rows].join("\n");
}
