// Converts and downloads a generated 3 GB model in Chromium, through the built page.
// Usage: npm run build && node tests/bench/large-in-browser.js
// It needs 10 GB in the temporary folder, which it gives back.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { chromium } from "playwright-core";
import { Program } from "../api/programs.js";
import { root } from "../api/support.js";
import { download, drop, launchOptions, outcomeOf } from "../browser/driver.js";
import { serve } from "../browser/server.js";
import { assertExit, p2o } from "../cli/command.js";

const LAYERS = 180;
const WIDTH = 2048;
const MAX_HEAP = 64 << 20;

function writeModel(folder) {
  const p = new Program();
  const block = Float32Array.from({ length: WIDTH * WIDTH }, () => Math.random() - 0.5);
  const untransposed = ["transpose_x", "transpose_y"].map((N) => ({
    N,
    AT: { "#": "0.a_bool", D: false },
  }));
  let value = p.input("x", [-1, WIDTH]);
  for (let layer = 0; layer < LAYERS; layer++) {
    const weight = p.weight(`w${String(layer).padStart(3, "0")}`, [WIDTH, WIDTH], [layer + 1]);
    value = p.op(
      "1.tanh",
      [p.op("1.matmul", [value, weight], [-1, WIDTH], untransposed)],
      [-1, WIDTH],
    );
  }
  const paths = [p.output("y", value).save(folder), join(folder, "model.pdiparams")];

  // The file is sparse so far. Each weight gets real data after its first, distinct, element.
  const file = fs.openSync(paths[1], "r+");
  const recordSize = fs.fstatSync(file).size / LAYERS;
  const data = block.subarray(1);
  for (let layer = 1; layer <= LAYERS; layer++) {
    fs.writeSync(file, data, 0, data.byteLength, layer * recordSize - data.byteLength);
  }
  fs.closeSync(file);
  return paths;
}

/** Runs before the worker's own code, and keeps hold of every WebAssembly memory. */
function watchMemories() {
  const { instantiate } = WebAssembly;
  self.memories = [];
  WebAssembly.instantiate = async (...parts) => {
    const instance = await instantiate(...parts);
    self.memories.push(instance.exports.memory);
    return instance;
  };
}

function copyPage(folder) {
  fs.cpSync(join(root, "dist/web"), folder, { recursive: true });
  const name = fs.readdirSync(join(folder, "assets")).find((name) => name.startsWith("worker-"));
  const worker = join(folder, "assets", name);
  fs.writeFileSync(worker, `(${watchMemories})();\n${fs.readFileSync(worker, "utf8")}`);
  return folder;
}

async function timed(label, work) {
  const start = performance.now();
  const result = await work();
  console.log(`${label}: ${((performance.now() - start) / 1000).toFixed(1)} s`);
  return result;
}

async function digestOf(path) {
  const hash = createHash("sha256");
  await pipeline(fs.createReadStream(path, { highWaterMark: 4 << 20 }), hash);
  return hash.digest("hex");
}

async function measure(page, folder) {
  const paths = writeModel(folder);
  console.log(`Weights: ${(fs.statSync(paths[1]).size / 1e9).toFixed(2)} GB in ${LAYERS} tensors`);
  const status = await timed("Conversion", () => outcomeOf(page, () => drop(page, ...paths), 0));
  assert.match(status, /Your ONNX model is ready/);

  const heapOf = (worker) =>
    worker.evaluate(() => self.memories.map(({ buffer }) => buffer.byteLength));
  const converters = page.workers().filter((worker) => worker.url().includes("/worker-"));
  const heap = Math.max(...(await Promise.all(converters.map(heapOf))).flat());
  console.log(`Largest wasm heap: ${(heap / 2 ** 20).toFixed(1)} MiB`);
  assert.ok(heap > 0 && heap < MAX_HEAP);

  const files = await timed("Download", () => download(page));
  assertExit(p2o(folder, ...paths), 0);
  for (const [name, path] of Object.entries(files)) {
    assert.equal(await digestOf(path), await digestOf(join(folder, name)));
    console.log(`${name}: ${fs.statSync(path).size} bytes, the same as the command's`);
  }
}

const folder = fs.mkdtempSync(join(tmpdir(), "p2o-large-"));
let server;
let browser;
try {
  server = await serve({ "/": copyPage(join(folder, "page")) });
  // A profile on disk, as a visitor has: a private window must keep every Blob in memory.
  const settings = { ...launchOptions, locale: "en-US", downloadsPath: join(folder, "downloads") };
  browser = await chromium.launchPersistentContext(join(folder, "profile"), settings);
  const page = await browser.newPage();
  await page.goto(server.origin);
  await measure(page, folder);
} finally {
  await browser?.close();
  server?.close();
  fs.rmSync(folder, { recursive: true, force: true });
}
