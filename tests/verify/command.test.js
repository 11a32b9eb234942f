/** --verify in the command. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, root, shapes } from "../api/support.js";
import { assertExit, p2o, reportOf } from "../cli/command.js";
import { image, npz, probabilities } from "./support.js";

const turned = { ...probabilities, data: probabilities.data.toReversed() };
const files = {
  "right.npz": npz({ image, output_0: probabilities }),
  "wrong.npz": npz({ image, output_0: turned }),
  "out.onnx": "earlier",
};

test("it prints each output's shape, error and bound", (t) => {
  const folder = folderWith(t, files);
  const words = [shapes.pir, "-o", "out.onnx", "--verify", "--sample", "right.npz"];
  const line =
    /Verified against the sample.*\n.*\n +fetch_name_0 +float32\[\d+,4\] +error .*, bound 1.0e-3, ok/;
  assertExit(p2o(folder, ...words), 0, line);
  assert.equal(reportOf(folder, ...words).verification.verdict, "matches");
  assertExit(p2o(folder, shapes.pir, "-o", "out.onnx", "--verify"), 0, /Paddle was not asked/);
});

test("on a mismatch it exits with 1, and writes or replaces nothing", (t) => {
  const folder = folderWith(t, files);
  for (const output of ["out.onnx", "new/out.onnx", "/dev/stdout"]) {
    const done = p2o(folder, shapes.pir, "-o", output, "--sample", "wrong.npz");
    assertExit(done, 1, /DIFFERS[\s\S]*\[verify-mismatch\]/);
    assert.equal(done.stdout, "");
  }
  const { stdout } = p2o(folder, shapes.pir, "-o", "out.onnx", "--sample", "wrong.npz", "--json");
  assert.equal(JSON.parse(stdout).verification.verdict, "differs");
  assert.deepEqual(fs.readdirSync(folder).sort(), Object.keys(files).sort());
  assert.equal(fs.readFileSync(join(folder, "out.onnx"), "utf8"), "earlier");
});

test("the output never replaces the sample", (t) => {
  const folder = folderWith(t, files);
  assertExit(
    p2o(folder, shapes.pir, "-o", "right.npz", "--sample", "right.npz"),
    1,
    /output-is-input/,
  );
  assert.deepEqual(fs.readFileSync(join(folder, "right.npz")), files["right.npz"]);
});

test("a Python that is missing, or has no Paddle, is named", (t) => {
  const folder = folderWith(t, {
    python: "#!/bin/sh\necho \"No module named 'paddle'\" >&2\nexit 1\n",
  });
  fs.chmodSync(join(folder, "python"), 0o755);
  const run = (python) => p2o(folder, shapes.pir, "-o", "out.onnx", "--python", python);
  assertExit(run("./absent"), 1, /with .\/absent: there is no such program \[verify-unavailable\]/);
  assertExit(run("./python"), 1, /No module named 'paddle' \[verify-unavailable\]/);
  assert.deepEqual(fs.readdirSync(folder), ["python"]);
});

test("without ONNX Runtime it gives the command that adds it", (t) => {
  const folder = folderWith(t, {});
  fs.cpSync(join(root, "dist"), join(folder, "dist"), {
    recursive: true,
    filter: (path) => !/dist[/\\](web|types)/.test(path),
  });
  const words = ["dist/cli.cjs", shapes.pir, "-o", "out.onnx", "--verify"];
  const done = spawnSync(process.execPath, words, { cwd: folder, encoding: "utf8" });
  assertExit(done, 1, /not installed.*\n.*npm install --ignore-scripts onnxruntime-node/);
});
