/** These call the parsers directly, since a process for each line would be slow. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { toFlags } from "p2o-wasm";
import { parseCommand } from "../../wasm/cli/command.js";
import { FLAGS } from "../../wasm/cli/flags.js";
import { PADDLE2ONNX_FLAGS, translateCommand } from "../../wasm/cli/paddle2onnx.js";
import { parseOptions } from "../../wasm/options/parse.js";
import { randomness } from "../api/support.js";

const PIECES = [
  ..."ax1-=, '\"\\[]{}():\n字",
  "None",
  "True",
  "-1",
  "__proto__",
  "constructor",
  "--",
];

const settingsOf = (options) => parseOptions(options).settings;
const afterFlags = (...words) => settingsOf(parseCommand(["model", ...words]).options);

/** The library takes `text`, and so does the command, with quotes or (if `split`) without. */
function assertReads(name, flag, text, expected, split) {
  assert.deepEqual(settingsOf({ [name]: text })[name], expected, text);
  assert.deepEqual(afterFlags(flag, text)[name], expected, text);
  if (split) assert.deepEqual(afterFlags(flag, ...text.split(" "))[name], expected, text);
}

test("a shape is read as people type it", () => {
  const spellings = [
    ...["1,3,640,640", "1x3x640x640", "1X3X640X640", "1×3×640×640", "1 × 3 × 640 × 640"],
    ...["(1, 3, 640, 640)", "[1, 3, 640, 640]", "1 3 640 640", "1,3,640,640,", "(1,3,640,640,)"],
    ...["１，３，６４０，６４０", "（1，3，640，640）", "1*3*640*640", "1、3、640、640"],
  ];
  for (const shape of spellings) {
    for (const before of ["x=", "x = ", "x:", "x: ", "x＝", "x：", ""]) {
      const expected = [[before && "x", "1,3,640,640"]];
      assertReads("inputShape", "--input-shape", before + shape, expected, true);
    }
  }
  assert.deepEqual(settingsOf({ inputShape: [1, null, "w"] }).inputShape, [["", "1,-1,w"]]);
});

test("words for a dynamic size are no names, and names may hold an x or a colon", () => {
  const cases = {
    "x=1,3,null,null": { x: "1,3,-1,-1" },
    "x=None,?,dynamic,−1": { x: "-1,-1,-1,-1" },
    "-1x3x?x?": { "": "-1,3,-1,-1" },
    "x=Nx3xHxW": { x: "N,3,H,W" },
    "x=max_len": { x: "max_len" },
    "x=batch,x2,max": { x: "batch,x2,max" },
    "x=": { x: "" },
    "input:0=1,3": { "input:0": "1,3" },
    "input:0:1x3": { "input:0": "1,3" },
    "my input=1": { "my input": "1" },
    "a=1,3,b=1,2": { a: "1,3", b: "1,2" },
    "a=1 3; b = (1, 2)": { a: "1,3", b: "1,2" },
    "a:1x3,b:1x2": { a: "1,3", b: "1,2" },
    "a[1,3],b[1,2]": { a: "1,3", b: "1,2" },
  };
  for (const [text, shapes] of Object.entries(cases)) {
    assertReads("inputShape", "--input-shape", text, Object.entries(shapes));
  }
});

test("a file's name after a shape is no part of it", () => {
  for (const [shape, file] of [
    ["x=1,3", "model"],
    ["x=1,3,", "."],
  ]) {
    assert.deepEqual(parseCommand(["--input-shape", shape, file]).files, [file]);
  }
});

test("names, pairs and sizes are read as people type them", () => {
  assertReads("rename", "--rename", "x= image", [["x", "image"]]);
  for (const text of ["x=a,b=c", "x = a, b = c,", "x＝a，b＝c"]) {
    assertReads("rename", "--rename", text, Object.entries({ x: "a", b: "c" }));
  }
  assertReads("outputs", "--outputs", "a, b，c,", ["a", "b", "c"]);
  assertReads("metadata", "--metadata", "k= a,b=c ", [["k", " a,b=c "]]);
  assertReads("metadata", "--metadata", "k = v", [["k", "v"]]);
  assertReads("opset", "--opset", " １１", 11);
  const sizes = { 1000: 1000, "2GB": 2e9, "1.5 gb": 1.5e9, "2GiB": 2 ** 31, "500M": 5e8 };
  for (const [text, size] of Object.entries(sizes)) {
    assertReads("externalDataThreshold", "--external-data-threshold", text, size);
  }
});

test("toFlags gives a command line that means the same", () => {
  const options = {
    opset: 11,
    fp16: true,
    optimize: false,
    noNms: false,
    externalDataThreshold: "1MB",
    inputShape: new Map([["", "? × 3 × w"]]),
    outputs: ["a,b", "-c"],
    rename: { "a b": " 图 " },
    metadata: { k: "", "-j": " a=b, c=d\n" },
    dictionary: false,
    replaceOp: { mine: "add.json" },
  };
  assert.deepEqual(afterFlags(...toFlags(options)), settingsOf(options));
  assert.deepEqual(toFlags({ dictionary: new File([], "keys.txt"), externalData: "w.bin" }), [
    "--external-data",
    ...["--data-file-name", "w.bin", "--dictionary", "keys.txt"],
  ]);
});

test("any command line is accepted or is wrong usage", async () => {
  const { pick, some } = randomness(2);
  const text = () => some(6, () => pick(PIECES)).join("");
  const flags = [...FLAGS.map(({ flag }) => flag), ...PADDLE2ONNX_FLAGS.map((name) => `--${name}`)];
  const forms = [
    () => [pick(flags), text()],
    () => [pick(flags), `{a:${text()}}`],
    () => [pick(flags)],
    () => [`--${text()}`],
  ];
  const inspect = async () => ({ outputs: [{ name: "y" }], weights: { count: 1 } });
  let accepted = 0;
  for (let round = 0; round < 5000; round++) {
    const words = ["model", ...some(3, () => pick(forms)()).flat()];
    try {
      parseOptions((await translateCommand(words, inspect)).options);
      accepted++;
    } catch (error) {
      assert.equal(error.code, "invalid-option", `${JSON.stringify(words)}: ${error.stack}`);
    }
  }
  assert.ok(accepted > 1000 && accepted < 4000, `${accepted} were accepted`);
});
