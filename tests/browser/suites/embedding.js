// The library in other people's pages, set up as docs/embedding.md says.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { zip } from "../../api/archivers.js";
import { chain } from "../../api/programs.js";
import { folderWith, legacyFiles, root, shapes } from "../../api/support.js";
import { loadCase } from "../../operators/recordings.js";
import { serve } from "../server.js";
import { onDesktop, server, visit, writtenByCommand } from "../support.js";

const pageWith = (script, head = "") =>
  `<!doctype html><link rel="icon" href="model.zip">${head}<script type="module" src="${script}"></script>`;

/** An archive with a dictionary, so that the library must load each of its lazy parts. */
const archive = zip({
  ...legacyFiles,
  "inference.yml": "PostProcess:\n  character_dict: [a, b]\n",
});

const converting = (from, options = "{}") => `
  import { convert } from "${from}";
  const converted = fetch("model.zip")
    .then(async (response) => convert(await response.blob(), ${options}))
    .then(async ({ onnx }) => [...new Uint8Array(await onnx.arrayBuffer())]);`;
const application = (from, options) =>
  `${converting(from, options)} globalThis.converted = converted;`;

/** A project that has the package's published files in its node_modules. */
function project(t, own) {
  const folder = folderWith(t, own);
  const { files } = JSON.parse(fs.readFileSync(join(root, "package.json")));
  for (const path of [
    "package.json",
    "wasm",
    ...files.filter((path) => path.startsWith("dist/")),
  ]) {
    fs.cpSync(join(root, path), join(folder, "node_modules/p2o-wasm", path), { recursive: true });
  }
  return folder;
}

async function visitFolder(t, folder) {
  const path = `/site-${Object.keys(server.mounts).length}/`;
  server.mounts[path] = folder;
  fs.writeFileSync(join(folder, "model.zip"), archive);
  return visit(t, { url: server.origin + path });
}

async function assertConverts(t, folder) {
  const page = await visitFolder(t, folder);
  const bytes = Buffer.from(await page.evaluate(() => globalThis.converted));
  assert.ok(bytes.equals(writtenByCommand(t, join(folder, "model.zip"))));
  assert.equal(page.workers().length, 1);
  return page;
}

describe("embedding", () => {
  test("a plain script, where calls are independent and a signal cancels", async (t) => {
    const importMap =
      '<script type="importmap">{"imports":{"p2o-wasm":"./node_modules/p2o-wasm/wasm/browser.js"}}</script>';
    const page = await assertConverts(
      t,
      project(t, {
        "index.html": pageWith("app.js", importMap),
        "app.js": application("p2o-wasm"),
      }),
    );
    const outcomes = await page.evaluate(async () => {
      const { convert } = await import("p2o-wasm");
      const model = await (await fetch("model.zip")).blob();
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
    });
    assert.deepEqual(outcomes, [11, "AbortError", "ConversionError", 13]);
  });

  test("inside a worker, where it starts no other", async (t) => {
    const files = {
      "index.html": pageWith("app.js"),
      "app.js": `const worker = new Worker("own.js", { type: "module" });
        globalThis.converted = new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));`,
      "own.js": `${converting("./node_modules/p2o-wasm/wasm/browser.js")} converted.then(postMessage);`,
    };
    await assertConverts(t, project(t, files));
  });

  test("from another origin, where it says how to serve the worker", async (t) => {
    const cdn = await serve({ "/": root }, { "access-control-allow-origin": "*" });
    t.after(cdn.close);
    const url = `${server.origin}/repository/examples/viewer/`;
    const page = await visit(t, { url, otherOrigin: cdn.origin });
    const outcome = await page.evaluate(async (address) => {
      const { listOperators } = await import(address);
      return listOperators().catch(({ code, message }) => `${code}: ${message}`);
    }, `${cdn.origin}/wasm/browser.js`);
    assert.match(outcome, /^wasm-unavailable: .*own origin/s);
  });

  test("through Vite", async (t) => {
    const folder = project(t, {
      "index.html": pageWith("./app.js"),
      "app.js": application("p2o-wasm"),
    });
    const { build } = await import("vite");
    await build({ root: folder, base: "./", logLevel: "error", worker: { format: "es" } });
    await assertConverts(t, join(folder, "dist"));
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
    const bytes = Buffer.from(await page.evaluate(() => globalThis.converted));
    assert.ok(bytes.equals(writtenByCommand(t, join(folder, "model.zip"))));
  });

  test("through webpack", async (t) => {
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
    await assertConverts(t, output.path);
  });

  test("through esbuild", async (t) => {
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
    await assertConverts(t, join(folder, "dist"));
  });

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
