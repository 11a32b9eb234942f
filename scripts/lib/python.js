// The Python scripts under tests/ that try the release module on real models.
import { join } from "node:path";
import { ensurePackages } from "./packages.js";
import { root, run, userFolder } from "./process.js";
import { buildWasm } from "./targets.js";
import { ensureTools, wasmTools } from "./tools.js";

/** Builds the module, and gives our arguments to the folder's run.py. @param {string} folder */
export async function buildAndRun(folder) {
  ensureTools(...wasmTools, "python", "libgomp");
  ensurePackages();
  await buildWasm();
  run(["python3", join(root, "tests", folder, "run.py"), ...process.argv.slice(2)], {
    cwd: userFolder,
  });
}
