/**
 * What the built command and library write for a few models, to compare runtimes and systems.
 * It needs nothing installed. `node tests/runtimes/scenarios.js write|check FILE` does so by hand.
 */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { tar, zip } from "../api/archivers.js";

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const legacy = (end) => fs.readFileSync(inRoot(`tests/fixtures/shapes/legacy/shapes.${end}`));
const model = {
  "inference.pdmodel": legacy("pdmodel"),
  "inference.pdiparams": legacy("pdiparams"),
  "inference.yml": "PostProcess:\r\n  character_dict: [甲, 乙]\r\n",
};
const script = `
  import { convertFile } from ${JSON.stringify(new URL("../../wasm/node.js", import.meta.url))};
  await convertFile("in/模型 1.zip", "out/library.onnx");`;

const command = inRoot("dist/cli.cjs");
const RUNS = [
  [command, inRoot("examples/model"), "-o", "out/pair.onnx", "--external-data"],
  [command, "in/b.tar.gz", "-o", "out/pair.onnx", "--external-data", "--fp16"],
  [command, "--all", "in", "-o", "out", "--input-shape", "1x1x32x32"],
  [
    command,
    "-m",
    inRoot("examples/model"),
    "-s",
    "out/theirs.onnx",
    "-isd",
    "{'image': [2, 1, 32, 32]}",
  ],
  [command, "in/b.tar.gz", "-o", "in/b.tar.gz"],
  [command, "--opset", "1", "in"],
  ["library.mjs"],
];

/** The exit status of each run, and the hash of each file that they leave. */
export function results([program, ...flags]) {
  const cwd = fs.mkdtempSync(join(tmpdir(), "p2o-runtime-"));
  try {
    fs.mkdirSync(join(cwd, "in"));
    fs.writeFileSync(join(cwd, "in/模型 1.zip"), zip(model));
    fs.writeFileSync(join(cwd, "in/b.tar.gz"), gzipSync(tar(model)));
    fs.writeFileSync(join(cwd, "library.mjs"), script);
    const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };
    const runs = RUNS.map((words) => spawnSync(program, [...flags, ...words], { cwd, env }));
    const statuses = runs.map(({ status }) => status);
    assert.deepEqual(statuses, [0, 0, 0, 0, 1, 2, 0], runs.map(({ stderr }) => stderr).join("\n"));
    const hashOf = (name) =>
      createHash("sha256")
        .update(fs.readFileSync(join(cwd, "out", name)))
        .digest("hex");
    return Object.fromEntries(fs.readdirSync(join(cwd, "out")).map((name) => [name, hashOf(name)]));
  } finally {
    fs.rmSync(cwd, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [action, file] = process.argv.slice(2);
  const found = results([process.execPath]);
  if (action === "write") fs.writeFileSync(file, JSON.stringify(found));
  else assert.deepEqual(found, JSON.parse(fs.readFileSync(file, "utf8")));
}
