import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, root } from "../api/support.js";
import { assertExit } from "../cli/command.js";

const node = (...words) => spawnSync(process.execPath, words, { encoding: "utf8" });

test("the Node that built the command takes its bytecode", () => {
  const script = "console.error(require(process.argv[1]).script.cachedDataRejected)";
  assertExit(node("-e", script, join(root, "dist/cli.cjs"), "--version"), 0, /^false$/m);
});

test("the command runs without its bytecode", (t) => {
  const folder = folderWith(t);
  for (const name of ["cli.cjs", "command.js", "p2o.wasm"])
    fs.copyFileSync(join(root, "dist", name), join(folder, name));
  const words = [join(root, "examples/model"), "-o", join(folder, "out.onnx")];
  assertExit(node(join(folder, "cli.cjs"), ...words), 0, /^Wrote/m);
});
