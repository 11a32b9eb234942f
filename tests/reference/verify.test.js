/** --verify against real Paddle, which `npm test` does without. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { verify } from "p2o-wasm";
import { tar } from "../api/archivers.js";
import { folderWith, legacyFiles, root, shapes } from "../api/support.js";
import { assertExit, p2o } from "../cli/command.js";
import { spoilConvolution, spoiledRuntime } from "../verify/support.js";

const pythonOf = (environment) =>
  execFileSync("python3", ["-c", `import environments as e; print(e.python("${environment}"))`], {
    cwd: join(root, "tests/reference"),
    encoding: "utf8",
  }).trim();
const [paddle2, paddle3] = ["paddle-2.6", "paddle-3.2"].map(pythonOf);

for (const [name, source, python, options] of [
  ["a file per weight", shapes.separate, paddle2, { rename: { image: "x" } }],
  ["an archive in memory, in Paddle 3", tar(legacyFiles), paddle3, { fp16: true }],
  ["a graph that is cut", shapes.pir, paddle3, { outputs: ["relu_1.tmp_0", "conv2d_0.tmp_0"] }],
]) {
  test(`Paddle confirms ${name}`, async () => {
    const { verdict, truth, runs, failure } = await verify(source, { ...options, python });
    assert.deepEqual([verdict, truth, runs.length, failure], ["matches", "paddle", 2, null]);
  });
}

for (const [dialect, python] of [
  ["legacy", paddle2],
  ["pir", paddle3],
]) {
  test(`Paddle shows which operator has a spoiled weight [${dialect}]`, async () => {
    const runtime = spoiledRuntime({ file: spoilConvolution(2) });
    const { verdict, firstDifference } = await verify(shapes[dialect], { python, runtime });
    assert.deepEqual([verdict, firstDifference.operator], ["differs", "conv2d"]);
    assert.match(firstDifference.detail, /float32\[\d,24,8,8\]/);
  });
}

test("a Paddle that cannot read the program proves nothing", async () => {
  const { verdict, failure } = await verify(shapes.pir, { python: paddle2 });
  assert.equal(verdict, "unproven");
  assert.match(failure, /needs Paddle 3/);
});

test("the manual's Python saves a sample that passes", (t) => {
  const manual = fs.readFileSync(join(root, "docs/verifying.md"), "utf8");
  const folder = folderWith(t);
  fs.mkdirSync(join(folder, "model"));
  for (const suffix of [".json", ".pdiparams"]) {
    fs.copyFileSync(
      join(shapes.pir, `shapes${suffix}`),
      join(folder, "model", `inference${suffix}`),
    );
  }
  execFileSync(paddle3, ["-c", /```python\n(.*?)```/s.exec(manual)[1]], {
    cwd: folder,
    stdio: "pipe",
  });
  assertExit(p2o(folder, "model", "--sample", "sample.npz"), 0, /Verified against the sample/);
});
