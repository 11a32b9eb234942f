import assert from "node:assert/strict";
import fs from "node:fs";
import { basename } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { zip } from "../../api/archivers.js";
import { legacyFiles, metadataOf, shapes } from "../../api/support.js";
import { dropAndWait } from "../driver.js";
import { serve } from "../server.js";
import { downloadOne, onDesktop, PAGE_PATH, READY, server, visit } from "../support.js";

const gzippedSize = (files) =>
  files.reduce((sum, file) => sum + gzipSync(fs.readFileSync(file)).length, 0);

const configured = { ...legacyFiles, "inference.yml": "PostProcess:\n  character_dict: [a, b]\n" };

async function keepsReaders() {
  const requests = await (await caches.open((await caches.keys())[0])).keys();
  return requests.filter(({ url }) => /\/(zip|inflate)-/.test(url)).length === 2;
}

/** A first visit, to a host of its own at the root of an origin. */
async function firstVisit(t) {
  const host = await serve({ "/": server.mounts[PAGE_PATH] });
  t.after(host.close);
  const page = await visit(t, { url: `${host.origin}/` });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return { host, page };
}

describe("hosting", () => {
  test("after one visit with no conversion, it works with the server gone", async (t) => {
    const { host, page } = await firstVisit(t);
    host.close();
    await page.reload();
    assert.match(await dropAndWait(page, ...onDesktop(t, configured)), READY);
    assert.equal((await metadataOf(new Blob([await downloadOne(page)]))).character, "a\nb");
  });

  test("after one conversion, it reads a zip with the server gone", async (t) => {
    const { host, page } = await firstVisit(t);
    await dropAndWait(page, shapes.pir);
    while (!(await page.evaluate(keepsReaders))) await page.waitForTimeout(50);
    host.close();
    await page.reload();
    assert.match(await dropAndWait(page, ...onDesktop(t, { "m.zip": zip(configured) })), READY);
  });

  test("a zip whose reader could not be fetched says so, and works once it can", async (t) => {
    const { host, page } = await firstVisit(t);
    host.trouble = (response) => response.destroy();
    const archive = onDesktop(t, { "m.zip": zip(configured) });
    await dropAndWait(page, ...archive);
    await page.getByText("cannot load the reader of archives").first().waitFor();
    host.trouble = null;
    assert.match(await dropAndWait(page, ...archive), READY);
  });

  test("what could not be fetched says so, and works once the host is back", async (t) => {
    const { host, page } = await firstVisit(t);
    host.trouble = (response) => response.destroy();
    await page.click("text=Try an example");
    await page.getByText("The example could not be fetched").waitFor();
    await dropAndWait(page, shapes.pir);
    for (const part of ["#graph", "#trial"]) {
      await page.locator(part).getByText("Its first use needs the network").waitFor();
    }
    host.trouble = null;
    await page.locator("#graph").getByText("Try again").click();
    await page.locator(".box").first().waitFor();
    await page.evaluate(() => dispatchEvent(new Event("online")));
    await page.locator("#run").waitFor();
  });

  test("the kept page is used when the host answers 503, or does not answer", async (t) => {
    const { host, page } = await firstVisit(t);
    for (const trouble of [(response) => response.writeHead(503).end("Down"), () => {}]) {
      host.trouble = trouble;
      await page.reload();
      assert.match(await dropAndWait(page, shapes.pir), READY);
    }
  });

  test("what is loaded on demand works offline once it has been used", async (t) => {
    const { host, page } = await firstVisit(t);
    const tryExample = async () => {
      await page.click("text=Try an example");
      await page.locator(".box").first().waitFor();
      await page.locator(".classes").waitFor({ timeout: 120_000 });
      assert.match(await page.locator("#status").innerText(), READY);
    };
    await tryExample();
    host.close();
    await page.reload();
    await tryExample();
  });

  test("the first visit fetches at most 360 kB, gzipped, the offline copy included", async (t) => {
    const { host } = await firstVisit(t);
    const files = [...new Set(host.served)];
    const modules = files.filter((file) => file.endsWith(".wasm"));
    t.diagnostic(`${gzippedSize(files)} bytes, of which the module is ${gzippedSize(modules)}`);
    assert.equal(modules.length, 1);
    assert.ok(gzippedSize(files) <= 360_000);
    assert.deepEqual(
      files.filter((file) => /trial|run-worker|verify|ort-/.test(basename(file))),
      [],
    );
  });

  test("the policy allows no other origin and no inline code, and needs no isolation", async (t) => {
    const page = await visit(t);
    const policy = await page
      .locator("[http-equiv=Content-Security-Policy]")
      .getAttribute("content");
    const sources = policy.split("; ").flatMap((directive) => directive.split(" ").slice(1));
    assert.match(policy, /^default-src 'none'/);
    assert.deepEqual(new Set(sources), new Set(["'none'", "'self'", "'wasm-unsafe-eval'"]));
    assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  });
});
