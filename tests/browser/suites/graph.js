import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { layOut } from "../../../web/graph/layout.js";
import { Program } from "../../api/programs.js";
import { decode, randomness, shapes } from "../../api/support.js";
import { loadCase } from "../../operators/recordings.js";
import { dropAndWait, outcomeOf } from "../driver.js";
import { downloadOne, onDesktop, READY, visit } from "../support.js";

const selected = (page) => page.locator(".inspector h3").innerText();

/** 3,000 operators in residual blocks, of which the last but two is unknown. */
function longModel() {
  const p = new Program();
  const shape = [-1, 2];
  let value = p.input("x", shape);
  for (let block = 1; block <= 1000; block++) {
    const branch = p.op(
      "1.tanh",
      [p.op(block === 1000 ? "3.mystery" : "1.relu", [value], shape)],
      shape,
    );
    value = p.op("1.add", [value, branch], shape);
  }
  return p.output("y", value).model;
}

describe("the graph", () => {
  test("at 3,000 nodes it marks the blocked one, finds any, and draws only what is in sight", async (t) => {
    const page = await visit(t);
    await dropAndWait(page, ...onDesktop(t, { "long.json": longModel() }));
    await page.locator(".box.blocked", { hasText: "mystery" }).waitFor();
    assert.ok((await page.locator(".box").count()) < 100);

    await page.getByRole("searchbox").fill("TANH");
    await page.getByText("1 of 1000").waitFor();
    assert.equal(await page.locator(".box.blocked").count(), 0);
    await page.keyboard.press("Shift+Enter");
    await page.getByText("1000 of 1000").waitFor();
    assert.match(await page.locator(".box.selected").textContent(), /tanh/);

    await page.click("text=Show in the graph");
    await page.locator(".inspector h3", { hasText: /mystery blocks the conversion/ }).waitFor();
  });

  test("it pans by mouse, zooms, and is walked by keyboard", async (t) => {
    const page = await visit(t);
    await dropAndWait(page, shapes.legacy);
    const input = page.locator(".box.input");
    await input.hover();
    const before = await input.boundingBox();
    await page.mouse.down();
    await page.mouse.move(before.x + before.width / 2, before.y + before.height / 2 - 20);
    await page.mouse.up();
    assert.ok(Math.abs((await input.boundingBox()).y - (before.y - 20)) < 2);
    assert.equal(await page.locator(".box.selected").count(), 0);

    await page.getByRole("button", { name: "Zoom in" }).click();
    assert.ok((await input.boundingBox()).width > before.width * 1.2);

    const canvas = page.getByRole("application");
    await canvas.press("ArrowDown");
    assert.equal(await selected(page), "image");
    await canvas.press("ArrowDown");
    assert.match(await page.locator(".inspector").innerText(), /conv2d.*strides/s);
    await canvas.press("Escape");
    assert.equal(await page.locator(".inspector").innerText(), "");
  });

  test("constants can be read and found, and numbers are as they were written", async (t) => {
    const page = await visit(t);
    await dropAndWait(page, shapes.pir);
    await page.locator(".box", { hasText: "← [2, 2]" }).first().waitFor();
    await page.getByRole("searchbox").fill("[1,1]");
    await page.getByText("1 of 1").waitFor();
    assert.match(await page.locator(".inspector").innerText(), /^pool2d.*= \[1, 1\]/s);
    await page.getByRole("searchbox").fill("batch_norm");
    await page.getByText("epsilon 1e-5", { exact: true }).waitFor();
    await page.locator(".inspector dl").press("Escape");
    await page.locator(".inspector h3").waitFor({ state: "detached" });
  });

  test("the cut is drawn, moves, and is not offered on by-products", async (t) => {
    const page = await visit(t);
    await dropAndWait(page, shapes.legacy);
    await page.locator(".box").first().waitFor();
    const cutAt = async (operator, button) => {
      await page.getByRole("searchbox").fill(operator);
      await page.locator(".inspector h3", { hasText: operator }).waitFor();
      // The click fails if there are several such buttons.
      assert.match(
        await outcomeOf(page, () =>
          page.getByRole("button", { name: button, exact: true }).click(),
        ),
        READY,
      );
      return (await decode(new Blob([await downloadOne(page)]))).graph.output.map(
        ({ name }) => name,
      );
    };
    assert.match(`${await cutAt("batch_norm", "End here")}`, /^batch_norm[^,]*$/);
    assert.match(`${await cutAt("relu", "End here")}`, /^relu[^,]*$/);
    assert.match(await page.locator(".box:has(.cut)").textContent(), /^relu.*ends here$/);
    assert.ok(await page.locator(".box.removed", { hasText: "pool2d" }).count());
    assert.equal(await page.locator(".box.input.removed").count(), 0);
    assert.equal((await cutAt("pool2d", "Add as an output")).length, 2);
  });

  test("a tensor array is not offered as an end", async (t) => {
    const page = await visit(t);
    await dropAndWait(
      page,
      ...onDesktop(t, { "m.json": loadCase("control_arrays", "pop/list", "pir").model }),
    );
    await page.locator(".box").first().waitFor();
    for (const [operator, offers] of [
      ["array_write", 0],
      ["array_pop", 1],
    ]) {
      await page.getByRole("searchbox").fill(operator);
      await page.locator(".inspector h3", { hasText: operator }).waitFor();
      assert.equal(await page.getByText("End here").count(), offers, operator);
    }
  });

  test("it switches to the ONNX result, whose nodes name their origin", async (t) => {
    const page = await visit(t);
    await dropAndWait(page, shapes.pir);
    await page.getByRole("button", { name: "ONNX", exact: true }).click();
    await page.locator(".box", { hasText: "MaxPool" }).first().click();
    await page.locator(".inspector h3").waitFor();
    assert.match(
      await page.locator(".inspector").innerText(),
      /^MaxPool pool2d · operator \d+.*\?×8×16×16.*kernel_shape \[2, 2\]/s,
    );
    assert.equal(await page.getByText("End here").count(), 0);
  });

  test("a loop has a frame, and a branch has a then and an else, in both graphs", async (t) => {
    const page = await visit(t);
    for (const [
      {
        model,
        source: { weights },
      },
      name,
      onnx,
      labels,
    ] of [
      [loadCase("sample", "while", "pir"), "while", "Loop", ["repeat"]],
      [loadCase("control_flow", "if/early_return", "pir"), "if", "If", ["then", "else"]],
    ]) {
      await dropAndWait(
        page,
        ...onDesktop(t, { "m.json": model, ...(weights?.length && { "m.pdiparams": weights }) }),
      );
      for (const [tab, operator] of [
        ["Paddle", name],
        ["ONNX", onnx],
      ]) {
        await page.getByRole("button", { name: tab, exact: true }).click();
        await page.locator(".box.control", { hasText: new RegExp(`^${operator} {`) }).waitFor();
        assert.deepEqual(await page.locator(".frame").allTextContents(), labels);
        const misplaced = await page.evaluate(() => {
          const placesOf = (selector) =>
            [...document.querySelectorAll(selector)].map((one) => one.getBoundingClientRect());
          const isFramed = (box) =>
            placesOf(".frame").some(
              (f) =>
                f.top < box.top &&
                f.bottom > box.bottom &&
                f.left < box.left &&
                f.right > box.right,
            );
          return placesOf(".box.nested")
            .filter((box) => !isFramed(box))
            .concat(placesOf(".box:not(.nested)").filter(isFramed));
        });
        assert.deepEqual(misplaced, []);
      }
    }
  });

  test("across bands, no boxes overlap and every arrow points down", () => {
    const { below } = randomness(1);
    const sizes = Array.from({ length: 400 }, () => ({ width: 60 + below(90), height: 40 }));
    const arrows = sizes.flatMap((_, to) => (to < 4 ? [] : [{ from: to - 1 - below(3), to }]));
    arrows.push({ from: 0, to: 399 });
    const { centres, routes, width } = layOut({ sizes, arrows, frames: [] });
    for (const route of routes) assert.ok(route[0].y < route.at(-1).y);
    for (const [i, { x, y }] of centres.entries()) {
      assert.ok(x > sizes[i].width / 2 && x < width - sizes[i].width / 2);
      const overlaps = (other, j) =>
        Math.abs(other.y - y) < 40 && Math.abs(other.x - x) < (sizes[i].width + sizes[j].width) / 2;
      assert.equal(centres.filter(overlaps).length, 1);
    }
  });
});
