// The runner for onnxruntime-web's WebAssembly back end. ../__init__.py describes the exchange.
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { env, InferenceSession, Tensor } from "onnxruntime-web";

const arrays = {
  bool: Uint8Array,
  float32: Float32Array,
  float64: Float64Array,
  int8: Int8Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
};

function unpack({ dtype, shape, data }) {
  const bytes = new Uint8Array(Buffer.from(data, "base64"));
  return new Tensor(dtype, new arrays[dtype](bytes.buffer), shape);
}

function pack({ type, dims, data }) {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  return { dtype: type, shape: dims, data: bytes.toString("base64") };
}

async function run({ model, feeds, outputs }) {
  const options = { executionProviders: ["wasm"] };
  const session = await InferenceSession.create(await readFile(model), options);
  try {
    const results = [];
    for (const feed of feeds) {
      const inputs = session.inputNames.map((name) => [name, unpack(feed[name])]);
      const values = await session.run(Object.fromEntries(inputs));
      results.push(Object.keys(outputs).map((name) => pack(values[name])));
    }
    return { results };
  } finally {
    await session.release();
  }
}

env.wasm.numThreads = 1;
for await (const line of createInterface({ input: process.stdin })) {
  const answer = await run(JSON.parse(line)).catch((error) => ({ error: String(error) }));
  console.log(`\nanswer: ${JSON.stringify({ version: env.versions.web, ...answer })}`);
}
