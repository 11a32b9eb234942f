/** The library inside someone's bundle for Node, far from its package. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { convert } from "p2o-wasm";
import { zip } from "./archivers.js";
import { bytesOf, folderWith, legacyFiles, root } from "./support.js";

const archive = zip({ ...legacyFiles, "inference.yml": "PostProcess: {character_dict: [a, b]}" });

for (const [format, name, importing] of [
  ["cjs", "app.cjs", 'const { convertFile } = require("p2o-wasm");'],
  ["esm", "app.mjs", 'import { convertFile } from "p2o-wasm";'],
]) {
  test(`bundled as ${format}, it converts an archive with a dictionary`, async (t) => {
    const folder = folderWith(t, { "m.zip": archive });
    const { warnings } = await build({
      stdin: { contents: `${importing} convertFile("m.zip", "m.onnx");`, resolveDir: root },
      outfile: join(folder, name),
      bundle: true,
      platform: "node",
      format,
    });
    assert.deepEqual(warnings, []);
    execFileSync(process.execPath, [name], { cwd: folder });
    assert.deepEqual(
      await bytesOf(join(folder, "m.onnx")),
      await bytesOf((await convert(archive)).onnx),
    );
  });
}
