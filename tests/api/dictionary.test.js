import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { convert } from "p2o-wasm";
import { tar } from "./archivers.js";
import { adder } from "./programs.js";
import { assertRefused, codesOf, folderWith, lfsPointer, metadataOf, named } from "./support.js";

const entries = ["　", " ", "0", "no", "~", "'", "#", "字", "😀", "1.0"];
const lines = entries.join("\n");
const configuration = `Global:
  model_name: test
PostProcess:
  name: CTCLabelDecode
  character_dict:
  - 　
  - ' '
  - 0
  - no
  - ~
  - ''''
  - '#'
  - 字
  - "\\U0001F600"
  - 1.0
`;
const { source } = adder(entries.length + 2);
const files = (yaml) => ({
  "inference.json": source.model,
  "inference.pdiparams": source.weights,
  "inference.yml": yaml,
});

async function assertEmbeds(converting, text, codes = []) {
  const { onnx, report } = await converting;
  assert.deepEqual([(await metadataOf(onnx)).character, codesOf(report)], [text, codes]);
  return report;
}

const savedOnWindows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;

test("inference.yml is used unasked, wherever the model is", async (t) => {
  const folder = folderWith(t, files(configuration));
  const [model, weights] = ["json", "pdiparams"].map((end) => join(folder, `inference.${end}`));
  const archive = tar(files(savedOnWindows(configuration)));
  for (const form of [folder, model, { model, weights }, named(files(configuration)), archive]) {
    const report = await assertEmbeds(convert(form), lines);
    assert.match(report.files.dictionary, /inference\.yml$/);
  }
});

test("a dictionary keeps its entries, however it was saved", async (t) => {
  const path = join(folderWith(t, { "keys.txt": `${lines}\n` }), "keys.txt");
  const utf16 = Buffer.from(savedOnWindows(lines), "utf16le");
  const blobs = [lines, savedOnWindows(`${lines}\n`), utf16, configuration].map(
    (text) => new Blob([text]),
  );
  for (const dictionary of [path, entries, lines, ...blobs]) {
    await assertEmbeds(convert(source, { dictionary }), lines);
  }
});

test("a configuration in JSON is not taken for a list of lines", async () => {
  const json = (indent) =>
    JSON.stringify({ PostProcess: { character_dict: entries } }, null, indent);
  for (const dictionary of [
    new File([json(2)], "config.json"),
    new Blob([json("\t")]),
    new Blob([json()]),
  ]) {
    await assertEmbeds(convert(source, { dictionary }), lines);
  }
  const program = new File([source.model], "inference.json");
  await assertRefused(convert(source, { dictionary: program }), "bad-dictionary", /character_dict/);
});

test("a list too long to be a dictionary is refused unparsed, and other large configs are passed over", async () => {
  const list = `PostProcess:\n  character_dict:\n${"  - [unclosed\n".repeat(1e6)}`;
  const dictionary = new File([list], "inference.yml");
  await assertRefused(convert(source, { dictionary }), "bad-dictionary", /larger than 1 MiB/);
  const tokenizer = list.replace("dict:\n", "dict:\n    vocabulary:\n");
  await assertRefused(
    convert(source, { dictionary: new File([tokenizer], "a.yml") }),
    "bad-dictionary",
    /no list/,
  );
});

test("what the caller gives takes precedence over inference.yml", async () => {
  const model = named(files(configuration));
  const other = [..."abcdefghij"];
  await assertEmbeds(convert(model, { dictionary: other }), other.join("\n"));
  await assertEmbeds(convert(model, { metadata: { character: "x" } }), "x");
  await assertEmbeds(convert(model, { dictionary: false }), undefined);
});

test("a count that does not fit the classes is refused, unless it is allowed", async () => {
  await assertEmbeds(convert(source, { dictionary: [...entries, " "] }), `${lines}\n `);
  const dictionary = ["a", "b"];
  await assertRefused(convert(source, { dictionary }), "dictionary-size", /2 entries.*12 classes/);
  const allow = "dictionary-size";
  await assertEmbeds(convert(source, { dictionary, allow }), "a\nb", [allow]);
  const recorded = async (given) =>
    (await metadataOf((await convert(source, { dictionary: given, allow })).onnx)).p2o_allowed;
  assert.deepEqual([await recorded(dictionary), await recorded(entries)], [allow, undefined]);

  const decodedBy = (name) => named(files(`PostProcess: {name: ${name}, character_dict: [a, b]}`));
  await assertRefused(convert(decodedBy("CTCLabelDecode")), "dictionary-size");
  await assertEmbeds(convert(decodedBy("TableLabelDecode")), "a\nb");
});

test("an entry that Python's splitlines would split is refused, asked for or not", async () => {
  for (const code of ["000B", "000C", "001C", "001D", "001E", "0085", "2028", "2029"]) {
    const dictionary = lines.replace("字", String.fromCharCode(Number.parseInt(code, 16)));
    const unasked = named(files(configuration.replace("字", `"\\u${code}"`)));
    for (const converting of [() => convert(source, { dictionary }), () => convert(unasked)]) {
      await assertRefused(converting(), "bad-dictionary", new RegExp(`entry 8 .*U\\+${code}`));
    }
  }
});

test("whitespace that looks accidental is kept, with a warning", async () => {
  for (const text of [`${lines}\n`, `${lines}\n   `, lines.replace("no", "no ")]) {
    await assertEmbeds(convert(source, { dictionary: `${text}\n` }), text, ["dictionary-spaces"]);
  }
});

test("an inference.yml without a usable dictionary does not stop the conversion", async () => {
  const withYaml = (yaml) => convert(named(files(yaml)));
  await assertEmbeds(withYaml("PostProcess:\n  name: DBPostProcess\n"), undefined);
  await assertEmbeds(withYaml("PostProcess:\n  character_dict:\n    vocab: {a: 1}\n"), undefined);
  for (const broken of ["['a'", "\n  - a\n  - b: c"]) {
    await assertEmbeds(withYaml(`PostProcess:\n  character_dict: ${broken}\n`), undefined, [
      "dictionary-left-out",
    ]);
  }
});

test("an inference.yml that failed to download is passed over", async () => {
  for (const yaml of ["", lfsPointer, "<!DOCTYPE html><title>404</title>"]) {
    await assertEmbeds(convert(named(files(yaml))), undefined, ["dictionary-left-out"]);
  }
});

test("a dictionary that was asked for must be usable", async () => {
  const cases = [
    [new Blob([]), /is empty/],
    [new Blob(["\n"]), /no entries/],
    [Uint8Array.of(0xc4, 0xa3, 0xd0, 0xcd), /UTF-8/],
    [new Blob([lfsPointer]), /LFS/],
    [["a", "b\nc"], /entry 2/],
    [new File(["Global: {}"], "inference.yml"), /character_dict/],
  ];
  for (const [dictionary, pattern] of cases) {
    await assertRefused(convert(source, { dictionary }), "bad-dictionary", pattern);
  }
  await assertRefused(convert(source, { dictionary: "nowhere.txt" }), "unreadable-file");
});

test("long runs of characters, which skip the parser, mean what they would in it", async () => {
  const run = Array.from({ length: 20 }, (_, i) => String.fromCodePoint(0x4e00 + i));
  const items = run.map((character) => `  - ${character}\n`).join("");
  const start = "PostProcess:\n  character_dict:\n";
  for (const [yaml, expected] of [
    [`${start}${items}  - ' '\n${items}  - 😀\n`, [...run, " ", ...run, "😀"]],
    [`${start}${items}    tail\n`, [...run.slice(0, -1), `${run.at(-1)} tail`]],
    [`Note: |\n${items}${start}  - a\n${items}`, ["a", ...run]],
    [`${start}${items}  - p2o-run-0\n`, [...run, "p2o-run-0"]],
  ]) {
    const { model, weights } = adder(expected.length + 2).source;
    const given = { ...files(yaml), "inference.json": model, "inference.pdiparams": weights };
    await assertEmbeds(convert(tar(given)), expected.join("\n"));
  }
});
