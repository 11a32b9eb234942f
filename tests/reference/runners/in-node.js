// A runner for onnxruntime-web in Node. __init__.py describes the exchange.
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";

const arrays = {
  bool: Uint8Array,
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  int8: Int8Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
};

function pack({ type, dims, data }) {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  return { dtype: type, shape: dims, data: bytes.toString("base64") };
}

async function run({ InferenceSession, Tensor }, provider, { model, feeds, outputs }) {
  const unpack = ({ dtype, shape, data }) =>
    new Tensor(dtype, new arrays[dtype](new Uint8Array(Buffer.from(data, "base64")).buffer), shape);
  const options = { executionProviders: [provider] };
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

export async function serve(ort, provider) {
  ort.env.wasm.numThreads = 1;
  for await (const line of createInterface({ input: process.stdin })) {
    const answer = await run(ort, provider, JSON.parse(line)).catch((error) => ({
      error: String(error),
    }));
    console.log(`\nanswer: ${JSON.stringify({ version: ort.env.versions.web, ...answer })}`);
  }
}
