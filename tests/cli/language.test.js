import assert from "node:assert/strict";
import { test } from "node:test";
import { convert, explainer } from "p2o-wasm";
import { chain } from "../api/programs.js";
import { folderWith, legacyFiles, lfsPointer, shapes } from "../api/support.js";
import { assertExit, shell } from "./command.js";

const diagnosticOf = (...call) => convert(...call).catch(({ diagnostics }) => diagnostics[0]);

test("the command gives cause, place and advice in the locale's language", (t) => {
  const folder = folderWith(t, {
    ...legacyFiles,
    "a/m.json": chain("3.mystery").model,
    "a/lfs.pdmodel": lfsPointer,
    "a/empty": "",
  });
  const inChinese = (line) => shell(folder, `LC_ALL=zh_CN.UTF-8 p2o-wasm ${line}`);
  const cases = [
    [
      "a/m.json",
      1,
      /错误: 不支持算子 mystery（位于第 \d+ 号算子，输出为 \S+） \[unsupported-operator\]\n {2}可以用 --custom-op /,
    ],
    ["a/lfs.pdmodel", 1, /lfs\.pdmodel 不是 Paddle 程序，而是 Git LFS 指针/],
    ["a/empty", 1, /: empty 不是 Paddle 程序，而是空文件/],
    ["gone", 1, /无法读取 gone：文件或文件夹不存在/],
    ["inference.pdmodel --opset 3", 2, /--opset 需要 7 到 \d+ 之间的整数，而不是 "3"/],
    ["inference.pdmodel --input-shape image=1", 2, /输入形状 image=1 的轴数不对/],
  ];
  for (const [line, status, words] of cases) assertExit(inChinese(line), status, words);
  assert.match(inChinese("a/m.json --inspect").stdout, /不支持算子 mystery/);
  assert.match(
    JSON.parse(inChinese("a/m.json --json").stdout).diagnostics[0].message,
    /not supported/,
  );
});

test("each face names an option in its own way, and leaves a user's words alone", async () => {
  const [english, chinese] = await Promise.all(["en", "zh-Hans"].map(explainer));
  const label = (option) => `<${option}>`;
  const bad = await diagnosticOf(shapes.pir, { opset: "--fp16 {0}" });
  assert.match(bad.message, /^opset takes/);
  assert.match(english(bad).message, /^--opset takes/);
  assert.match(chinese(bad, label).message, /^<opset> 需要 .*"--fp16 \{0\}"$/);
  const unknown = await diagnosticOf(chain("3.mystery").model);
  assert.deepEqual(
    [english(unknown).message, english(unknown).place],
    [unknown.message, unknown.place],
  );
  for (const explain of [english, chinese]) {
    assert.match(explain(unknown, label).advice, /<customOp>.*<replaceOp>.*<outputs>/);
  }
});

test("English that was filled in before it became a value is translated too", async () => {
  const values = ["y", "is float32[2], expected float32[3]"];
  const message = {
    template: "the result differs from Paddle's: {0}",
    values: [{ template: "{0} {1}", values }],
  };
  const diagnostic = {
    severity: "error",
    place: "operator 3, writing y",
    facts: { message, advice: null },
  };
  const said = (await explainer("zh"))(diagnostic);
  assert.equal(said.message, "结果与 Paddle 的不一致：y 是 float32[2]，而应为 float32[3]");
  assert.equal(said.place, "第 3 号算子，输出为 y");
});
