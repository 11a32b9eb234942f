/** The browser and the server that the suites share, and what they assert in common. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { folderWith, root } from "../api/support.js";
import { assertExit, p2o, shell } from "../cli/command.js";
import { download, dropAndWait, launchOptions, outcomeOf } from "./driver.js";
import { serve } from "./server.js";

export const PAGE_PATH = "/some/sub-path/";
export const READY = /Your ONNX model is ready/;

const runtime = fileURLToPath(new URL("..", import.meta.resolve("onnxruntime-web/wasm")));
export const server = await serve({
  [PAGE_PATH]: join(root, "dist/web"),
  "/repository/node_modules/onnxruntime-web/": runtime,
  "/repository/": root,
});
const browser = await chromium.launch(launchOptions);
// A profile takes a second to start, so tests with no settings of their own share one.
const usualContext = await browser.newContext({ locale: "en-US" });

after(async () => {
  await browser.close();
  server.close();
});

/**
 * Opens a page. The test fails if the page throws, breaks its
 * Content-Security-Policy, opens a dialog or asks any origin but its own and `otherOrigin`.
 */
export async function visit(t, { url = server.origin + PAGE_PATH, otherOrigin, ...settings } = {}) {
  // A service worker outlives its page, and its requests would count against another origin's test.
  const isUsual =
    Object.keys(settings).length === 0 && !otherOrigin && new URL(url).origin === server.origin;
  const context = isUsual
    ? usualContext
    : await browser.newContext({ locale: "en-US", ...settings });
  const page = await context.newPage();
  const faults = [];
  const origins = [new URL(url).origin, otherOrigin];
  context.on(
    "request",
    (request) => origins.includes(new URL(request.url()).origin) || faults.push(request.url()),
  );
  context.on("weberror", (event) => faults.push(event.error()));
  context.on("dialog", (dialog) => faults.push(dialog.message()));
  context.on(
    "console",
    (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()),
  );
  t.after(async () => {
    await (context === usualContext ? page : context).close();
    for (const event of ["request", "weberror", "dialog", "console"])
      context.removeAllListeners(event);
    assert.deepEqual(faults, []);
  });
  if (process.env.P2O_LAG) await page.addInitScript(delayTimers, Number(process.env.P2O_LAG));
  await page.goto(url);
  return page;
}

/** As on a busy machine, so that a test which does not wait for the page fails every time. */
function delayTimers(lag) {
  const { setTimeout, requestAnimationFrame, fetch } = window;
  const later = (work) => setTimeout(work, lag);
  window.setTimeout = (work, delay = 0) => setTimeout(work, delay + lag);
  window.requestAnimationFrame = (work) => requestAnimationFrame((time) => later(() => work(time)));
  window.fetch = (...words) => new Promise(later).then(() => fetch(...words));
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (...words) {
    later(() => postMessage.apply(this, words));
  };
}

/** Writes files, and gives the paths of those at the top: what a visitor would drag. */
export function onDesktop(t, files) {
  const folder = folderWith(t, files);
  return [...new Set(Object.keys(files).map((path) => join(folder, path.split("/")[0])))];
}

export function writtenByCommand(t, ...words) {
  const folder = folderWith(t);
  assertExit(p2o(folder, ...words, "-o", "out.onnx"), 0);
  return fs.readFileSync(join(folder, "out.onnx"));
}

export async function downloadOne(page) {
  const files = Object.values(await download(page));
  assert.equal(files.length, 1);
  return fs.readFileSync(files[0]);
}

/** Runs the command line that the page shows, which must write exactly what the page offers. */
export async function assertCommandAgrees(page, folder) {
  const files = await download(page);
  assertExit(shell(folder, await page.locator("#command-line").textContent()), 0);
  assert.notDeepEqual(files, {});
  for (const [name, path] of Object.entries(files)) {
    assert.ok(fs.readFileSync(path).equals(fs.readFileSync(join(folder, name))), `${name} differs`);
  }
  return files;
}

/** Until the function that it gives is called, no worker of the page hears of any work. */
export async function holdWorkers(page) {
  await page.evaluate(() => {
    window.post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = () => {};
  });
  return () =>
    page.evaluate(() => {
      Worker.prototype.postMessage = window.post;
    });
}

export async function testRun(page) {
  await page.click("#run");
  return checkOutcome(page);
}

export async function checkOutcome(page) {
  await page.locator("#check [data-tone]").waitFor({ timeout: 120_000 });
  return page.locator("#check").innerText();
}

export async function startOver(page) {
  await page.click("#start-over");
  await page.locator("body[data-phase=empty]").waitFor();
}

export async function visitWithOptions(t, ...paths) {
  const page = await visit(t);
  await dropAndWait(page, ...paths);
  await page.locator(".box").first().waitFor();
  await page.click("text=Options and command line");
  return page;
}

/** Types into an option's boxes, from the first on. */
export async function type(page, option, ...texts) {
  const boxes = page.locator(`#field-${option} input[type=text]`);
  for (const [index, text] of texts.entries()) await boxes.nth(index).fill(text);
}

export const enter = (page, option, ...texts) =>
  outcomeOf(page, async () => {
    await type(page, option, ...texts);
    await page.keyboard.press("Enter");
  });

export const turnOn = (page, option) => outcomeOf(page, () => page.click(`#option-${option}`));

export const choose = (page, option, path) =>
  outcomeOf(page, () => page.locator(`#option-${option} [type=file]`).first().setInputFiles(path));
