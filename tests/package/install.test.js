// The package as its users get it: installed in an empty folder outside the checkout.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import ort from "onnxruntime-node";
import { packageCommand } from "../../scripts/lib/packages.js";
import { root, which } from "../../scripts/lib/process.js";

const example = join(root, "examples", "model");
const { version } = JSON.parse(fs.readFileSync(join(root, "package.json"), "utf8"));

/** Without what `npm test` passes down, which a user's shell would not have. */
const userEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(?!config_)|npm_config_(local_prefix|onnx)|ONNXRUNTIME_|INIT_CWD)/.test(name),
  ),
);

function run([program, ...args], cwd, overrides = {}) {
  const env = { ...userEnvironment, ...overrides };
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env,
    encoding: "utf8",
  });
  assert.equal(status, 0, `${program} ${args.join(" ")}\n${error ?? stdout + stderr}`);
  return stdout;
}

const scratch = fs.mkdtempSync(join(tmpdir(), "p2o-package-"));
after(() => fs.rmSync(scratch, { recursive: true, force: true }));

function emptyProject(name) {
  const folder = join(scratch, name);
  fs.mkdirSync(folder);
  fs.writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  return folder;
}

/** A PATH with no compiler and no Python on it. */
function pathWithOnlyNode() {
  const folder = join(scratch, "bin");
  fs.mkdirSync(folder);
  for (const name of ["npm", "npx", "sh"]) fs.symlinkSync(which(name), join(folder, name));
  fs.symlinkSync(process.execPath, join(folder, "node"));
  return folder;
}

async function assertMatchesPaddle(onnx) {
  const sample = join(root, "tests", "fixtures", "shapes", "sample.json");
  const { input, output } = JSON.parse(fs.readFileSync(sample, "utf8"));
  const session = await ort.InferenceSession.create(onnx);
  const feeds = { [input.name]: new ort.Tensor("float32", input.data, input.shape) };
  const [actual] = Object.values(await session.run(feeds));
  assert.deepEqual(actual.dims, output.shape);
  for (const [index, expected] of output.data.entries())
    assert.ok(Math.abs(actual.data[index] - expected) <= 1e-5 + 1e-4 * Math.abs(expected));
}

const importingScript = `
  import { writeFileSync } from "node:fs";
  import { ConversionError, convert, convertFile, inspect } from "p2o-wasm";

  const model = process.argv[2];
  const { onnx } = await convert(model);
  writeFileSync("convert.onnx", new Uint8Array(await onnx.arrayBuffer()));
  await convertFile(model, "convertFile.onnx");
  const { convertible } = await inspect(model);
  const refused = await convert(new Uint8Array(8)).catch((error) => error instanceof ConversionError);
  console.log(JSON.stringify({ convertible, refused }));
`;

async function assertInstallWorks(name, source, environment) {
  const folder = emptyProject(name);
  const inProject = (...command) => run(command, folder, environment);
  inProject("npm", "install", "--prefer-offline", source);

  const npx = ["npx", "--no", "--", "p2o-wasm"];
  assert.ok(inProject(...npx, "--version").includes(version));
  inProject(...npx, example, "--output", "command.onnx");
  const onnx = fs.readFileSync(join(folder, "command.onnx"));
  await assertMatchesPaddle(onnx);

  fs.writeFileSync(join(folder, "main.js"), importingScript);
  const printed = inProject("node", "main.js", example);
  assert.deepEqual(JSON.parse(printed), { convertible: true, refused: true });
  for (const file of ["convert.onnx", "convertFile.onnx"])
    assert.ok(fs.readFileSync(join(folder, file)).equals(onnx), `${file} is not the command's`);
  assert.ok(fs.existsSync(join(folder, "node_modules/p2o-wasm/dist/types/node.d.ts")));
}

describe("the tarball", () => {
  const tarball = join(scratch, `p2o-wasm-${version}.tgz`);
  before(() => run(["npm", "pack", "--pack-destination", scratch], root));

  test("holds the library, the module, the types and the licences, and nothing else", () => {
    const files = run(["tar", "-tzf", tarball], scratch)
      .trim()
      .replaceAll("package/", "")
      .split("\n");
    for (const file of [
      "dist/cli.cjs",
      `dist/command-${process.version}-${process.arch}.cache`,
      "dist/p2o.wasm",
      "dist/yaml.js",
      "dist/ask-paddle.js",
      "dist/types/browser.d.ts",
      "LICENSE",
      "NOTICE",
    ])
      assert.ok(files.includes(file), `${file} is missing`);
    const expected =
      /^(wasm\/.*\.js|dist\/(cli\.cjs|command-.*\.cache|p2o\.wasm|[\w-]+\.js|types\/.*)|package\.json|README.*|LICENSE|NOTICE)$/;
    assert.deepEqual(
      files.filter((file) => !expected.test(file)),
      [],
    );
  });

  test("has no install script", () => {
    const { scripts } = JSON.parse(run(["tar", "-xzOf", tarball, "package/package.json"], scratch));
    assert.deepEqual(
      Object.keys(scripts).filter((name) => name.endsWith("install")),
      [],
    );
  });

  test("gives a working command and import with only Node on PATH", () =>
    assertInstallWorks("from-tarball", tarball, { PATH: pathWithOnlyNode() }));

  test("passes publint", () => {
    run([...packageCommand("publint"), "run", tarball, "--strict"], scratch);
  });

  test("has types that resolve for ES modules and bundlers", () => {
    const attw = packageCommand("@arethetypeswrong/cli", "attw");
    run([...attw, tarball, "--profile", "esm-only", "--entrypoints", "."], scratch);
  });
});

test("an install from git builds the last commit into a working command and import", () =>
  assertInstallWorks("from-git", `git+${pathToFileURL(root)}`));
