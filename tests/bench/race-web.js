// What race.py does, in onnxruntime-web's WebAssembly back end: a request and its answer per line.
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { ARRAY_TYPES } from "../../wasm/verify/tensor.js";

async function timed(work) {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return [result, (user + system) / 1e6];
}

function tensorOf({ dtype, shape, data }) {
  const { buffer } = new Uint8Array(Buffer.from(data, "base64"));
  return new Tensor(dtype, new ARRAY_TYPES[dtype](buffer), shape);
}

async function race({ paths, feed, limits }) {
  const entrants = [];
  const failures = {};
  for (const [name, path] of Object.entries(paths)) {
    try {
      const bytes = await readFile(path);
      const [session, load] = await timed(() => InferenceSession.create(bytes));
      const inputs = Object.fromEntries(session.inputNames.map((n) => [n, tensorOf(feed[n])]));
      await session.run(inputs);
      entrants.push({ name, session, inputs, load, times: [], spent: 0 });
    } catch (error) {
      failures[name] = String(error).slice(0, 200);
    }
  }
  for (let count = 0; count < limits.most; count++) {
    if (count >= limits.fewest && entrants.every(({ spent }) => spent > limits.seconds)) break;
    for (const entrant of entrants) {
      const [, seconds] = await timed(() => entrant.session.run(entrant.inputs));
      entrant.times.push(seconds);
      entrant.spent += seconds;
    }
  }
  const usage = {};
  for (const { name, session, load, times } of entrants) {
    usage[name] = { load, run: times.sort((a, b) => a - b)[times.length >> 1] };
    await session.release();
  }
  return { usage, failures };
}

env.wasm.numThreads = 1;
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await race(JSON.parse(line))));
}
