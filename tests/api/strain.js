/** Scenarios for faults.test.js that need a process with flags of its own. */
import fs from "node:fs";
import { setImmediate } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { convert } from "p2o-wasm";
import { chain } from "./programs.js";
import { program, shapes, weights } from "./support.js";

const outcomeOf = (source) =>
  convert(source).then(
    () => "converted",
    ({ code }) => code,
  );

async function usage() {
  for (let round = 0; round < 3; round++) {
    await setImmediate();
    globalThis.gc();
  }
  // `external` includes WebAssembly memory, and a new file gets the lowest free descriptor.
  const { heapUsed, external } = process.memoryUsage();
  const descriptor = fs.openSync(process.execPath);
  fs.closeSync(descriptor);
  return { bytes: heapUsed + external, descriptor };
}

const scenarios = {
  async exhaust() {
    const { model } = chain(Array(100_000).fill("1.tanh"));
    return [await outcomeOf(model), await outcomeOf(shapes.pir)];
  },

  async repeat() {
    const sources = [
      shapes.pir,
      shapes.separate,
      { model: program, weights: weights.subarray(0, -1) },
      chain("3.mystery").model,
      gzipSync(program).subarray(0, 500),
    ];
    const outcomes = {};
    let early;
    for (let round = 0; round < 1000; round++) {
      if (round === 200) early = await usage();
      const outcome = await outcomeOf(sources[round % sources.length]);
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    }
    return { early, late: await usage(), outcomes };
  },
};

console.log(JSON.stringify(await scenarios[process.argv[2]]()));
