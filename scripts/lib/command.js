// Builds the command: dist/cli.cjs, the one script that it runs, and that script's bytecode.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundle, publish } from "./dist.js";
import { root, runQuietly } from "./process.js";

/** Most models come with a config, so the bytecode should cover reading one. */
const CONFIG = `PreProcess:
  transform_ops:
  - NormalizeImage:
      mean: [0.5, 0.5, 0.5]
      order: ''
PostProcess:
  Topk:
    label_list:
    - '0'
`;

/** @type {import("esbuild").Plugin[]} */
const plugins = [
  {
    name: "the module from its own file, which loads faster than its script",
    setup(build) {
      const contents = 'export default require("node:path").join(__dirname, "p2o.wasm");';
      build.onLoad({ filter: /dist[/\\]p2o\.js$/ }, () => ({ contents }));
    },
  },
  {
    name: "the Chinese catalogue on demand, since it is a third of the code",
    setup: (build) =>
      build.onResolve({ filter: /^\.\/zh\.js$/ }, () => ({
        path: "../wasm/messages/zh.js",
        external: true,
      })),
  },
  {
    name: "Node's modules as they are, and not copied for each file that imports them",
    setup(build) {
      build.onResolve({ filter: /^node:(fs|path|v8)$/ }, ({ path, kind }) =>
        kind === "import-statement" ? { path, namespace: "node" } : null,
      );
      build.onLoad({ filter: /./, namespace: "node" }, ({ path }) => ({
        contents: `export default require("${path}");`,
      }));
    },
  },
];

export async function buildCommand() {
  const { outputFiles = [] } = await bundle({
    entryPoints: ["wasm/cli/main.js"],
    outfile: "dist/command.js",
    write: false,
    platform: "node",
    format: "cjs",
    external: ["inflate", "zip", "ask-paddle"].map((name) => `./dist/${name}.js`),
    plugins,
  });
  // A script with bytecode cannot import, so wasm/cli/launch.cjs does that for it.
  const code = outputFiles[0].text.replace(/\bimport\(/g, "importModule(");

  // V8 would take old bytecode for any script of the same length.
  const dist = join(root, "dist");
  for (const name of fs.readdirSync(dist).filter((name) => name.endsWith(".cache")))
    fs.rmSync(join(dist, name), { force: true });
  publish("command.js", `(function (require, __dirname, importModule) {"use strict";${code}})`);
  publish("cli.cjs", fs.readFileSync(join(root, "wasm", "cli", "launch.cjs")), 0o777);

  const folder = fs.mkdtempSync(join(tmpdir(), "p2o-build-"));
  fs.cpSync(join(root, "examples", "model"), folder, { recursive: true });
  fs.writeFileSync(join(folder, "inference.yml"), CONFIG);
  const conversion = [folder, "--output", join(folder, "example.onnx")];
  runQuietly([process.execPath, "scripts/lib/save-bytecode.cjs", ...conversion]);
  fs.rmSync(folder, { recursive: true });
}
