import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import * as en from "../../../web/messages/en.js";
import * as zh from "../../../web/messages/zh.js";
import { tar } from "../../api/archivers.js";
import { chain } from "../../api/programs.js";
import {
  checkpoint,
  legacyFiles,
  lfsPointer,
  program,
  root,
  shapes,
  weights,
} from "../../api/support.js";
import { dropAndWait } from "../driver.js";
import { onDesktop, READY, startOver, visit, writtenByCommand } from "../support.js";

describe("mistakes", () => {
  test("each is named, with what to do", async (t) => {
    const page = await visit(t);
    const mistakes = [
      [{ "best.pdparams": checkpoint }, /checkpoint.*paddle\.jit\.save/s],
      [{ "m.pdmodel": lfsPointer }, /Git LFS pointer.*git lfs pull/s],
      [{ "m.pdmodel": program, "m.pdiparams": lfsPointer }, /m\.pdiparams.*Git LFS pointer/s],
      [{ "m.tar": "<!DOCTYPE html><title>404</title>" }, /web page.*Download the file again/s],
      [{ "m.nb": "\x02\0v2.10".padEnd(64, "\0") }, /Paddle-Lite.*from which it was made/s],
      [{ "model.json": '{"ops": [], "vars": []}' }, /Paddle\.js.*from which it was made/s],
      [{ "m.onnx": writtenByCommand(t, shapes.pir) }, /already an ONNX model.*Use it as it is/s],
      [
        { "m.json": chain("1.relu", "1.relu_grad", "1.sgd_").model },
        /for training.*Export the model/s,
      ],
      [{ "m.json": chain("1.tensorrt_engine").model }, /TensorRT.*from which it was made/s],
      [{ "m.pdmodel": program, "m.pdiparams": weights.subarray(0, -9) }, /weights file is damaged/],
      [{ "m.tar": tar(legacyFiles).subarray(0, 9000) }, /archive cannot be opened/],
      [{ "m.pdmodel": "" }, /it is empty/],
    ];
    for (const [files, explanation] of mistakes) {
      assert.match(await dropAndWait(page, ...onDesktop(t, files)), explanation);
      assert.equal(await page.locator(".download").count(), 0);
      await startOver(page);
    }
  });

  test("the right file takes the place of the wrong one", async (t) => {
    const page = await visit(t);
    const [pointer, model, wrong, right] = onDesktop(t, {
      "x.pdmodel": lfsPointer,
      "a.pdmodel": program,
      "a.pdiparams": lfsPointer,
      "a (1).pdiparams": weights,
    });
    for (const path of [pointer, model, wrong])
      assert.doesNotMatch(await dropAndWait(page, path), READY);
    assert.match(await dropAndWait(page, right), /is ready.*Not used.*x\.pdmodel, a\.pdiparams/s);
  });

  test("every diagnostic code has a heading in both languages", () => {
    const table = fs.readFileSync(join(root, "src/base/codes.def"), "utf8");
    const codes = new Set(
      Array.from(table.matchAll(/^\w*CODE\((?:\w+, )?"([\w-]+)"/gm), ([, code]) => code),
    );
    for (const { diagnostics } of [en, zh])
      assert.deepEqual(new Set(Object.keys(diagnostics)), codes);
  });

  test("both languages have the same messages and placeholders", () => {
    const outline = ({ text }) =>
      new Map(
        Object.entries(text).map(([key, message]) => [key, new Set(message.match(/\{\w+\}/g))]),
      );
    assert.deepEqual(outline(zh), outline(en));
  });
});
