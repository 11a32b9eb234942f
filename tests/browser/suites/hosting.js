import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { zip } from "../../api/archivers.js";
import { legacyFiles, metadataOf } from "../../api/support.js";
import { dropAndWait } from "../driver.js";
import { serve } from "../server.js";
import { downloadOne, onDesktop, PAGE_PATH, READY, server, visit } from "../support.js";

const gzippedSize = (files) =>
  files.reduce((sum, file) => sum + gzipSync(fs.readFileSync(file)).length, 0);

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
    const configuration = "PostProcess:\n  character_dict: [a, b]\n";
    const archive = zip({ ...legacyFiles, "inference.yml": configuration });
    assert.match(await dropAndWait(page, ...onDesktop(t, { "m.zip": archive })), READY);
    assert.equal((await metadataOf(new Blob([await downloadOne(page)]))).character, "a\nb");

    await page.click("#run");
    for (const part of ["#graph", "#test-run"]) {
      await page.locator(part).getByText("Its first use needs the network").waitFor();
    }
  });

  test("what is loaded on demand works offline once it has been used", async (t) => {
    const { host, page } = await firstVisit(t);
    const tryExample = async () => {
      await page.click("text=Try an example");
      await page.locator(".box").first().waitFor();
      assert.match(await page.locator("#status").innerText(), READY);
    };
    await tryExample();
    host.close();
    await page.reload();
    await tryExample();
  });

  test("the first visit fetches at most 300 kB, gzipped, the offline copy included", async (t) => {
    const { host } = await firstVisit(t);
    const files = [...new Set(host.served)];
    const modules = files.filter((file) => file.endsWith(".wasm"));
    t.diagnostic(`${gzippedSize(files)} bytes, of which the module is ${gzippedSize(modules)}`);
    assert.equal(modules.length, 1);
    assert.ok(gzippedSize(files) <= 300_000);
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
