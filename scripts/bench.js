// `npm run bench` measures the release module.
import { join } from "node:path";
import { ensurePackages } from "./lib/packages.js";
import { root, run, userFolder } from "./lib/process.js";
import { buildWasm } from "./lib/targets.js";

ensurePackages();
await buildWasm();
run([process.execPath, join(root, "tests", "bench", "run.js"), ...process.argv.slice(2)], {
  cwd: userFolder,
});
