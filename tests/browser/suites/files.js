import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { paddedTarGz, tar, zip } from "../../api/archivers.js";
import { adder } from "../../api/programs.js";
import {
  assertClassifies,
  assertClassifiesInPlace,
  filesIn,
  folderWith,
  legacyFiles,
  pirProgram,
  pirWeights,
  program,
  shapes,
  weights,
  within,
} from "../../api/support.js";
import { download, drop, dropAndWait, outcomeOf } from "../driver.js";
import {
  assertCommandAgrees,
  downloadOne,
  onDesktop,
  READY,
  startOver,
  visit,
  writtenByCommand,
} from "../support.js";

const heldFiles = (page) => page.locator("#files .name").allTextContents();

describe("taking files", () => {
  test("each format, as files and as a folder, downloads as the command's bytes", async (t) => {
    const page = await visit(t);
    for (const folder of Object.values(shapes)) {
      const expected = writtenByCommand(t, folder);
      await assertClassifies(new Blob([expected]));
      for (const paths of [
        Object.keys(filesIn(folder)).map((name) => join(folder, name)),
        [folder],
      ]) {
        assert.match(await dropAndWait(page, ...paths), READY, folder);
        assert.ok(expected.equals(await downloadOne(page)), folder);
      }
    }
  });

  test("each kind of archive, with companions inside", async (t) => {
    const page = await visit(t);
    const expected = writtenByCommand(t, shapes.legacy);
    const files = within("det_infer", {
      ...legacyFiles,
      "._inference.pdmodel": "\0\x05\x16\x07",
      "inference.pdiparams.info": "x",
    });
    const archives = {
      "a.tar": tar(files),
      "b.tar.gz": gzipSync(tar(files)),
      "C.ZIP": zip(files),
      "d.tgz": paddedTarGz(files),
      "e.tgz": paddedTarGz({ ...files, "notes.txt": Buffer.alloc(16 << 20, "a") }),
    };
    for (const path of onDesktop(t, archives)) {
      assert.match(await dropAndWait(page, path), READY, path);
      assert.ok(expected.equals(await downloadOne(page)), path);
    }
  });

  test("by the pickers", async (t) => {
    const page = await visit(t);
    const expected = writtenByCommand(t, shapes.pir);
    const pick = (label, paths) => async () => {
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        page.getByRole("button", { name: label }).click(),
      ]);
      await chooser.setFiles(paths);
    };
    const oddNames = { "模型 (1).JSON": pirProgram, "模型 (1).PDIPARAMS": pirWeights };
    for (const action of [
      pick("Choose files", onDesktop(t, oddNames)),
      pick("Choose a folder", shapes.pir),
    ]) {
      assert.match(await outcomeOf(page, action), READY);
      assert.ok(expected.equals(await downloadOne(page)));
      await startOver(page);
      assert.deepEqual(await heldFiles(page), []);
    }
  });

  test("one after another, in either order and without waiting", async (t) => {
    const page = await visit(t);
    const [model, params] = onDesktop(t, legacyFiles);
    assert.match(await dropAndWait(page, model), /Now add the weights.*inference\.pdiparams/s);
    await page.locator(".box", { hasText: "conv2d" }).first().waitFor();
    assert.match(await dropAndWait(page, params), READY);

    await startOver(page);
    assert.match(await dropAndWait(page, params), /Now add the program/);
    assert.match(await dropAndWait(page, model), READY);

    await startOver(page);
    await drop(page, model);
    await drop(page, params);
    await page.getByRole("heading", { name: READY }).waitFor();
    await assertClassifies(new Blob([await downloadOne(page)]));
  });

  test("a second model never takes the first one's weights, though they would fit", async (t) => {
    const page = await visit(t);
    const [first, second] = [1, 2].map((value) => adder(1, [value]).source);
    const one = onDesktop(t, { "m.json": first.model, "m.pdiparams": first.weights });
    const two = onDesktop(t, { "m.json": second.model, "m.pdiparams": second.weights });
    for (const [early, late] of [two, two.toReversed()]) {
      await dropAndWait(page, ...one);
      assert.match(await dropAndWait(page, early), /Now add the/);
      assert.match(await dropAndWait(page, late), READY);
      assert.ok(writtenByCommand(t, ...two).equals(await downloadOne(page)));
      await startOver(page);
    }
  });

  test("a folder with more files than one listing holds", async (t) => {
    const page = await visit(t);
    const clutter = Object.fromEntries(Array.from({ length: 150 }, (_, i) => [`${i}.txt`, "x"]));
    const [folder] = onDesktop(
      t,
      within("export/inner", { ...clutter, ...filesIn(shapes.separate) }),
    );
    assert.match(await dropAndWait(page, folder), READY);
  });

  test("several models are offered, each with its command", async (t) => {
    const page = await visit(t);
    const models = { ...within("det", legacyFiles), ...within("rec", filesIn(shapes.pir)) };
    const [archive] = onDesktop(t, { "both.zip": zip(models) });
    assert.match(await dropAndWait(page, archive), /Which model/);
    for (const [name, format] of [
      ["rec/shapes.json", /PIR/],
      ["det/inference.pdmodel", /Legacy/],
    ]) {
      assert.match(await outcomeOf(page, () => page.getByRole("button", { name }).click()), READY);
      assert.match(await page.locator("#model").innerText(), format);
      await assertCommandAgrees(page, dirname(archive));
    }
  });

  test("a download outlives its source files, or says why it cannot", async (t) => {
    const page = await visit(t);
    const folder = folderWith(t);
    const [small, large] = [2 ** 16, 2 ** 26 + 1].map((size) => {
      const path = adder(size, [1]).save(folder, `m${size}`);
      return [path, path.replace(".json", ".pdiparams")];
    });
    const expected = writtenByCommand(t, small[0]);
    await dropAndWait(page, ...small);
    for (const path of small) fs.rmSync(path);
    assert.ok(expected.equals(await downloadOne(page)));

    assert.match(await dropAndWait(page, ...large), READY);
    fs.renameSync(large[1], `${large[1]}.moved`);
    await page.click(".download");
    await page.getByText(/Nothing was saved: m67108865\.pdiparams was moved/).waitFor();
  });

  test("an empty folder or a stray document is mentioned, and the result stays", async (t) => {
    const page = await visit(t);
    await dropAndWait(page, shapes.pir);
    await drop(page, folderWith(t));
    await page.getByText("What was dropped holds no files").waitFor();
    const status = await dropAndWait(page, ...onDesktop(t, { "notes.txt": "x" }));
    assert.match(status, /is ready.*Not used.*notes\.txt/s);
    await assertClassifies(new Blob([await downloadOne(page)]));
  });

  test("archives beside an unpacked model are offered too", async (t) => {
    const page = await visit(t);
    const archives = {
      "a.tar": tar(filesIn(shapes.pir)),
      "b.tar": tar(legacyFiles),
      "c.zip": "no",
    };
    const [folder] = onDesktop(t, within("all", { ...legacyFiles, ...archives }));
    assert.match(await dropAndWait(page, folder), /is ready.*Not used.*all\/c\.zip/s);
    const names = await page.locator(".models [aria-pressed]").allTextContents();
    assert.deepEqual(names.sort(), [
      "all/a.tar/shapes.json",
      "all/b.tar/inference.pdmodel",
      "all/inference.pdmodel",
    ]);
    assert.match(await outcomeOf(page, () => page.click("text=a.tar/shapes.json")), READY);
    await assertCommandAgrees(page, dirname(folder));
  });

  test("a program alone can be linked to weights that the page never saw", async (t) => {
    const page = await visit(t);
    await dropAndWait(page, ...onDesktop(t, { "a.pdmodel": program }));
    const status = await outcomeOf(page, () => page.click("text=Link to the weights instead"));
    assert.match(status, /belong together\. Keep a\.pdiparams in the same folder as a\.onnx/);
    assert.deepEqual(Object.keys(await download(page)), ["a.onnx"]);
    await page.getByText("Add the weights file to run this model").waitFor();
    const folder = folderWith(t, { "a.onnx": await downloadOne(page), "a.pdiparams": weights });
    await assertClassifiesInPlace(join(folder, "a.onnx"));
  });
});
