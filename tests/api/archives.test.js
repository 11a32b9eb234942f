import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateRawSync, gzipSync } from "node:zlib";
import { ConversionError, convert, convertFile, listModels } from "p2o-wasm";
import { deflate64OfZeros, paddedTarGz, tar, tarHeader, zip } from "./archivers.js";
import { adder } from "./programs.js";
import {
  assertClassifies,
  assertRefused,
  bytesOf,
  filesIn,
  folderWith,
  legacyFiles,
  listing,
  named,
  program,
  randomness,
  shapes,
  weights,
  within,
} from "./support.js";

const packers = {
  tar,
  "tar.gz": (files) => gzipSync(tar(files)),
  "padded tar.gz": paddedTarGz,
  zip,
  "stored zip": (files) => zip(files, { method: 0 }),
  zip64: (files) => zip(files, { zip64: true }),
  "tar in zip": (files) => zip({ "inner.tar": tar(files) }),
};
const files = within("det_infer", legacyFiles);
const expected = await bytesOf((await convert({ model: program, weights })).onnx);

async function assertSameModel(source, message) {
  assert.ok(expected.equals(await bytesOf((await convert(source)).onnx)), message);
}

for (const [kind, pack] of Object.entries(packers)) {
  test(`a ${kind} converts like its files`, async () => {
    await assertSameModel(pack({ ...files, "__MACOSX/det_infer/._inference.pdmodel": program }));
    await assertSameModel(pack({ "det\\m.pdmodel": program, "det\\m.pdiparams": weights }));
    await assertClassifies((await convert(pack(within("m", filesIn(shapes.separate))))).onnx);
  });

  test(`names that are paths in a ${kind} are harmless`, async (t) => {
    const hostile = { "../../m.pdmodel": program, "/m.pdiparams": weights, "../evil": "x" };
    const folder = folderWith(t, { "a/b/archive": pack(hostile) });
    await convertFile(join(folder, "a/b/archive"), join(folder, "a/b/m.onnx"));
    assert.deepEqual(listing(folder), ["a", "a/b", "a/b/archive", "a/b/m.onnx"]);
  });

  test(`a ${kind} of random files lists exactly its programs`, async () => {
    const { pick, some, below } = randomness(1);
    const part = () => pick(["a", "B c", "模型", "x.y", "(1)"]) + below(100);
    for (let round = 0; round < 25; round++) {
      const paths = [...new Set(some(5, () => [part(), ...some(3, part)].join("/")))];
      const contents = paths.map(() => pick([program, Buffer.alloc(below(1500), "z")]));
      const archive = pack({
        note: "z",
        ...Object.fromEntries(paths.map((path, i) => [path, contents[i]])),
      });
      const names = (await listModels(archive)).map(({ name }) =>
        name.replace(/^file\/(inner.tar\/)?/, ""),
      );
      assert.deepEqual(names, paths.filter((_, i) => contents[i] === program).sort());
    }
  });

  test(`a damaged ${kind} is refused or converts correctly`, async () => {
    const { below, pick } = randomness(2);
    const intact = pack(files);
    // Only a plain tar has no checksum of its contents.
    const anywhere = () => (kind === "tar" ? below(512) : below(intact.length));
    const places = [anywhere, () => below(100), () => intact.length - 1 - below(250)];
    for (let round = 0; round < 150; round++) {
      const archive = Buffer.from(
        round % 3 === 0 ? intact.subarray(0, below(intact.length)) : intact,
      );
      if (round % 3 !== 0) archive[pick(places)()] ^= 1 + below(255);
      await assertSameModel(archive, `round ${round}`).catch((error) => {
        if (!(error instanceof ConversionError) || error.code === "internal-error") throw error;
      });
    }
  });
}

test("the system's tar is read in each of its formats, with long names", async (t) => {
  const inner = `${"模型".repeat(10)}/${"b".repeat(60)}`;
  const folder = folderWith(t, within(`top/${inner}`, legacyFiles));
  for (const format of [[], ["--format=ustar"], ["--format=pax"], ["-z"]]) {
    execFileSync("tar", [...format, "-cf", "m.tar", "top"], { cwd: folder });
    const { name, report } = await convert(join(folder, "m.tar"));
    assert.deepEqual(
      [name, report.files.program],
      ["m.onnx", `m.tar/top/${inner}/inference.pdmodel`],
    );
  }
});

test("a tar is read in place, past 4 GiB", async (t) => {
  const skipped = 5 * 2 ** 30;
  const path = join(folderWith(t, { "m.tar": tarHeader("video.mp4", skipped) }), "m.tar");
  fs.truncateSync(path, 512 + skipped);
  fs.appendFileSync(path, tar(files));
  await assertSameModel(path);
});

test("links lead to files in the archive, and nowhere else", async () => {
  const links = (target) => ({
    "blobs/1": weights,
    "m/a.pdiparams": { type: "2", link: target },
    "m/a.pdmodel": program,
  });
  await assertSameModel(tar(links("../blobs/1")));
  await assertSameModel(tar({ ...links(""), "m/a.pdiparams": { type: "1", link: "blobs/1" } }));
  for (const target of [join(shapes.legacy, "shapes.pdiparams"), "../../blobs/1", "a.pdiparams"]) {
    await assertRefused(convert(tar({ ...links(target), "blobs/1": "none" })), "missing-weights");
  }
});

test("a zip from Chinese Windows keeps its names", async () => {
  const encodeName = (name) => Buffer.from(name.replace("模型", "\xc4\xa3\xd0\xcd"), "latin1");
  const archive = new File([zip({ "模型.pdmodel": program }, { encodeName })], "a.zip");
  assert.equal((await listModels(archive))[0].name, "a.zip/模型.pdmodel");
});

test("files that were compressed one by one are expanded", async () => {
  await assertSameModel(
    named({ "m.pdmodel.gz": gzipSync(program), "m.pdiparams.gz": gzipSync(weights) }),
  );
});

test("an archive beside what was extracted from it is not a second model", async () => {
  await assertSameModel(named(within("downloads", { ...files, "det_infer.tar": tar(files) })));
});

test("Jupyter's copy of a program is not a second model", async () => {
  const viewed = { ...files, "det_infer/.ipynb_checkpoints/inference-checkpoint.pdmodel": program };
  await assertSameModel(zip(viewed));
  await assertSameModel(named(viewed));
});

test("an archive too large to expand in memory gives the same bytes", async () => {
  const large = adder(3 << 20, [1, 2, 3]).source;
  const wanted = await bytesOf((await convert(large)).onnx);
  const archive = zip({
    a: Buffer.alloc(9 << 20, "a"),
    "m.pdiparams": large.weights,
    "m.json": large.model,
  });
  assert.ok(wanted.equals(await bytesOf((await convert(archive)).onnx)));
});

test("a member that the model does not need is not judged", async () => {
  const odd = [{ flags: 1 }, { method: 12 }, { size: 2 ** 31 }, { size: 1 }];
  for (const settings of odd) {
    await assertSameModel(
      zip(
        { "det_infer/train.log": "log\n".repeat(2000), ...files },
        {},
        { "det_infer/train.log": settings },
      ),
    );
  }
  for (const name of Object.keys(files)) {
    await assertRefused(
      convert(zip(files, {}, { [name]: { flags: 1 } })),
      "bad-archive",
      /encrypted/,
    );
  }
});

test("of 50,000 members, only the model's are expanded", async () => {
  const labels = Array.from({ length: 50_000 }, (_, index) => [`labels/${index}.json`, "{}"]);
  // Each is longer than it says, which only expanding it would show.
  const archive = zip(
    { ...Object.fromEntries(labels), ...files },
    { size: 1 },
    Object.fromEntries(Object.keys(files).map((name) => [name, {}])),
  );
  await assertSameModel(archive);
});

test("Deflate64 is read, with a match that Deflate cannot express", async () => {
  const { model, weights } = adder(20_000).source;
  const deflate = (bytes) =>
    bytes.length > 50_000 ? deflate64OfZeros(bytes) : deflateRawSync(bytes, { level: 0 });
  const archive = zip({ "m.json": model, "m.pdiparams": weights }, { method: 9, deflate });
  const wanted = await bytesOf((await convert({ model, weights })).onnx);
  assert.ok(wanted.equals(await bytesOf((await convert(archive)).onnx)));
});

test("old and unusual forms of tar and zip are recognised", async (t) => {
  const folder = folderWith(t, { ...files, "det_infer/a-hole": "" });
  const hole = fs.openSync(join(folder, "det_infer/a-hole"), "r+");
  for (let island = 1; island < 40; island++) fs.writeSync(hole, "x", island << 16);
  fs.closeSync(hole);
  for (const flags of ["--format=v7", "--label=disk1", "--sparse", "--sparse --format=pax"]) {
    execFileSync("tar", [...flags.split(" "), "--sort=name", "-cf", "m.tar", "det_infer"], {
      cwd: folder,
    });
    await assertSameModel(join(folder, "m.tar"), flags);
  }
  await assertSameModel(zip(files, { start: Buffer.from("PK\x07\x08") }));
});

test("an archive of pictures names them", async () => {
  await assertRefused(convert(zip({ "cat.jpg": "x" })), "missing-program", /among file.cat\.jpg/);
});

test("an archive that cannot be read says why", async () => {
  const cases = [
    [tar(files).subarray(0, 2000), /cut short inside det_infer\/inference.pdmodel/],
    [gzipSync(tar(files)).subarray(0, 2000), /cut short/],
    [zip(files).subarray(0, 2000), /cut short/],
    [zip(files, { flags: 1 }), /encrypted/],
    [zip(files, { method: 14 }), /compression method 14/],
    [zip(files, { size: 10 }), /corrupt/],
    [tar({ a: { type: "S" } }), /sparse/],
  ];
  for (const [archive, pattern] of cases)
    await assertRefused(convert(archive), "bad-archive", pattern);
});

test("expansion, nesting and the number of files are limited", async () => {
  await assertRefused(
    convert(zip(files, { size: 2 ** 40, zip64: true })),
    "limit-exceeded",
    /expands/,
  );

  const member = gzipSync(Buffer.alloc(16 << 20));
  await assertRefused(convert(Buffer.concat(Array(100).fill(member))), "limit-exceeded", /expands/);

  const nested = Array.from({ length: 5 }).reduce((inner) => gzipSync(inner), tar(files));
  await assertRefused(convert(nested), "limit-exceeded", /nested/);

  const crowd = Buffer.concat(Array(100_001).fill(tarHeader("a", 0)));
  await assertRefused(convert(crowd), "limit-exceeded", /100000 files/);
});
