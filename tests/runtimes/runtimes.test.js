import assert from "node:assert/strict";
import { test } from "node:test";
import { RUNTIMES, runtimeCommand } from "../../scripts/lib/cached.js";
import { results } from "./scenarios.js";

const expected = results([process.execPath]);

for (const name of Object.keys(RUNTIMES)) {
  test(`the command and the library write the same files in ${name}`, () => {
    assert.equal(Object.keys(expected).length, 6);
    assert.deepEqual(results(runtimeCommand(name)), expected);
  });
}
