/** The tests of one dialect. Each dialect has a file of its own, so that the two run side by side. */
import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { families, loadCases } from "./recordings.js";
import { registeredOperators } from "./registered.js";
import { replay } from "./replay.js";
import { savingTo } from "./saved-files.js";

/** P2O_REPLAYED names a folder that keeps the files, so that the checker need not convert them again. */
const { FAMILY, CASE, P2O_REPLAYED } = process.env;

export function testDialect(dialect) {
  const covered = new Set();
  const chosen = FAMILY?.split(",") ?? families();
  let familiesRun = 0;
  const saved = P2O_REPLAYED && join(P2O_REPLAYED, `${dialect}.partial`);

  for (const family of chosen) {
    test(`${family} [${dialect}]`, async (t) => {
      const failures = [];
      let count = 0;
      for (const recorded of loadCases({ family, pattern: CASE, target: dialect })) {
        count++;
        try {
          const onModels = savingTo(saved, recorded);
          for (const operator of await replay(recorded, { onModels })) covered.add(operator);
        } catch (error) {
          failures.push(`${recorded.name} [${recorded.target}] ${error.message}`);
        }
      }
      familiesRun++;
      t.diagnostic(`${count - failures.length} of ${count} cases pass`);
      assert.ok(failures.length === 0, failures.join("\n"));
    });
  }

  if (FAMILY || CASE) return;
  test(`every registered ${dialect} operator is in a passing case`, () => {
    assert.equal(familiesRun, chosen.length, "this test needs the others to have run");
    if (saved) renameSync(saved, join(P2O_REPLAYED, `${dialect}.jsonl`));
    const uncovered = registeredOperators()[dialect].filter((name) => !covered.has(name));
    assert.ok(uncovered.length === 0, `No passing case has: ${uncovered.join(", ")}`);
  });
}
