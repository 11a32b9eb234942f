// Builds the fuzzers, seeds them with the recorded operator cases, and runs them in turn.
import fs from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { attempt, root, say, stop } from "../../scripts/lib/process.js";
import { buildFuzzers } from "../../scripts/lib/targets.js";
import { loadCases } from "../operators/recordings.js";

const longestSeed = 0xffff;

/** For each fuzzer, the input that a recorded case gives it, if any. */
const seedFor = {
  legacy: ({ dialect, model }) => dialect === "legacy" && model,
  pir: ({ dialect, model }) => dialect === "pir" && model,
  weights: ({ model, source }) =>
    source.weights &&
    model.length < 3000 && // it is read again for every input
    Buffer.concat([Uint8Array.of(model.length, model.length >> 8), model, source.weights]),
  pipeline: ({ model }) => model,
};

const usage = `Usage: npm run fuzz -- [target...] [--seconds N] [--family NAME,NAME] [--keep-going]

The targets, all by default: ${Object.keys(seedFor).join(", ")}
Each runs for 60 seconds unless told otherwise, and stops at its first finding without --keep-going.
Findings land in build/fuzz/findings. Once one is fixed, move it to tests/fuzz/findings.`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: "string", default: "60" },
    family: { type: "string", default: "" },
    "keep-going": { type: "boolean" },
  },
});
if (!positionals.every((target) => target in seedFor)) stop(usage, 2);

const folder = (...names) => {
  const path = join(root, "build", "fuzz", ...names);
  fs.mkdirSync(path, { recursive: true });
  return path;
};

function writeSeeds(target) {
  fs.rmSync(folder("seeds", target), { recursive: true });
  const seeds = folder("seeds", target);
  let count = 0;
  for (const recorded of loadCases({ family: options.family })) {
    const seed = seedFor[target](recorded);
    if (seed && seed.length <= longestSeed) fs.writeFileSync(join(seeds, `${count++}`), seed);
  }
  say(`\n== ${target}: ${count} seeds`);
  return seeds;
}

function fuzz(target) {
  const persistence = ["-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1"];
  const command = [
    join(folder(), `${target}_fuzzer`),
    `-max_total_time=${options.seconds}`,
    `-max_len=${longestSeed}`,
    `-artifact_prefix=${join(folder("findings"), target)}-`,
    ...["-timeout=25", "-rss_limit_mb=4096", "-verbosity=0", "-print_final_stats=1"],
    ...(options["keep-going"] ? persistence : []),
    folder("corpus", target),
    writeSeeds(target),
  ];
  return attempt(command).status === 0;
}

await buildFuzzers();
const targets = positionals.length > 0 ? positionals : Object.keys(seedFor);
const failed = targets.filter((target) => !fuzz(target));
const findings = fs.readdirSync(folder("findings"));
if (failed.length + findings.length > 0)
  stop(`\n${findings.length} findings in build/fuzz/findings`);
say(`\nNo findings: ${targets.join(", ")}`);
