import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { adder } from "../api/programs.js";
import { filesIn, folderWith, legacyFiles, lfsPointer, listing, weights } from "../api/support.js";
import { assertExit, command, p2o, shell } from "./command.js";

const earlier = { "m.onnx": "earlier" };

test("a mistake gives its cause, and leaves the output untouched", (t) => {
  const folder = folderWith(t, {
    ...legacyFiles,
    ...earlier,
    lfs: lfsPointer,
    cut: weights.subarray(0, -2),
  });
  const before = filesIn(folder);
  const cases = [
    [["inference.pdiparams", "inference.pdmodel"], /swapped/],
    [["inference.pdiparams"], /program is missing/],
    [["gone.pdmodel"], /gone\.pdmodel: no such file/],
    [["inference.pdmodel", "gone"], /gone: no such file/],
    [["inference.pdmodel", "result"], /output follows -o/],
    [["inference"], /has inference\.pdiparams, inference\.pdmodel\./],
    [["inference.pdmodel", "model.pdiparams"], /has inference\.pdiparams/],
    [["inference.pdmodel", "lfs"], /git lfs pull/],
    [["inference.pdmodel", "cut"], /damaged-weights/],
    [["inference.pdmodel", "-o", "./inference.pdiparams"], /overwrite the input/],
  ];
  for (const [words, cause] of cases) assertExit(p2o(folder, "-o", "m.onnx", ...words), 1, cause);
  assert.deepEqual(filesIn(folder), before);
});

test("wrong usage exits with 2, in terms of flags", (t) => {
  const folder = folderWith(t, legacyFiles);
  const cases = [
    ["", /Usage: p2o-wasm/],
    [". --input_shape x=1", /Did you mean --input-shape\?/],
    [". --opset", /--opset needs a value/],
    [". -o --fp16", /-o needs a value/],
    [". --opset 6", /--opset takes a whole number from 7 to 26/],
    [". --fp16=no", /--fp16 takes no value/],
    [". --fp16 False", /--fp16 takes no value/],
    ["--model .", /--model only chooses.*without a flag/s],
    [". -o -", /not standard output/],
    [". --input-shape x=1,,3", /--input-shape takes sizes/],
    [". --rename x", /--rename takes name=value/],
    [". --input-shape x=1,3", /image/],
    [". --link-weights --external-data", /linked weights/],
    [". m.onnx", /-o m\.onnx/],
    ["a b c", /too many/],
  ];
  for (const [line, cause] of cases)
    assertExit(p2o(folder, ...line.split(" ").filter(Boolean)), 2, cause);
});

function assertOnlyEarlierOutput(folder) {
  assert.deepEqual(listing(folder), ["m.onnx", "model.json", "model.pdiparams"]);
  assert.equal(fs.readFileSync(join(folder, "m.onnx"), "utf8"), "earlier");
}

test("a write that fails halfway, as on a full disk, leaves nothing", (t) => {
  const folder = folderWith(t, earlier);
  adder(1 << 23).save(folder);
  // In KiB. The last fails in a write that another thread makes.
  for (const [flag, limit] of [
    ["", 2000],
    ["--external-data", 2000],
    ["", 20000],
  ]) {
    assertExit(
      shell(folder, `ulimit -f ${limit}; p2o-wasm . -o m.onnx ${flag}`),
      1,
      /cannot write m\.onnx.*too large/,
    );
    assertOnlyEarlierOutput(folder);
  }
});

for (const [signal, status] of [
  ["SIGINT", 130],
  ["SIGTERM", 143],
]) {
  test(`${signal} while writing leaves nothing`, async (t) => {
    const folder = folderWith(t, earlier);
    adder(2 ** 30).save(folder);
    const watcher = fs.watch(folder);
    const child = spawn(command[0], [command[1], ".", "-o", "m.onnx"], { cwd: folder });
    watcher.once("change", () => child.kill(signal));
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "exit")]);
    watcher.close();
    assertExit({ status: code, stderr }, status, /cancelled/);
    assertOnlyEarlierOutput(folder);
  });
}

test("memory stays under 128 MiB, for a tensor of 256 MiB", (t) => {
  const folder = folderWith(t, {
    "peak.cjs": "process.on('exit', () => console.log(process.resourceUsage().maxRSS));",
  });
  adder(2 ** 26).save(folder);
  for (const [flag, bytes] of [
    ["", 2 ** 28],
    ["--fp16", 2 ** 27],
  ]) {
    const script = `NODE_OPTIONS='--require ./peak.cjs' p2o-wasm model.json ${flag}; true`;
    const peak = Number(assertExit(shell(folder, script), 0).stdout);
    assert.ok(peak > 0 && peak < 128 * 1024, `the peak was ${peak} KiB`);
    assert.ok(fs.statSync(join(folder, "model.onnx")).size > bytes);
  }
});

test("a file that is written by two threads has every byte in its place", (t) => {
  const folder = folderWith(t);
  const values = Float32Array.from({ length: 6 << 20 }, (_, index) => index);
  adder(values.length, values).save(folder);
  assertExit(shell(folder, "p2o-wasm model.json --external-data"), 0);
  assert.ok(fs.readFileSync(join(folder, "model.onnx.data")).equals(Buffer.from(values.buffer)));
});
