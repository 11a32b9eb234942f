// Files come in any order and any grouping.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { BlobReader, ZipReader } from "@zip.js/zip.js";
import { zip } from "../../api/archivers.js";
import { adder, chain } from "../../api/programs.js";
import {
  filesIn,
  folderWith,
  legacyFiles,
  listing,
  metadataOf,
  program,
  shapes,
  weights,
  within,
} from "../../api/support.js";
import { assertExit, p2o } from "../../cli/command.js";
import { dropAndWait, outcomeOf } from "../driver.js";
import {
  assertCommandAgrees,
  downloadOne,
  onDesktop,
  READY,
  startOver,
  visit,
  writtenByCommand,
} from "../support.js";

const CONFIG = "PostProcess:\n  character_dict: [a, b]\n";

/** Every way to give these things in one or more batches. */
function* orderings(things) {
  if (things.length === 0) yield [];
  for (let chosen = 1; chosen < 2 ** things.length; chosen++) {
    const [first, rest] = [1, 0].map((bit) => things.filter((_, i) => ((chosen >> i) & 1) === bit));
    for (const later of orderings(rest)) yield [first, ...later];
  }
}

async function give(page, batches) {
  let status;
  for (const batch of batches) {
    status = await dropAndWait(page, ...batch);
    assert.doesNotMatch(status, /Error|cannot/, `${batches.join(" | ")}`);
  }
  return status;
}

const pick = (page, name) => outcomeOf(page, () => page.locator(".models").getByText(name).click());

describe("matching files", () => {
  const bare = { "inference.pdmodel": program };
  const loose = { "inference.pdiparams": weights, "inference.yml": CONFIG };
  for (const [name, files] of Object.entries({
    "three files": { ...bare, ...loose },
    "a folder and its config": { ...within("m", legacyFiles), "inference.yml": CONFIG },
    "a zip and its weights": {
      "m.zip": zip({ ...bare, "inference.yml": CONFIG }),
      "inference.pdiparams": weights,
    },
    "a program and zipped weights": {
      ...bare,
      "inference.yml": CONFIG,
      "w.zip": zip({ "inference.pdiparams": weights }),
    },
  })) {
    test(`every order and grouping gives one result: ${name}`, async (t) => {
      const page = await visit(t);
      const whole = onDesktop(t, within("m", { ...bare, ...loose }));
      const expected = writtenByCommand(t, ...whole);
      assert.equal((await metadataOf(new Blob([expected]))).character, "a\nb");
      const paths = onDesktop(t, files);
      const statuses = new Set();
      for (const batches of orderings(paths)) {
        if (statuses.size > 0) await startOver(page);
        statuses.add((await give(page, batches)).replace(/[\d.]+ m?s/, ""));
        assert.ok(expected.equals(await downloadOne(page)), batches.join(" | "));
      }
      assert.equal(statuses.size, 1);
      assert.doesNotMatch([...statuses][0], /Note|Not used/);
      await assertCommandAgrees(page, dirname(paths[0]));
    });
  }

  test("two models' files, mixed up, each find their own", async (t) => {
    const page = await visit(t);
    const [a, b] = [1, 2].map((value) => adder(1, [value]).source);
    const files = {
      "a.json": a.model,
      "b.pdiparams": b.weights,
      "b.json": b.model,
      "a.pdiparams": a.weights,
    };
    const paths = onDesktop(t, files);
    for (const batches of [
      [paths],
      paths.map((path) => [path]),
      [paths.slice(2), paths.slice(0, 2)],
    ]) {
      await give(page, batches);
      for (const index of [0, 2]) {
        await pick(page, Object.keys(files)[index]);
        assert.ok(writtenByCommand(t, paths[index]).equals(await downloadOne(page)));
      }
      await startOver(page);
    }
  });

  test("in an archive of several models, weights go to the chosen one alone", async (t) => {
    const page = await visit(t);
    const archive = zip({ ...within("det", bare), ...within("rec", bare) });
    const paths = onDesktop(t, { "both.zip": archive, "inference.pdiparams": weights });
    for (const [before, after] of [
      [paths, []],
      [[paths[0]], [paths[1]]],
    ]) {
      assert.match(await dropAndWait(page, ...before), /Which model/);
      const status = await pick(page, "rec/inference.pdmodel");
      assert.match(after.length > 0 ? await dropAndWait(page, ...after) : status, READY);
      await assertCommandAgrees(page, dirname(paths[0]));
      assert.match(await pick(page, "det/inference.pdmodel"), /Now add the weights/);
      await startOver(page);
    }
  });

  test("a folder with a file for each weight takes the ones that it lacks", async (t) => {
    const page = await visit(t);
    const expected = writtenByCommand(t, shapes.separate);
    const { __model__, ...pieces } = filesIn(shapes.separate);
    const [first, second, ...others] = Object.entries(pieces);
    const [folder, ...missing] = onDesktop(t, {
      ...within("m", { __model__, ...Object.fromEntries(others) }),
      ...Object.fromEntries([first, second]),
    });
    assert.match(await dropAndWait(page, folder), /Now add the weights.*2 of the \d+ are missing/s);
    assert.match(await dropAndWait(page, missing[0]), new RegExp(`1 of .* such as ${second[0]}`));
    assert.match(await dropAndWait(page, missing[1]), READY);
    assert.ok(expected.equals(await downloadOne(page)));

    await startOver(page);
    const [alone, weightsFolder] = onDesktop(t, { __model__, ...within("w", pieces) });
    assert.match(await dropAndWait(page, alone, missing[0]), /Now add the weights.*are missing/s);
    await outcomeOf(page, () => page.getByRole("button", { name: `Remove ${first[0]}` }).click());
    assert.match(await dropAndWait(page, weightsFolder), READY);
    await assertCommandAgrees(page, dirname(alone));
  });

  test("every model is offered in one zip, as the command converts it", async (t) => {
    const page = await visit(t);
    const paths = onDesktop(t, {
      ...within("det", filesIn(shapes.pir)),
      "rec.zip": zip({ ...legacyFiles, "inference.yml": CONFIG }),
      ...within("odd", { "m.json": chain("3.mine").model }),
    });
    const { model, weights: values } = adder(1, [1]).source;
    const [alone, late] = onDesktop(t, { "plus.json": model, "plus.pdiparams": values });
    for (const batch of [[late], paths, [alone]]) await dropAndWait(page, ...batch);
    const [file] = await Promise.all([page.waitForEvent("download"), page.click("#zip")]);
    const members = await new ZipReader(
      new BlobReader(await fs.openAsBlob(await file.path())),
    ).getEntries();
    const folder = folderWith(t);
    assertExit(p2o(folder, "--all", ...paths, alone, "-o", "."), 1);
    assert.deepEqual(members.map(({ filename }) => filename).sort(), listing(folder));
    assert.equal(members.length, 3);
    for (const member of members) {
      const bytes = Buffer.from(await member.arrayBuffer());
      assert.ok(bytes.equals(fs.readFileSync(join(folder, member.filename))), member.filename);
    }
    await page.getByText(/left out odd\/m\.json · .*mine/).waitFor();
  });

  test("a config stays with its model, and a later one corrects it", async (t) => {
    const page = await visit(t);
    const characters = async () =>
      (await metadataOf(new Blob([await downloadOne(page)]))).character;
    await dropAndWait(page, ...onDesktop(t, { ...bare, ...loose }));
    await dropAndWait(page, ...onDesktop(t, { "inference.yml": CONFIG.replace("b", "cc") }));
    assert.equal(await characters(), "a\ncc");
    await startOver(page);
    await dropAndWait(page, ...onDesktop(t, { ...bare, ...loose }));
    await dropAndWait(page, ...onDesktop(t, filesIn(shapes.pir)));
    assert.equal(await characters(), undefined);
  });
});
