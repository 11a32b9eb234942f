import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { text } from "./messages/en.js";

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/**
 * What a conversion needs. The graph, the test run and the example are kept once they are used.
 * @param {import("vite").Rolldown.OutputBundle[string]} file
 */
function isNeededOffline(file) {
  if (file.type === "chunk") return !file.isDynamicEntry;
  return /^assets\/(?!layout-worker|run-worker|ort-|shapes)/.test(file.fileName);
}

/**
 * Writes the service worker with the list of the files that this build needs offline.
 * @returns {import("vite").Plugin}
 */
function serviceWorker() {
  return {
    name: "service-worker",
    enforce: "post",
    generateBundle(_, bundle) {
      const page = bundle["index.html"];
      const hash = createHash("sha256").update(Object.keys(bundle).sort().join());
      const version = hash.update(page.type === "asset" ? page.source : "").digest("hex");
      const needed = Object.values(bundle).filter(isNeededOffline);
      const build = { version, files: ["./", ...needed.map(({ fileName }) => fileName)] };
      const code = readFileSync(here("service-worker.js"), "utf8");
      const source = `const BUILD = ${JSON.stringify(build)};\n${code}`;
      this.emitFile({ type: "asset", fileName: "service-worker.js", source });
    },
  };
}

/**
 * Puts the English text in the page, for search engines and for the moment before scripts run.
 * @returns {import("vite").Plugin}
 */
function englishText() {
  const withText = (/** @type {string} */ _, /** @type {keyof typeof text} */ key) =>
    `data-text="${key}">${text[key]}`;
  return {
    name: "english-text",
    transformIndexHtml: (page) => page.replace(/data-text="([\w.]+)">[^<]*/g, withText),
  };
}

/**
 * The page hands out compiled code of others, whose licences ask for their notices.
 * @returns {import("vite").Plugin}
 */
function notices() {
  return {
    name: "notices",
    generateBundle() {
      // Static hosts name no encoding, so the byte order mark must.
      this.emitFile({
        type: "asset",
        fileName: "NOTICE.txt",
        source: `\uFEFF${readFileSync(here("../NOTICE"))}`,
      });
    },
  };
}

export default defineConfig({
  root: here("."),
  base: "./",
  plugins: [englishText(), notices(), serviceWorker()],
  worker: { format: "es" },
  build: {
    outDir: here("../dist/web"),
    emptyOutDir: true,
    // The Content-Security-Policy allows no data: address.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
});
