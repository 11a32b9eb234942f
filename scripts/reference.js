// `npm run test:reference -- <folder of models>` compares conversions with Paddle itself.
import { join } from "node:path";
import { ensurePackages } from "./lib/packages.js";
import { root, run, userFolder } from "./lib/process.js";
import { buildWasm } from "./lib/targets.js";
import { ensureTools, wasmTools } from "./lib/tools.js";

ensureTools(...wasmTools, "python", "libgomp");
ensurePackages();
await buildWasm();
run(["python3", join(root, "tests", "reference", "run.py"), ...process.argv.slice(2)], {
  cwd: userFolder,
});
