import assert from "node:assert/strict";
import { test } from "node:test";
import { attempt } from "../../scripts/lib/process.js";

test("npm start stops when npm has kept a flag from the command", () => {
  for (const flag of ["--fp16", "--no-nms", "--input-shape=x=1"]) {
    const { status, output } = attempt(["npm", "start", "model", flag], { stdio: "pipe" });
    assert.equal(status, 2, output);
    assert.ok(output.includes(`npm took ${flag.split("=")[0]} `), output);
  }
});
