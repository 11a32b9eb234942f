// `npm start` converts the bundled example; `npm start -- <arguments>` runs the command on yours.
import { join, relative } from "node:path";
import { FLAGS } from "../wasm/cli/flags.js";
import { root, run, say, stop, userFolder } from "./lib/process.js";
import { buildWasm } from "./lib/targets.js";

// Without the `--`, npm keeps each flag as a setting of its own, and drops a leading "no-".
const swallowed = FLAGS.filter(({ group, flag }) => group || flag === "--inspect").find(
  ({ flag }) => `npm_config_${flag.replace(/^--(no-)?/, "").replaceAll("-", "_")}` in process.env,
);
if (swallowed) stop(`npm took ${swallowed.flag} for itself. Write: npm start -- <arguments>`, 2);

await buildWasm();

const command = [process.execPath, join(root, "dist", "cli.cjs")];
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
