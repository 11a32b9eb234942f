// `npm start` converts the bundled example; `npm start -- <arguments>` runs the command on yours.
import { join, relative } from "node:path";
import { ensurePackages } from "./lib/packages.js";
import { root, run, say, userFolder } from "./lib/process.js";
import { buildWasm } from "./lib/targets.js";

ensurePackages({ dev: false });
await buildWasm();

const command = [process.execPath, join(root, "wasm", "cli.js")];
const words = process.argv.slice(2);
if (words.length > 0) {
  run([...command, ...words], { cwd: userFolder });
} else {
  const [example, output] = ["examples/model", "build/example.onnx"].map(
    (path) => relative(userFolder, join(root, path)) || ".",
  );
  say(`Converting the example in ${example}`);
  run([...command, example, "--output", output], { cwd: userFolder });
  say("\nTo convert your own model: npm start -- <model file, folder or archive>");
}
