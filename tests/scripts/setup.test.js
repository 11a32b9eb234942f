// Set-up on machines that lack the toolchain, with stand-ins for their package managers.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const library = (name) => JSON.stringify(new URL(`../../scripts/lib/${name}`, import.meta.url));

/** Runs `code` where PATH has only `programs`, each of which records its arguments. */
function onMachine(t, { platform = "linux", uid = 1000, programs = [] }, code) {
  const folder = fs.mkdtempSync(join(tmpdir(), "p2o-setup-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const log = join(folder, "log");
  fs.writeFileSync(log, "");
  for (const name of programs)
    fs.writeFileSync(join(folder, name), `#!/bin/sh\necho ${name} "$@" >> "${log}"\n`, {
      mode: 0o755,
    });
  fs.symlinkSync("/usr/bin/env", join(folder, "env"));

  const script = `
    import { ensureSources } from ${library("sources.js")};
    import { ensureTools, wasmTools } from ${library("tools.js")};
    Object.defineProperty(process, "platform", { value: "${platform}" });
    process.getuid = () => ${uid};
    ${code}`;
  const { status, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
    env: { PATH: folder, XDG_CACHE_HOME: folder },
    encoding: "utf8",
  });
  return { status, stderr, folder, calls: fs.readFileSync(log, "utf8") };
}

const setUp = "ensureTools(...wasmTools)";

const advice = [
  [{ programs: ["apt-get"] }, /sudo apt-get install -y emscripten cmake ninja-build protobuf-c-c/],
  [{ platform: "darwin" }, /brew install emscripten cmake ninja protobuf-c/],
  [{ platform: "win32" }, /wsl --install/],
  [{}, /Missing: emcc, cmake, ninja, protoc-c/],
];

for (const [machine, expected] of advice)
  test(`says what to run, and runs nothing, on ${JSON.stringify(machine)}`, (t) => {
    const { status, stderr, calls } = onMachine(t, machine, setUp);
    assert.match(stderr, expected);
    assert.deepEqual({ status, calls }, { status: 1, calls: "" });
  });

test("as root, installs only what is missing and says so", (t) => {
  const machine = { uid: 0, programs: ["apt-get", "emcc", "make"] };
  const { status, stderr, calls } = onMachine(t, machine, setUp);
  assert.equal(status, 0);
  assert.match(stderr, /Installing .*: cmake protobuf-c-compiler\n/);
  assert.match(calls, /^apt-get update\napt-get install .*=300 cmake protobuf-c-compiler\n$/);
});

test("installs through sudo where that is allowed", (t) => {
  const { status, calls } = onMachine(t, { programs: ["apt-get", "sudo"] }, setUp);
  assert.equal(status, 0);
  assert.match(calls, /^sudo .*apt-get install .*emscripten/m);
});

test("the browser tests start the Chromium that set-up accepts", (t) => {
  const driver = JSON.stringify(new URL("../browser/driver.js", import.meta.url));
  const code = `ensureTools("chromium");
    console.error((await import(${driver})).launchOptions.executablePath);`;
  const { stderr, folder } = onMachine(t, { programs: ["google-chrome"] }, code);
  assert.equal(stderr, `${join(folder, "google-chrome")}\n`);
});

test("refuses a download with the wrong hash, and caches none of it", (t) => {
  const code = 'globalThis.fetch = async () => new Response("a login page"); await ensureSources()';
  const { status, stderr, folder } = onMachine(t, {}, code);
  assert.equal(status, 1);
  assert.match(stderr, /No copy of protobuf-c .* with SHA-256 4cc4facd.*\nSave https:.* as /);
  assert.deepEqual(fs.readdirSync(join(folder, "p2o-wasm")), []);
});
