import assert from "node:assert/strict";
import { describe, test } from "node:test";
import axe from "axe-core";
import { adder, Program } from "../../api/programs.js";
import { program, shapes } from "../../api/support.js";
import { drop, dropAndWait, outcomeOf } from "../driver.js";
import { holdWorkers, onDesktop, READY, startOver, visit } from "../support.js";

const MARKUP = "<img src=x onerror=alert(1)>";

function modelWithMarkup() {
  const p = new Program();
  const result = p.op(`3.${MARKUP}`, [p.input(`${MARKUP}in`, [-1, 2])], [-1, 2]);
  return { [`${MARKUP}.json`]: p.output(`${MARKUP}out`, result).model };
}

/** axe finds nothing, and nothing sticks out sideways. */
async function assertAccessible(page, state) {
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${state}: ${id} at ${nodes.map(({ target }) => target)}`),
    [],
  );
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), state);
}

const focusedId = (page) => page.evaluate(() => document.activeElement.id);

describe("the page", () => {
  test("it describes the model", async (t) => {
    const page = await visit(t);
    assert.match(await dropAndWait(page, shapes.legacy), /[\d.]+ kB · opset 17 · \d+ nodes/);
    const text = await page.locator("#model").innerText();
    for (const fact of [
      /Legacy/,
      /Paddle 2\.\d/,
      /image\s+float32\s+\?×1×32×32/,
      /\?×4/,
      /conv2d 3/,
    ])
      assert.match(text, fact);
  });

  test("one of a thing is not plural, and one file has one size", async (t) => {
    const page = await visit(t);
    const { model, weights } = adder(2, [1]).source;
    const [program, params] = onDesktop(t, { "m.json": model, "m.pdiparams": weights });
    assert.doesNotMatch(await dropAndWait(page, program), /\d k?B/);
    assert.match(await dropAndWait(page, params), / 1 node ·/);
    assert.match(await page.locator("#model").innerText(), /in 1 tensor\n/);
  });

  test("cancel ends the worker, and the files can be converted again", async (t) => {
    const page = await visit(t);
    await dropAndWait(page, shapes.legacy);
    await page.locator(".box").first().waitFor();
    await startOver(page);
    const release = await holdWorkers(page);
    await drop(page, shapes.pir);
    await page.getByRole("progressbar").waitFor();
    const converters = page.workers().filter((worker) => worker.url().includes("/worker-"));
    const ended = converters.map(
      (worker) => new Promise((resolve) => worker.once("close", resolve)),
    );
    await page.click("#cancel");
    await Promise.any(ended);
    assert.match(await page.locator("#status").innerText(), /Cancelled/);
    await release();
    assert.match(await outcomeOf(page, () => page.click("text=Convert again")), READY);
  });

  test("markup in a model's names stays text", async (t) => {
    const page = await visit(t);
    await dropAndWait(page, ...onDesktop(t, modelWithMarkup()));
    await page.locator(".box.blocked").click();
    await page.locator(".inspector h3").waitFor();
    for (const part of ["#files", "#status", "#model", ".canvas", ".inspector", "#command-line"]) {
      assert.ok((await page.locator(part).textContent()).includes(MARKUP), part);
    }
    assert.equal(await page.locator("main img").count(), 0);
  });

  test("it follows the browser's language and theme, and remembers a switch", async (t) => {
    const page = await visit(t, { locale: "zh-CN", colorScheme: "dark" });
    const isDark = () =>
      page.evaluate(
        () => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 128,
      );
    assert.match(await dropAndWait(page, ...onDesktop(t, modelWithMarkup())), /有算子暂不支持/);
    assert.ok(await isDark());
    await page.getByText(/不支持算子.*第 \d+ 号算子/).waitFor();
    const words = await page.locator(".diagnostics").innerText();
    assert.doesNotMatch(words.replaceAll(MARKUP, ""), /[a-z]+ [a-z]+|--/);
    assert.equal(await page.locator(".diagnostics p").count(), 2, "a cause, and one advice");

    await page.getByRole("button", { name: "English" }).click();
    await page.getByRole("button", { name: "Dark theme" }).click();
    await page.click("text=Options and command line");
    assert.doesNotMatch(await page.locator("main").innerText(), /\p{Script=Han}/u);
    await page.reload();
    assert.equal(await page.locator("html").getAttribute("lang"), "en");
    assert.ok(!(await isDark()));
  });

  test("the keyboard leads from the example to the download", async (t) => {
    const page = await visit(t);
    while ((await focusedId(page)) !== "example") await page.keyboard.press("Tab");
    await outcomeOf(page, () => page.keyboard.press("Enter"));
    assert.match(await page.locator("#announcer").textContent(), READY);
    await page.keyboard.press("Tab");
    const [file] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
    assert.equal(file.suggestedFilename(), "shapes.onnx");
  });

  for (const [name, settings] of Object.entries({
    "light, in English, on a desktop": {},
    "dark, in Chinese, on a phone": {
      colorScheme: "dark",
      locale: "zh-CN",
      viewport: { width: 320, height: 640 },
    },
  })) {
    test(`axe finds no fault in any state: ${name}`, async (t) => {
      const page = await visit(t, settings);
      await page.evaluate(axe.source);
      await assertAccessible(page, "empty");

      const release = await holdWorkers(page);
      await drop(page, shapes.pir);
      await page.getByRole("progressbar").waitFor();
      await assertAccessible(page, "working");
      await release();

      await dropAndWait(page, ...onDesktop(t, { "m.pdmodel": program }));
      await assertAccessible(page, "wanting weights");

      await dropAndWait(page, ...onDesktop(t, modelWithMarkup()));
      await page.locator(".box.blocked").click();
      await assertAccessible(page, "failed");

      await startOver(page);
      await page.click("#example");
      await page.locator(".classes").waitFor({ timeout: 120_000 });
      await page.locator(".box.weighted").first().click();
      await page.click("#options > summary");
      await assertAccessible(page, "finished");
    });
  }
});
