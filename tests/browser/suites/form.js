// The form as a visitor's hands meet it, and the command that it shows.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { OPTIONS } from "../../../wasm/options/schema.js";
import { text } from "../../../web/messages/en.js";
import { chain } from "../../api/programs.js";
import {
  decode,
  legacyFiles,
  loadDetector,
  metadataOf,
  shapes,
  within,
} from "../../api/support.js";
import { outcomeOf } from "../driver.js";
import {
  assertCommandAgrees,
  choose,
  downloadOne,
  enter,
  onDesktop,
  READY,
  turnOn,
  type,
  visitWithOptions,
} from "../support.js";

const faultAt = (page, option) => page.locator(`#field-${option} .fault`).innerText();
const reset = (page) => outcomeOf(page, () => page.click("text=Reset the options"));
const downloaded = async (page) => new Blob([await downloadOne(page)]);

describe("the form", () => {
  test("each option of the schema has its field and its words", async (t) => {
    const page = await visitWithOptions(t, shapes.pir);
    for (const { name, flag } of OPTIONS.filter(({ form }) => form !== false)) {
      const words = await page.locator(`#field-${name}`).innerText();
      for (const part of [text[`option.${name}`], flag, text[`option.${name}.hint`]]) {
        assert.ok(words.includes(part), `${name} lacks ${part}`);
      }
    }
  });

  test("an error stands at its field, in the form's words, and the verdict stays in sight", async (t) => {
    const page = await visitWithOptions(t, shapes.pir);
    for (const [option, texts, fault] of [
      ["inputShape", ["image", "1,2"], /wrong number of axes/],
      ["inputShape", ["image", "1;;2"], /^Input shapes takes sizes/],
      ["inputShape", ["image", "1,7,32,32"], /image/],
      ["inputShape", ["image", "1,1,32,32", "image", "2,1,32,32"], /names "image" twice/],
      ["outputs", ["nothing"], /no value named nothing/],
      ["rename", ["", "x"], /a value but no name/],
      ["metadata", ["author"], /author has no value/],
    ]) {
      const status = await enter(page, option, ...texts);
      assert.match(status, /An option needs correcting/, `${texts}`);
      assert.doesNotMatch(status, /--[a-z]|inputShape/);
      assert.match(await faultAt(page, option), fault);
      assert.match(
        await page.locator("#command-line").innerText(),
        /^p2o-wasm model\/shapes\.json/,
      );
      await reset(page);
    }
    await turnOn(page, "fp16");
    await turnOn(page, "linkWeights");
    assert.match(await faultAt(page, "linkWeights"), /cannot be rounded/);
    await page.locator("footer").scrollIntoViewIfNeeded();
    const { y } = await page.locator("#status-heading").boundingBox();
    assert.ok(y > 0 && y < 100);
  });

  test("advice names the form's fields, and leads to them", async (t) => {
    const page = await visitWithOptions(t, ...onDesktop(t, { "m.json": chain("3.mine").model }));
    assert.doesNotMatch(await page.locator("#status").innerText(), /--[a-z]/);
    await page.locator("#status").getByRole("button", { name: "Custom nodes" }).click();
    await page.locator("#field-customOp :focus").waitFor();
  });

  test("what is inexact can be allowed from its error", async (t) => {
    const page = await visitWithOptions(t, shapes.pir);
    assert.doesNotMatch(
      await choose(page, "dictionary", onDesktop(t, { "d.txt": "a\nb\nc\nd\ne" })[0]),
      READY,
    );
    const status = await outcomeOf(page, () => page.click("text=Allow this and convert"));
    assert.match(status, /Converted, with warnings/);
    assert.match(await page.locator("#command-line").innerText(), /--allow dictionary-size/);
  });

  test("the first click after typing counts, and nothing moves under the pointer", async (t) => {
    const page = await visitWithOptions(t, shapes.pir);
    await type(page, "metadata", "k", "v");
    assert.equal((await metadataOf(await downloaded(page))).k, "v");

    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await type(page, "metadata", "k", "w");
    await page.click("#copy");
    await page.getByText("Copied").waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /--metadata k=w/);

    await type(page, "inputShape", "image", "1,2");
    const box = page.locator("#option-noNms");
    await box.hover();
    const before = await box.boundingBox();
    await outcomeOf(page, async () => {
      await page.mouse.down();
      await page.evaluate(() => new Promise(requestAnimationFrame));
      await page.mouse.up();
    });
    assert.ok(await box.isChecked());
    await page.locator(".fault").waitFor();
    assert.ok(Math.abs((await box.boundingBox()).y - before.y) < 2);
  });

  test("a row takes what the command takes", async (t) => {
    const page = await visitWithOptions(t, shapes.pir);
    assert.match(await enter(page, "inputShape", "", "2×1×32×32"), READY);
    assert.match(await enter(page, "outputs", "relu_0.tmp_0, relu_1.tmp_0"), READY);
    const { input, output } = (await decode(await downloaded(page))).graph;
    assert.deepEqual(
      [Number(input[0].type.tensorType.shape.dim[0].dimValue), output.length],
      [2, 2],
    );
  });

  test("a corrected dictionary is taken again, and the command finds it in its folder", async (t) => {
    const [folder] = onDesktop(t, within("m", { ...legacyFiles, "keys/d.txt": "a\nb\n" }));
    const page = await visitWithOptions(t, folder);
    await choose(page, "dictionary", join(folder, "keys/d.txt"));
    await assertCommandAgrees(page, dirname(folder));

    const [dictionary] = onDesktop(t, { "d.txt": "" });
    await choose(page, "dictionary", dictionary);
    assert.match(await faultAt(page, "dictionary"), /empty/);
    fs.writeFileSync(dictionary, "c\nd\n");
    await choose(page, "dictionary", dictionary);
    assert.equal((await metadataOf(await downloaded(page))).character, "c\nd");
  });

  test("the command leaves out a config that the page was not given", async (t) => {
    const config =
      "PostProcess: {character_dict: [a, b], Topk: {label_list: [a]}}\nPreProcess: {transform_ops: []}";
    const [model, params] = onDesktop(t, { ...legacyFiles, "inference.yml": config });
    await assertCommandAgrees(await visitWithOptions(t, model, params), dirname(model));
  });

  test("before NMS, the outputs are told apart, and are the ones to rename", async (t) => {
    const page = await visitWithOptions(t, ...onDesktop(t, { "m.json": loadDetector().model }));
    await turnOn(page, "noNms");
    const [inputs, outputs] = await page.locator("#model table").allInnerTexts();
    assert.match(outputs, / boxes\s+float32\s+\S+×4\n.* scores\s/);
    const offered = await page
      .locator("#field-rename option")
      .evaluateAll((all) => all.map(({ value }) => value));
    for (const name of offered) assert.ok(`${inputs}${outputs}`.includes(name), name);
    assert.ok(offered.length >= 2);
  });
});
