// `npm start` converts the bundled example; `npm start -- <arguments>` runs the command on yours.
import { join, relative } from "node:path";
import { OPTION_FLAGS } from "../wasm/cli/flags.js";
import { ensurePackages } from "./lib/packages.js";
import { root, run, say, stop, userFolder } from "./lib/process.js";
import { buildModule } from "./lib/targets.js";

// Without the `--`, npm keeps each flag as a setting of its own, and drops a leading "no-".
const swallowed = [...Object.keys(OPTION_FLAGS), "output", "inspect"].find(
  (flag) => `npm_config_${flag.replace(/^no-/, "").replaceAll("-", "_")}` in process.env,
);
if (swallowed) stop(`npm took --${swallowed} for itself. Write: npm start -- <arguments>`, 2);

// The command runs from its sources, since bundling it would install all the development packages.
ensurePackages({ dev: false });
await buildModule();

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
