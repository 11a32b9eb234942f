/** The examples in the manual run, and the manual and --help name every flag. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { freshManual } from "../../scripts/lib/options.js";
import { FLAGS } from "../../wasm/cli/flags.js";
import { PADDLE2ONNX_FLAGS } from "../../wasm/cli/paddle2onnx.js";
import { tar } from "../api/archivers.js";
import {
  assertClassifiesInPlace,
  folderWith,
  legacyFiles,
  listing,
  root,
  within,
} from "../api/support.js";
import { assertExit, p2o, shell } from "./command.js";

const pageText = (name) => fs.readFileSync(join(root, "docs", name), "utf8");
const model = within("det_infer", legacyFiles);

for (const page of ["usage.md", "api.md", "migration.md"]) {
  const examples = [...pageText(page).matchAll(/^```(sh|js)\n(.*?)^```/gms)];
  for (const [index, [, language, code]] of examples.entries()) {
    test(`example ${index + 1} of ${page} runs`, async (t) => {
      const folder = folderWith(t, {
        ...model,
        ...within("rec_infer", legacyFiles),
        "det_infer.tar": tar(model),
        "keys.txt": "a\nb\n",
        "example.mjs": code,
      });
      const link = join(folder, "node_modules/p2o-wasm");
      fs.mkdirSync(join(link, ".."));
      fs.symlinkSync(root, link);
      const { stdout } = assertExit(
        shell(folder, language === "sh" ? code : '"$node" example.mjs'),
        0,
      );
      fs.rmSync(link);

      const written = listing(folder).filter((name) => name.endsWith(".onnx"));
      assert.ok(written.length > 0 || stdout !== "");
      // These give other numbers, or take other inputs.
      if (/--(outputs|input-shape image=1|int8-weights)/.test(code)) return;
      for (const name of written) await assertClassifiesInPlace(join(folder, name));
    });
  }
}

test("the manual's tables of options are those of the schema", () => {
  for (const { path, text } of freshManual()) {
    assert.match(text, /`(--)?fp16`/);
    assert.equal(fs.readFileSync(path, "utf8"), text, "Run: npm run build -- manual");
  }
});

test("every flag is documented, and every documented flag exists", () => {
  const flagsIn = (text) => [...new Set(text.match(/(?<=--)[a-z][\w-]+/g))].sort();
  const foreign = PADDLE2ONNX_FLAGS.toSorted();
  const own = FLAGS.map(({ flag }) => flag.slice(2)).sort();
  assert.deepEqual(flagsIn(pageText("usage.md")), own);
  assert.deepEqual(
    flagsIn(p2o(root, "--help").stdout).filter((flag) => !foreign.includes(flag)),
    own,
  );
  assert.deepEqual(
    flagsIn(pageText("migration.md")).filter((flag) => !own.includes(flag)),
    foreign,
  );
});
