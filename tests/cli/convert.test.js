import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { convert, listOperators } from "p2o-wasm";
import { tar } from "../api/archivers.js";
import { adder, chain } from "../api/programs.js";
import {
  assertClassifies,
  assertClassifiesInPlace,
  bytesOf,
  codesOf,
  floats,
  folderWith,
  legacyFiles,
  listing,
  metadataOf,
  pirProgram,
  root,
  run,
  within,
} from "../api/support.js";
import { assertExit, p2o, reportOf, shell } from "./command.js";

test("the output lands beside what was given, named after it", async (t) => {
  const cases = [
    [".", "det.v2/inference.pdmodel", "det.v2/inference.onnx"],
    [".", "det.v2/", "det.v2.onnx"],
    ["det.v2", ".", "det.v2.onnx"],
    [".", "模型 1.tar.gz", "模型 1.onnx"],
  ];
  for (const [cwd, given, output] of cases) {
    const folder = folderWith(t, {
      ...within("det.v2", legacyFiles),
      "模型 1.tar.gz": gzipSync(tar(legacyFiles)),
    });
    const before = listing(folder);
    assertExit(p2o(join(folder, cwd), given), 0);
    assert.deepEqual(listing(folder), [...before, output].sort());
    await assertClassifies(join(folder, output));
  }
});

test("the summary goes to standard error, unless quiet", (t) => {
  const folder = folderWith(t, legacyFiles);
  const summary =
    /legacy.*\n.*image +float32\[\?, 1, 32, 32\][\s\S]*opset +17[\s\S]*Wrote m\.onnx \([\d.]+ kB\)\n$/;
  assert.equal(assertExit(p2o(folder, ".", "-o", "m.onnx"), 0, summary).stdout, "");
  assert.equal(assertExit(p2o(folder, ".", "-o", "m.onnx", "--quiet"), 0, /^$/).stdout, "");
});

test("flags give the same bytes as the library's options", async (t) => {
  const folder = folderWith(t, { ...legacyFiles, "keys.txt": "a\nb\n" });
  const flags =
    "--opset=13 --input-shape image=2,1,-1,w --rename image=x --fp16 --no-optimize --dequantize";
  const more = "--metadata a=1 --metadata b=c=d --dictionary keys.txt -o m.onnx";
  const report = reportOf(
    folder,
    "inference.pdmodel",
    "inference.pdiparams",
    ...`${flags} ${more}`.split(" "),
  );
  const { onnx } = await convert(folder, {
    opset: 13,
    inputShape: { image: [2, 1, -1, "w"] },
    rename: { image: "x" },
    fp16: true,
    noOptimize: true,
    dequantize: true,
    metadata: { a: 1, b: "c=d" },
    dictionary: ["a", "b"],
  });
  assert.ok(fs.readFileSync(join(folder, report.outputPath)).equals(await bytesOf(onnx)));
  assert.deepEqual(await metadataOf(onnx), { a: "1", b: "c=d", character: "a\nb" });
});

test("a second file is announced", async (t) => {
  const folder = folderWith(t, legacyFiles);
  const cases = [
    [["--external-data"], /m\.onnx\.data.*together/],
    [["--external-data-threshold", "1000"], /m\.onnx\.data.*together/],
    [["--link-weights"], /inference\.pdiparams.*together/],
  ];
  for (const [flags, pattern] of cases) {
    assertExit(p2o(folder, ".", "-o", "m.onnx", ...flags), 0, pattern);
    await assertClassifiesInPlace(join(folder, "m.onnx"));
  }
});

test("an unknown operator can be inspected, cut away, kept or replaced", async (t) => {
  const folder = folderWith(t, { "m.json": chain("1.relu", "3.mystery").model });
  assertExit(
    p2o(folder, "m.json"),
    1,
    /error: .*mystery.*\[unsupported-operator\]\n .*--custom-op/,
  );

  const { stdout } = assertExit(p2o(folder, "m.json", "--inspect"), 0);
  assert.match(stdout, /mystery\(.*cannot be converted[\s\S]*converts +no/);
  assert.deepEqual(listing(folder), ["m.json"]);
  const [, name] = /^ +(\S+) float32\[\?, 2\] = \S*relu\(x\)$/m.exec(stdout);
  assert.equal(reportOf(folder, "m.json", "--outputs", name).outputs[0].name, name);

  assert.equal(reportOf(folder, "m.json", "--custom-op", "mystery=Mine").nodes.at(-1).type, "Mine");

  const replacement = adder(2, [10, 20]).save(folder, "add");
  assertExit(p2o(folder, "m.json", "--replace-op", `mystery=${replacement}`), 0);
  assert.deepEqual(await run(join(folder, "m.onnx"), floats([1, 2], [-1, 2])), [
    floats([1, 2], [10, 22]),
  ]);
});

test("several models are listed, and --model chooses", (t) => {
  const folder = folderWith(t, {
    ...within("ocr/det", legacyFiles),
    "ocr/rec/inference.json": pirProgram,
  });
  assertExit(
    p2o(folder, "ocr"),
    1,
    /ocr\/det\/inference.pdmodel, ocr\/rec\/inference.json[\s\S]*--model/,
  );
  assert.equal(reportOf(folder, "ocr", "--model", "det").outputPath, "ocr-det-inference.onnx");
});

test("a read-only folder converts with -o", async (t) => {
  const folder = folderWith(t, within("m", legacyFiles));
  fs.chmodSync(join(folder, "m"), 0o555);
  const { mtimeMs } = fs.statSync(join(folder, "m"));
  const result = p2o(folder, "m/inference.pdmodel", "-o", "out/m.onnx");
  fs.chmodSync(join(folder, "m"), 0o755);
  assertExit(result, 0);
  assert.equal(fs.statSync(join(folder, "m")).mtimeMs, mtimeMs);
  await assertClassifies(join(folder, "out/m.onnx"));
});

test("a pipe is written to, not replaced", async (t) => {
  const folder = folderWith(t, legacyFiles);
  assertExit(shell(folder, "mkfifo pipe; cat pipe > m.onnx & p2o-wasm . -o pipe; wait"), 0);
  assert.ok(fs.statSync(join(folder, "pipe")).isFIFO());
  await assertClassifies(join(folder, "m.onnx"));
});

test("--json reports failures and wrong usage too", (t) => {
  const folder = folderWith(t, { "m.json": pirProgram });
  const failed = JSON.parse(assertExit(p2o(folder, "m.json", "--json"), 1).stdout);
  assert.deepEqual([failed.format, codesOf(failed)], ["pir", ["missing-weights"]]);
  assert.deepEqual(codesOf(JSON.parse(assertExit(p2o(folder, "--json", "--no"), 2).stdout)), [
    "invalid-option",
  ]);
  assert.equal(reportOf(folder, "m.json", "--inspect").convertible, true);
});

test("--list-ops, --version and --help print on standard output", async () => {
  assert.deepEqual(reportOf(root, "--list-ops"), await listOperators());
  assert.match(p2o(root, "--list-ops").stdout, /^pir +conv2d$/m);
  const { version } = JSON.parse(fs.readFileSync(join(root, "package.json")));
  assert.equal(assertExit(p2o(root, "--version"), 0).stdout, `${version}\n`);
  assert.match(assertExit(p2o(root, "-h"), 0).stdout, /^Usage: p2o-wasm/);
});

test("a reader that leaves early causes no complaint", (t) => {
  const folder = folderWith(t, { "m.json": chain(Array(5000).fill("1.tanh")).model });
  assertExit(shell(folder, "set -o pipefail; p2o-wasm m.json --inspect --json | head -1"), 0, /^$/);
});

test("control characters from a model or a file name never reach the terminal", (t) => {
  const hostile = "\x1b[2J\x9b\r\u202e\nerror: forged";
  const folder = folderWith(t, { "bad.json": chain(`3.${hostile}`).model });
  adder(2, [], { input: hostile }).save(folder, hostile);
  const runs = [[`${hostile}.json`], ["bad.json"], [`${hostile}.gone`], [`--${hostile}`]];
  for (const words of runs.flatMap((run) => [run, [...run, "--inspect"], [...run, "--json"]])) {
    const { stdout, stderr } = p2o(folder, ...words);
    assert.doesNotMatch(stdout + stderr, /[^\P{Cc}\n]|\u202e|^error: forged/mu);
    assert.match(stdout + stderr, /forged/);
  }
  assert.equal(reportOf(folder, `${hostile}.json`).inputs[0].name, hostile);
});

test("a terminal shows progress, and then the summary", (t) => {
  const folder = folderWith(t, legacyFiles);
  const onTerminal = "import pty, sys; pty.spawn(sys.argv[1:])";
  const { stdout } = shell(
    folder,
    `python3 -c '${onTerminal}' "$node" "$cli" . -o m.onnx </dev/null`,
  );
  assert.match(stdout, /^\r\w+ +\[[#.]+\] +\d+%.*\r +\rConverted/s);
});

test("--dump, --allow and --paddle-version reach the core", (t) => {
  const folder = folderWith(t, legacyFiles);
  assert.match(assertExit(p2o(folder, ".", "-o", "m.onnx", "--dump", "lower"), 0).stdout, /Conv/);
  assertExit(p2o(folder, ".", "--allow", "not-a-program"), 2, /not-a-program is not a code/);
  assertExit(p2o(folder, ".", "--paddle-version", "new"), 2, /new is not a version/);
});
