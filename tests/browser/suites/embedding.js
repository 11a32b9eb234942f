// The library in other people's pages, set up as docs/embedding.md says.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { netronFolder } from "../../../scripts/lib/cached.js";
import { paddedTarGz, tar, zip } from "../../api/archivers.js";
import { chain } from "../../api/programs.js";
import { folderWith, legacyFiles, root, shapes } from "../../api/support.js";
import { loadCase } from "../../operators/recordings.js";
import { launch, OTHER_ENGINES } from "../engines.js";
import { serve } from "../server.js";
import { onDesktop, PAGE_PATH, server, visit, writtenByCommand } from "../support.js";

const pageWith = (script, head = "") =>
  `<!doctype html><link rel="icon" href="model.zip">${head}<script type="module" src="${script}"></script>`;

/** An archive with a dictionary, so that the library must load each of its lazy parts. */
const model = { ...legacyFiles, "inference.yml": "PostProcess:\n  character_dict: [a, b]\n" };
const archive = zip(model);

const converting = (from, options = "{}") => `
  import * as library from "${from}";
  const converted = fetch("model.zip")
    .then(async (response) => library.convert(await response.blob(), ${options}))
    .then(async ({ onnx }) => [...new Uint8Array(await onnx.arrayBuffer())]);`;
const application = (from, options) =>
  `${converting(from, options)} Object.assign(globalThis, { library, converted });`;

/** A project that has the package's published files in its node_modules. */
function project(t, own) {
  const folder = folderWith(t, own);
  const { files } = JSON.parse(fs.readFileSync(join(root, "package.json")));
  for (const path of [
    "package.json",
    "wasm",
    ...files.filter((path) => path.startsWith("dist/") && !path.endsWith(".cache")),
  ]) {
    fs.cpSync(join(root, path), join(folder, "node_modules/p2o-wasm", path), { recursive: true });
  }
  return folder;
}

function publish(folder) {
  const path = `/site-${Object.keys(server.mounts).length}/`;
  server.mounts[path] = folder;
  fs.writeFileSync(join(folder, "model.zip"), archive);
  return server.origin + path;
}

const IMPORT_MAP =
  '<script type="importmap">{"imports":{"p2o-wasm":"./node_modules/p2o-wasm/wasm/browser.js"}}</script>';

/** Each builds a site that converts model.zip, and gives its folder. */
const SITES = {
  "a plain script": (t) =>
    project(t, { "index.html": pageWith("app.js", IMPORT_MAP), "app.js": application("p2o-wasm") }),

  "a worker, where it starts no other": (t) =>
    project(t, {
      "index.html": pageWith("app.js"),
      "app.js": `const worker = new Worker("own.js", { type: "module" });
        globalThis.converted = new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));`,
      "own.js": `${converting("./node_modules/p2o-wasm/wasm/browser.js")} converted.then(postMessage);`,
    }),

  "another origin": (t, cdn) => {
    const policy = `script-src 'self' ${cdn} 'wasm-unsafe-eval'; worker-src blob: ${cdn}; connect-src 'self' ${cdn}`;
    return folderWith(t, {
      "index.html": pageWith(
        "app.js",
        `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
      ),
      "app.js": application(`${cdn}/node_modules/p2o-wasm/wasm/browser.js`),
    });
  },

  async Vite(t) {
    const folder = project(t, {
      "index.html": pageWith("./app.js"),
      "app.js": application("p2o-wasm"),
    });
    const { build } = await import("vite");
    await build({ root: folder, base: "./", logLevel: "error", worker: { format: "es" } });
    return join(folder, "dist");
  },

  async webpack(t) {
    const folder = project(t, {
      "dist/index.html": pageWith("main.js"),
      "app.js": application("p2o-wasm"),
    });
    const { default: webpack } = await import("webpack");
    const output = { path: join(folder, "dist") };
    const stats = await promisify(webpack)({
      mode: "production",
      context: folder,
      entry: "./app.js",
      output,
    });
    assert.ok(!stats.hasErrors(), stats.toString());
    return output.path;
  },

  async esbuild(t) {
    const app = `import wasm from "p2o-wasm/p2o.wasm"; ${application("p2o-wasm", "{ wasm: new URL(wasm, import.meta.url) }")}`;
    const folder = project(t, { "dist/index.html": pageWith("app.js"), "app.js": app });
    const { build } = await import("esbuild");
    await build({
      absWorkingDir: folder,
      entryPoints: { app: "app.js", worker: "node_modules/p2o-wasm/wasm/worker.js" },
      bundle: true,
      splitting: true,
      format: "esm",
      loader: { ".wasm": "file" },
      outdir: "dist",
    });
    return join(folder, "dist");
  },
};

describe("embedding", { timeout: 600_000 }, () => {
  const others = {};
  before(() => {
    for (const engine of OTHER_ENGINES) others[engine] = launch(engine, server);
  });
  after(() => Promise.all(Object.values(others).map(({ close }) => close())));

  /** `task(window, value)` gives `expected` in every browser. */
  async function assertEverywhere(t, { url, otherOrigin, value, workers }, task, expected) {
    const page = await visit(t, { url, otherOrigin });
    const inChromium = await page.evaluate(`(${task})(window, ${JSON.stringify(value)})`);
    assert.deepEqual(inChromium, expected, "in Chromium");
    if (workers) assert.equal(page.workers().length, workers);
    for (const [engine, { run }] of Object.entries(others)) {
      await t.test(`in ${engine}`, async () =>
        assert.deepEqual(await run(url, task, value), expected),
      );
    }
  }
  const commandBytes = (t) => [...writtenByCommand(t, ...onDesktop(t, { "model.zip": archive }))];

  for (const [name, build] of Object.entries(SITES)) {
    test(`through ${name}, it writes the command's bytes`, async (t) => {
      const cdn = await serve({ "/": project(t, {}) }, { "access-control-allow-origin": "*" });
      t.after(cdn.close);
      const site = {
        url: publish(await build(t, cdn.origin)),
        otherOrigin: cdn.origin,
        workers: 1,
      };
      await assertEverywhere(t, site, (window) => window.converted, commandBytes(t));
    });
  }

  test("calls are independent, and a signal cancels", async (t) => {
    const url = publish(SITES["a plain script"](t));
    const task = async (window) => {
      const { convert } = window.library;
      const model = await (await window.fetch("model.zip")).blob();
      const stopper = new AbortController();
      const calls = [
        convert(model, { opset: 11 }),
        convert(model, { signal: stopper.signal, onProgress: () => stopper.abort() }),
        convert(new Blob(["<html>"])),
        convert(model, { opset: 13 }),
      ];
      return (await Promise.allSettled(calls)).map(
        ({ value, reason }) => value?.report.opset ?? reason.name,
      );
    };
    await assertEverywhere(t, { url }, task, [11, "AbortError", "ConversionError", 13]);
  });

  test("convertAll reads each form of gzip, and goes on after a damaged one", async (t) => {
    const whole = tar(model);
    const members = [whole.subarray(0, 700), whole.subarray(700)].map((part) => gzipSync(part));
    // Stored, with 23 bytes around it, so that this member ends where a chunk does.
    const aligned = [
      gzipSync(whole.subarray(0, 32768 - 23), { level: 0 }),
      gzipSync(whole.subarray(32768 - 23)),
    ];
    const archives = {
      "aligned.tgz": Buffer.concat(aligned),
      "members.tgz": Buffer.concat(members),
      "padded.tgz": Buffer.concat([paddedTarGz(model), Buffer.alloc(70_001)]),
      "wrong-sum.tgz": gzipSync(whole).map((byte, at, all) =>
        at === all.length - 6 ? ~byte : byte,
      ),
    };
    const folder = SITES["a plain script"](t);
    for (const [name, bytes] of Object.entries(archives))
      fs.writeFileSync(join(folder, name), bytes);
    const task = async (window, names) => {
      const named = async (path) => ({ path, data: await (await window.fetch(path)).blob() });
      const outcomes = await window.library.convertAll(await Promise.all(names.map(named)));
      return outcomes.map(({ conversion, error }) =>
        error ? `${error.name} ${error.code}` : `${conversion.name} ${conversion.onnx.size}`,
      );
    };
    const { length } = commandBytes(t);
    const good = ["aligned", "members", "padded"].map((stem) => `${stem}.onnx ${length}`);
    const site = { url: publish(folder), value: Object.keys(archives) };
    await assertEverywhere(t, site, task, [...good, "ConversionError bad-archive"]);
  });

  test("the page's example ends in its class, and in a graph", async (t) => {
    const task = async ({ document }) => {
      const until = async (selector) => {
        while (!document.querySelector(selector)) await new Promise((go) => setTimeout(go, 50));
        return document.querySelector(selector);
      };
      (await until("#example")).click();
      await until(".box");
      return (await until(".classes span, #picture [data-tone]")).textContent;
    };
    await assertEverywhere(t, { url: server.origin + PAGE_PATH }, task, "triangle");
  });

  test("the converter's own page saves the command's bytes", async (t) => {
    const task = async (window, bytes) => {
      const { document } = window;
      const until = async (find) => {
        while (!find()) await new Promise((resume) => setTimeout(resume, 50));
        return find();
      };
      const picker = await until(() => document.querySelector("input[type=file][multiple]"));
      const transfer = new window.DataTransfer();
      transfer.items.add(new window.File([Uint8Array.from(bytes)], "model.zip"));
      picker.files = transfer.files;
      picker.dispatchEvent(new window.Event("change", { bubbles: true }));
      await until(() => /done|failed/.test(document.body.dataset.phase));
      const saved = new Promise((resolve) => {
        window.HTMLAnchorElement.prototype.click = () => {};
        window.URL.createObjectURL = (blob) => resolve(blob) ?? "#";
      });
      document.querySelector("#status .download").click();
      return [...new Uint8Array(await (await saved).arrayBuffer())];
    };
    await assertEverywhere(
      t,
      { url: server.origin + PAGE_PATH, value: [...archive] },
      task,
      commandBytes(t),
    );
  });

  test("through Vite's development server", async (t) => {
    const folder = project(t, {
      "index.html": pageWith("./app.js"),
      "app.js": application("p2o-wasm"),
      "model.zip": archive,
    });
    const { createServer } = await import("vite");
    const vite = await createServer({
      root: folder,
      logLevel: "error",
      optimizeDeps: { exclude: ["p2o-wasm"] },
      server: { host: "127.0.0.1", port: 0, ws: false },
    });
    t.after(() => vite.close());
    await vite.listen();
    const page = await visit(t, { url: vite.resolvedUrls.local[0] });
    assert.deepEqual(await page.evaluate(() => globalThis.converted), commandBytes(t));
  });

  for (const format of ["pir", "legacy"]) {
    test(`Netron exports a ${format} model as the command does, and shows each node's origin`, async (t) => {
      const host = await serve({ "/examples/netron/package/": netronFolder(), "/": root });
      t.after(host.close);
      const page = await visit(t, { url: `${host.origin}/examples/netron/` });
      await page.locator("#open-file-button").waitFor();
      const files = fs.readdirSync(shapes[format]).map((name) => join(shapes[format], name));
      await page.setInputFiles("#open-file-dialog", files);
      await page.locator(".node", { hasText: "conv2d" }).first().waitFor();

      const [saved] = await Promise.all([
        page.waitForEvent("download"),
        page.click("text=Export to ONNX"),
      ]);
      assert.equal(saved.suggestedFilename(), "shapes.onnx");
      assert.ok(fs.readFileSync(await saved.path()).equals(writtenByCommand(t, shapes[format])));

      await page.click("text=Show as ONNX");
      await page
        .locator(".node-item-type")
        .getByText(/^Conv$/)
        .first()
        .waitFor();
      await page.locator("body.default").waitFor();
      await page
        .locator(".node-item-type")
        .getByText(/^Conv$/)
        .first()
        .click({ force: true });
      assert.match(await page.locator("#sidebar").innerText(), /Paddle: \S*conv2d, operator \d+/);
    });
  }

  test("the viewer example shows weightless, nested and unconvertible programs", async (t) => {
    const page = await visit(t, { url: `${server.origin}/repository/examples/viewer/` });
    const [loop, unknown] = onDesktop(t, {
      "loop.json": loadCase("sample", "while", "pir").model,
      "unknown.json": chain("3.mine").model,
    });
    await page.setInputFiles("input", join(shapes.legacy, "shapes.pdmodel"));
    await page.getByText("can be converted").waitFor();
    assert.match(
      await page.locator("li").first().innerText(),
      /^conv2d\(.*image.*\[\?,\d+,\d+,\d+\]/,
    );
    await page.setInputFiles("input", loop);
    await page.locator("li ol li").first().waitFor();
    await page.setInputFiles("input", unknown);
    await page.getByText("cannot be converted").waitFor();
    assert.match(await page.locator("mark").innerText(), /mine/);
  });

  test("the running example recognises each shape", async (t) => {
    const page = await visit(t, { url: `${server.origin}/repository/examples/run/` });
    for (const shape of ["square", "triangle", "cross", "circle"]) {
      await page.selectOption("select", shape, { timeout: 120_000 });
      await page.getByText(`The model sees a ${shape}`).waitFor();
    }
  });
});
