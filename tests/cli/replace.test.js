/** Nothing is lost on disk: a model and its data file are replaced as a pair, or not at all. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ort from "onnxruntime-node";
import { tar } from "../api/archivers.js";
import { adder } from "../api/programs.js";
import {
  bytesOf,
  checkpoint,
  codesOf,
  filesIn,
  folderWith,
  listing,
  root,
} from "../api/support.js";
import { assertExit, command, p2o, reportOf, shell } from "./command.js";

const SIZE = 2000;
const PAIR = ["m.onnx", "m.onnx.data"];

/** Two trainings of one network: "a" names its input a and adds 1, and "b" adds 2. */
function setUp(t) {
  const folder = folderWith(t);
  adder(SIZE, [1], { input: "a" }).save(folder, "a");
  adder(SIZE, [2], { input: "b" }).save(folder, "b");
  return folder;
}

/** "a1" or "b2" for a model with its own weights. */
async function identify(path) {
  const session = await ort.InferenceSession.create(path, { intraOpNumThreads: 1 });
  const [name] = session.inputNames;
  const { y } = await session.run({ [name]: new ort.Tensor(new Float32Array(SIZE), [1, SIZE]) });
  await session.release();
  return name + y.data[0];
}

const toPair = (model, output = "out/m.onnx") => [`${model}.json`, "--external-data", "-o", output];

function disturbed(folder, how, words) {
  const preload = ["--require", join(root, "tests/cli/interrupt.cjs")];
  const options = { cwd: folder, env: { ...process.env, DISTURB: how }, stdio: "ignore" };
  return once(spawn(command[0], [...preload, command[1], ...words], options), "exit");
}

test("runs at once leave one run's pair", async (t) => {
  const folder = setUp(t);
  for (let round = 0; round < 4; round++) {
    const runs = [..."abab"].map((model) => disturbed(folder, "dawdle 60", toPair(model)));
    assert.deepEqual(await Promise.all(runs), Array(4).fill([0, null]));
    assert.match(await identify(join(folder, "out/m.onnx")), /a1|b2/);
    assert.deepEqual(listing(join(folder, "out")), PAIR);
  }
});

test("an earlier model that changes while it is looked at is still replaced", async (t) => {
  const folder = setUp(t);
  assertExit(p2o(folder, ...toPair("a")), 0);
  assert.deepEqual(await disturbed(folder, "shorten 20", toPair("b")), [0, null]);
  assert.equal(await identify(join(folder, "out/m.onnx")), "b2");
});

test("killed at any step, it leaves a whole model, and the next run clears up", async (t) => {
  const folder = setUp(t);
  const seen = [];
  for (let step = 1, signal = "SIGKILL"; signal; step++) {
    assertExit(p2o(folder, ...toPair("a")), 0);
    assert.deepEqual(listing(join(folder, "out")), PAIR);
    [, signal] = await disturbed(folder, `kill ${step}`, toPair("b"));
    // A run for another model must not clear away what this one still reads.
    assertExit(p2o(folder, "a.json", "-o", "out/other.onnx"), 0);
    fs.rmSync(join(folder, "out/other.onnx"));
    seen.push(await identify(join(folder, "out/m.onnx")));
  }
  assert.match(seen.join(""), /^(a1){2,}(b2){3,}$/);
});

test("what a killed run has written is removed by any later run in that folder", async (t) => {
  const folder = setUp(t);
  await disturbed(folder, "kill 1", ["a.json", "-o", "out/killed.onnx"]);
  assert.notDeepEqual(listing(join(folder, "out")), []);
  assertExit(p2o(folder, ...toPair("b")), 0);
  assert.deepEqual(listing(join(folder, "out")), PAIR);
});

test("a data file that cannot be replaced leaves the earlier pair, after tries on Windows", async (t) => {
  const folder = setUp(t);
  assertExit(p2o(folder, ...toPair("a")), 0);
  const before = filesIn(join(folder, "out"));
  for (const step of [1, 2]) {
    assert.deepEqual(await disturbed(folder, `refuse ${step}`, toPair("b")), [1, null]);
    assert.deepEqual(filesIn(join(folder, "out")), before);
  }
  assert.deepEqual(await disturbed(folder, "scanner 2", toPair("b")), [0, null]);
  assert.equal(await identify(join(folder, "out/m.onnx")), "b2");
});

test("through a link, the pair that it leads to is replaced, or the run is refused", async (t) => {
  const folder = setUp(t);
  assertExit(p2o(folder, ...toPair("a")), 0);
  fs.symlinkSync("m.onnx", join(folder, "out/link.onnx"));
  assertExit(p2o(folder, ...toPair("b", "out/link.onnx")), 0);
  assert.deepEqual(listing(join(folder, "out")), ["link.onnx", ...PAIR]);
  for (const name of ["link.onnx", "m.onnx"]) {
    assert.equal(await identify(join(folder, "out", name)), "b2");
  }

  fs.symlinkSync("out/m.onnx", join(folder, "far.onnx"));
  assertExit(p2o(folder, ...toPair("a", "far.onnx")), 1, /link into another folder.*out.m\.onnx/s);
  assert.equal(await identify(join(folder, "out/m.onnx")), "b2");

  fs.symlinkSync("out/new.onnx", join(folder, "dangling.onnx"));
  assertExit(p2o(folder, "a.json", "-o", "dangling.onnx"), 0);
  assert.equal(await identify(join(folder, "out/new.onnx")), "a1");
});

test("a data file of a chosen name is not taken from another model", async (t) => {
  const folder = setUp(t);
  const convert = (model, output) => p2o(folder, ...toPair(model, output), "--data-file-name", "w");
  assertExit(convert("b", "m.onnx"), 0);
  assertExit(convert("a", "m.onnx"), 0);
  assertExit(convert("b", "other.onnx"), 1, /another model's weights/);
  assert.equal(await identify(join(folder, "m.onnx")), "a1");
});

test("weights are linked only where they will load, and only the model's own", async (t) => {
  const folder = setUp(t);
  const link = (output) => ["a.json", "--link-weights", "-o", output];
  assert.deepEqual(codesOf(reportOf(folder, ...link("m.onnx"))), []);
  assert.equal(await identify(join(folder, "m.onnx")), "a1");
  assert.deepEqual(codesOf(reportOf(folder, ...link("out/m.onnx"))), ["linked-weights-apart"]);

  const [own, other, there] = ["a", "b", "out/a"].map((stem) => join(folder, `${stem}.pdiparams`));
  for (const [make, from, cause] of [
    [fs.copyFileSync, other, /holds other weights/],
    [fs.symlinkSync, own, /symbolic or a hard link/],
    [fs.linkSync, own, /symbolic or a hard link/],
  ]) {
    make(from, there);
    assertExit(p2o(folder, ...link("out/new.onnx")), 1, cause);
    fs.rmSync(there);
  }
  assert.deepEqual(listing(join(folder, "out")), ["m.onnx"]);

  fs.copyFileSync(own, there);
  assert.deepEqual(codesOf(reportOf(folder, ...link("out/m.onnx"))), []);
  assert.equal(await identify(join(folder, "out/m.onnx")), "a1");
});

test("weights in a Hugging Face cache cannot be linked from beside their link", (t) => {
  const folder = setUp(t);
  fs.mkdirSync(join(folder, "snapshot"));
  for (const name of ["a.json", "a.pdiparams"]) {
    fs.symlinkSync(`../${name}`, join(folder, "snapshot", name));
  }
  assertExit(p2o(folder, "snapshot/a.json", "--link-weights"), 1, /link, which ONNX does not load/);
});

test("no Paddle file, archive or read-only file is replaced, whatever its name", (t) => {
  const { model, weights } = adder(2).source;
  const precious = { model, weights, checkpoint, archive: tar({ model }), "cut.pdiparams": "x" };
  const kept = folderWith(t, { ...precious, "read-only": "x", "m.onnx.data": weights });
  fs.chmodSync(join(kept, "read-only"), 0o444);
  const [folder, before] = [setUp(t), filesIn(kept)];
  for (const name of [...Object.keys(precious), "read-only", "m.onnx"]) {
    assertExit(p2o(folder, ...toPair("a", join(kept, name))), 1, /would overwrite|read-only/);
  }
  assert.deepEqual(filesIn(kept), before);
});

test("replaced files keep their permissions, whatever the umask", (t) => {
  const folder = setUp(t);
  const convert = `p2o-wasm ${toPair("a").join(" ")}`;
  const script = `${convert}; chmod 664 out/m.onnx; chmod 750 out/*.data; umask 077; ${convert}`;
  assertExit(shell(folder, script), 0);
  const modes = PAIR.map((name) => fs.statSync(join(folder, "out", name)).mode & 0o777);
  assert.deepEqual(modes, [0o664, 0o750]);
});

test("standard output is appended to, and holds one thing", async (t) => {
  const folder = setUp(t);
  assertExit(
    shell(folder, "p2o-wasm a.json; echo log > f; p2o-wasm a.json -o /dev/stdout >> f"),
    0,
  );
  const expected = Buffer.concat([Buffer.from("log\n"), await bytesOf(join(folder, "a.onnx"))]);
  assert.ok(expected.equals(await bytesOf(join(folder, "f"))));
  assertExit(shell(folder, "p2o-wasm a.json -o /dev/stdout --json > f"), 2, /both write/);
  assertExit(shell(folder, "p2o-wasm a.json -o /dev/stdout --external-data > f"), 1, /second file/);
});

test("a report that cannot be printed says so", { skip: process.platform !== "linux" }, (t) => {
  assertExit(shell(setUp(t), "p2o-wasm a.json --json > /dev/full"), 1, /standard output: no space/);
});
