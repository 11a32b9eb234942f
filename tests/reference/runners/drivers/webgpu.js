// The runner for onnxruntime-web's WebGPU back end, on Chromium's software adapter.
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { chromiumPath, ensureTools } from "../../../../scripts/lib/tools.js";
import { serve } from "../../../browser/server.js";

const ON_CPU = /placed on \[CPUExecutionProvider\]\. Number of nodes: (\d+)/;

/** Runs in the page. */
async function run({ address, feeds, outputs }) {
  const { env, InferenceSession, Tensor } = await import("/runtime/ort.webgpu.min.mjs");
  if (!(await navigator.gpu.requestAdapter())) throw new Error("there is no WebGPU adapter");
  const arrays = {
    bool: Uint8Array,
    float32: Float32Array,
    int32: Int32Array,
    int64: BigInt64Array,
    uint8: Uint8Array,
  };
  const unpack = ({ dtype, shape, data }) =>
    new Tensor(dtype, new arrays[dtype](Uint8Array.fromBase64(data).buffer), shape);
  const pack = ({ type, dims, data }) => ({
    dtype: type,
    shape: dims,
    data: new Uint8Array(data.buffer, data.byteOffset, data.byteLength).toBase64(),
  });

  env.wasm.numThreads = 1;
  // Only the most talkative level tells where the nodes are placed.
  const options = { executionProviders: ["webgpu"], logSeverityLevel: 0 };
  const session = await InferenceSession.create(address, options);
  try {
    const results = [];
    for (const feed of feeds) {
      const inputs = session.inputNames.map((name) => [name, unpack(feed[name])]);
      const values = await session.run(Object.fromEntries(inputs), { logSeverityLevel: 3 });
      results.push(Object.keys(outputs).map((name) => pack(values[name])));
    }
    return { version: env.versions.web, results };
  } finally {
    await session.release();
  }
}

ensureTools("chromium");
const server = await serve({
  "/runtime/": dirname(fileURLToPath(import.meta.resolve("onnxruntime-web/webgpu"))),
});
server.routes["/index.html"] = (_, response) => response.end("<!doctype html>");
const browser = await chromium.launch({
  executablePath: chromiumPath(),
  args: ["--disable-quic", "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"],
});
const page = await browser.newPage();
await page.goto(server.origin);

let cpuNodes = 0;
page.on("console", (line) => {
  cpuNodes += Number(ON_CPU.exec(line.text())?.[1] ?? 0);
});
for await (const line of createInterface({ input: process.stdin })) {
  const { model, ...request } = JSON.parse(line);
  server.mounts["/model/"] = dirname(model);
  cpuNodes = 0;
  const address = `/model${model.slice(dirname(model).length)}`;
  const answer = await page
    .evaluate(run, { address, ...request })
    .catch((error) => ({ error: String(error) }));
  console.log(`\nanswer: ${JSON.stringify({ ...answer, remark: `${cpuNodes}` })}`);
}
await browser.close();
server.close();
