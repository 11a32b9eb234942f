/**
 * Runs the recorded operator cases in a target's runtime, which is how its profile is learnt:
 * `node tests/targets/survey.js TARGET [FAMILY,...] [PATTERN]`. With ALL=1 it lists those that match
 * too. With KEEP=FILE it keeps the outcomes there, and runs only the files that have changed.
 */
import { createHash } from "node:crypto";
import fs from "node:fs";
import { families } from "../operators/recordings.js";
import { outcomeOf, plainCases, verdictOf } from "./outcome.js";
import { Runner } from "./runner.js";

const [target, chosen, pattern] = process.argv.slice(2);
const { ALL, KEEP } = process.env;
const runner = new Runner(target);
const keptLines =
  KEEP && fs.existsSync(KEEP) ? fs.readFileSync(KEEP, "utf8").trim().split("\n") : [];
const kept = new Map(keptLines.map((line) => JSON.parse(line)));

async function run(bytes, report, recorded) {
  const key = createHash("sha1").update(`${target} ${recorded.name}`).update(bytes).digest("hex");
  if (kept.has(key)) return kept.get(key);
  const outcome = await verdictOf(runner.run(bytes, report, recorded.runs[0].inputs), recorded);
  if (KEEP) fs.appendFileSync(KEEP, `${JSON.stringify([key, outcome])}\n`);
  return outcome;
}

const counts = { match: 0, refused: 0, stated: 0, fail: 0, differ: 0 };
for (const family of chosen ? chosen.split(",") : families()) {
  for (const recorded of plainCases(family, pattern)) {
    const outcome = await outcomeOf(recorded, target === "dawn" ? "webgpu" : target, run);
    const { verdict, operators, fault } = outcome ?? {};
    if (!verdict) continue;
    counts[verdict]++;
    if (ALL || /fail|differ/.test(verdict))
      console.log([verdict, family, recorded.name, operators?.join(), fault].join("\t"));
  }
}
runner.close();
console.log(target, counts);
process.exitCode = Math.min(counts.fail + counts.differ, 1);
