import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { layOut } from "../../../web/graph/layout.js";
import { Program } from "../../api/programs.js";
import { randomness, shapes } from "../../api/support.js";
import { loadCase } from "../../operators/recordings.js";
import { dropAndWait } from "../driver.js";
import { onDesktop, visit } from "../support.js";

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
    assert.match(await selected(page), /mystery blocks the conversion/);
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

  test("a loop's body is drawn", async (t) => {
    const page = await visit(t);
    await dropAndWait(
      page,
      ...onDesktop(t, { "m.json": loadCase("sample", "while", "pir").model }),
    );
    await page.locator(".box.nested").first().waitFor();
    assert.deepEqual(await page.locator(".box.control").allTextContents(), ["while {", "} while"]);
  });

  test("across bands, no boxes overlap and every arrow points down", () => {
    const { below } = randomness(1);
    const sizes = Array.from({ length: 400 }, () => ({ width: 60 + below(90), height: 40 }));
    const arrows = sizes.flatMap((_, to) => (to < 4 ? [] : [{ from: to - 1 - below(3), to }]));
    arrows.push({ from: 0, to: 399 });
    const { centres, routes, width } = layOut({ sizes, arrows });
    for (const route of routes) assert.ok(route[0].y < route.at(-1).y);
    for (const [i, { x, y }] of centres.entries()) {
      assert.ok(x > sizes[i].width / 2 && x < width - sizes[i].width / 2);
      const overlaps = (other, j) =>
        Math.abs(other.y - y) < 40 && Math.abs(other.x - x) < (sizes[i].width + sizes[j].width) / 2;
      assert.equal(centres.filter(overlaps).length, 1);
    }
  });
});
