import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Kept once they are used. The library's other parts all run in its worker. */
const ON_DEMAND = /^assets\/(graph|trial|pipeline|verify|npz|shapes|zh)-/;

/** Few first visits bring a zip or a gzip, so their readers wait until the page is in use. */
const LATER = /^assets\/(zip|inflate)-/;

/**
 * What a conversion needs: the files that the page names, those that they name, and so on.
 * @param {import("vite").Rolldown.OutputBundle} bundle
 */
function neededOffline(bundle) {
  const candidates = Object.values(bundle).filter(
    (file) => !ON_DEMAND.test(file.fileName) && !(file.type === "chunk" && file.isDynamicEntry),
  );
  const needed = new Set([bundle["index.html"]]);
  for (const file of needed) {
    const text = String(file.type === "chunk" ? file.code : file.source);
    for (const other of candidates) if (text.includes(basename(other.fileName))) needed.add(other);
  }
  return [...needed].map(({ fileName }) => fileName).filter((name) => name.startsWith("assets/"));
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
      const needed = neededOffline(bundle);
      const files = ["./", ...needed.filter((name) => !LATER.test(name))];
      const build = { version, files, later: needed.filter((name) => LATER.test(name)) };
      const code = readFileSync(here("service-worker.js"), "utf8");
      const source = `const BUILD = ${JSON.stringify(build)};\n${code}`;
      this.emitFile({ type: "asset", fileName: "service-worker.js", source });
    },
  };
}

/**
 * `import address from "./view.jsx?address"` gives the address of that module, as a chunk of its own.
 * @returns {import("vite").Plugin}
 */
function chunkAddresses() {
  return {
    name: "chunk-addresses",
    enforce: "pre",
    load(id) {
      if (!id.endsWith("?address")) return;
      const file = id.slice(0, -"?address".length);
      const chunk = this.emitFile({ type: "chunk", id: file, preserveSignature: "strict" });
      return `export default import.meta.ROLLUP_FILE_URL_${chunk};`;
    },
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
  plugins: [chunkAddresses(), notices(), serviceWorker()],
  oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
  worker: { format: "es" },
  build: {
    outDir: here("../dist/web"),
    emptyOutDir: true,
    // The Content-Security-Policy allows no data: address.
    assetsInlineLimit: 0,
    // What the views on demand share with the page compresses better in one chunk.
    rolldownOptions: {
      output: { codeSplitting: { groups: [{ name: "page", test: /views.page\.jsx$/ }] } },
    },
    modulePreload: { polyfill: false },
  },
});
