import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { operatorsPage, operatorsPagePath } from "./operators-page.js";

if (!process.env.FAMILY && !process.env.CASE) {
  test("docs/operators.md says what the converter does", async () => {
    const written = new Set(readFileSync(operatorsPagePath, "utf8").split("\n"));
    const measured = new Set((await operatorsPage()).split("\n"));
    const stale = [...written, ...measured].filter((l) => written.has(l) !== measured.has(l));
    const advice = "Run `node tests/operators/write-docs.js`. Lines that differ:";
    assert.ok(stale.length === 0, [advice, ...stale.slice(0, 6)].join("\n"));
  });
}
