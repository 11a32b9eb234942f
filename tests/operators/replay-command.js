/** The replay with a line per failure, for tests/reference/check.py, which checks the saved files. */
import { parseArgs } from "node:util";
import { loadCases } from "./recordings.js";
import { replay } from "./replay.js";
import { savingTo } from "./saved-files.js";

const text = { type: "string" };
const { values: options } = parseArgs({
  options: { family: text, pattern: text, target: text, save: text, "no-run": { type: "boolean" } },
});

let passed = 0;
let failed = 0;
for (const recorded of loadCases(options)) {
  const { family, name, target } = recorded;
  const onModels = savingTo(options.save, recorded);
  try {
    await replay(recorded, { onModels, run: !options["no-run"] });
    passed++;
  } catch (error) {
    failed++;
    console.log(`${family} ${name} [${target}] ${error.message.slice(0, 600)}`);
  }
}
console.log(`Replay: ${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
