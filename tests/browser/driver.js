/** Drives Chromium as a visitor would. */
import { resolve } from "node:path";
import { chromiumPath } from "../../scripts/lib/tools.js";

export const launchOptions = {
  executablePath: chromiumPath(),
  args: ["--disable-gpu", "--disable-quic"],
};

/** A drop from the desktop: the browser gets paths, of files or of folders. */
export async function drop(page, ...paths) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths.map((path) => resolve(path)), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 150, y: 300, data });
  }
  await session.detach();
}

/** Does something that starts a conversion, and gives the status once that has ended. */
export async function outcomeOf(page, action, timeout) {
  await page.evaluate(() => {
    const { body } = document;
    let hasStarted = false;
    window.hasEnded = false;
    new MutationObserver((changes, observer) => {
      const phases = [...changes.map(({ oldValue }) => oldValue), body.dataset.phase];
      hasStarted ||= phases.includes("working");
      window.hasEnded = hasStarted && body.dataset.phase !== "working";
      if (window.hasEnded) observer.disconnect();
    }).observe(body, { attributeFilter: ["data-phase"], attributeOldValue: true });
  });
  await action();
  await page.waitForFunction(() => window.hasEnded, null, { timeout });
  return page.locator("#status").innerText();
}

export const dropAndWait = (page, ...paths) => outcomeOf(page, () => drop(page, ...paths));

/** Clicks each Download, and gives the paths of the files by the names they were offered under. */
export async function download(page) {
  const files = {};
  for (const link of await page.locator("#status .download").all()) {
    const [file] = await Promise.all([page.waitForEvent("download"), link.click()]);
    files[file.suggestedFilename()] = await file.path();
  }
  return files;
}
