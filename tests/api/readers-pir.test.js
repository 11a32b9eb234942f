import assert from "node:assert/strict";
import { test } from "node:test";
import { convert, inspect } from "p2o-wasm";
import { loadCase } from "../operators/recordings.js";
import { adder, chain } from "./programs.js";
import { assertRefused, bytesOf, codesOf, decode, pirProgram, pirWeights } from "./support.js";

const onnxOf = async (source) => bytesOf((await convert(source)).onnx);
const opsOf = (json) => json.program.regions[0].blocks[0].ops;

function edited(model, edit) {
  const json = JSON.parse(Buffer.from(model));
  edit(opsOf(json), json);
  return Buffer.from(JSON.stringify(json));
}

const reversedKeys = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;

const reformats = {
  "pretty-printed": (text) => `\n${JSON.stringify(JSON.parse(text), null, 4)}\n`,
  "with CRLF and tabs": (text) =>
    JSON.stringify(JSON.parse(text), null, "\t").replaceAll("\n", "\r\n"),
  "with its keys reversed": (text) => JSON.stringify(JSON.parse(text), reversedKeys),
  "with a BOM": (text) => `\uFEFF${text}`,
  "with escapes": (text) => text.replaceAll("/", "\\/").replace(/[%#v]/g, escaped),
  "with unknown keys": (text) => text.replaceAll('{"#"', '{"later":[{"#":null}],"#"'),
};
for (const [how, reformat] of Object.entries(reformats)) {
  test(`a program ${how} gives the same bytes`, async () => {
    const { model: loop } = loadCase("control_flow", "while/if_in_while", "pir");
    for (const [model, weights] of [[pirProgram, pirWeights], [loop]]) {
      const other = Buffer.from(reformat(Buffer.from(model).toString()));
      assert.deepEqual(await onnxOf({ model: other, weights }), await onnxOf({ model, weights }));
    }
  });
}

test("escapes in names become UTF-8", async () => {
  const name = 'é图😀"\\';
  const { model, weights } = adder(2, [], { input: name }).source;
  const ascii = model.toString().replace(/[^ -~]/g, escaped);
  assert.equal((await inspect({ model: Buffer.from(ascii), weights })).inputs[0].name, name);
});

test("integers stay exact, and floats may be infinite", async () => {
  const attributes = `[{"N":"big","AT":{"#":"0.a_i64","D":9007199254740993}},
    {"N":"low","AT":{"#":"0.a_f32","VD":"-INF"}}]`;
  const text = chain("3.mine").model.toString().replace('"A":[]', `"A":${attributes}`);
  const { onnx } = await convert(Buffer.from(text), { customOp: { mine: "Mine" } });
  const [big, low] = (await decode(onnx)).graph.node[0].attribute;
  assert.deepEqual([String(big.i), low.f], ["9007199254740993", -Infinity]);
});

test("values are named after their operators", async () => {
  const { graph } = await inspect(chain("1.relu", "1.exp", "1.relu", "1.exp").model);
  assert.deepEqual(
    graph.nodes.flatMap(({ outputs }) => outputs),
    ["relu_0.tmp_0", "exp_0.tmp_0", "relu_1.tmp_0", "y"],
  );
});

test("a branch has an edge from each value that its regions read", async () => {
  const { graph } = await inspect(loadCase("control_flow", "if/sizes_differ", "pir").model);
  const { id, regions } = graph.nodes.find(({ operator }) => operator === "if");
  const edges = graph.edges.filter(({ to }) => to === id);
  assert.deepEqual(
    edges.map(({ value }) => value),
    ["greater_than_0.tmp_0", "y"],
  );
  assert.deepEqual(
    regions.map(({ nodes }) => nodes.at(-1).operator),
    ["slice", "concat"],
  );
  const inner = convert(loadCase("control_flow", "if/sizes_differ", "pir").model, {
    outputs: regions[0].results,
  });
  await assertRefused(inner, "invalid-option", /inside a loop or a branch/);
});

test("a newer version converts only when that is allowed, and the file says so", async () => {
  const newer = edited(chain("1.relu").model, (_, json) => {
    json.base_code.version = 99;
  });
  await assertRefused(convert(newer), "newer-format", /version 99/);
  await assertRefused(convert(newer, { allow: "keeps-state" }), "newer-format", /version 99/);
  const { onnx, report } = await convert(newer, { allow: ["keeps-state", "newer-format"] });
  assert.deepEqual(codesOf(report), ["newer-format"]);
  assert.equal(report.diagnostics[0].severity, "warning");
  const [{ key, value }] = (await decode(onnx)).metadataProps;
  assert.deepEqual([key, value], ["p2o_allowed", "newer-format"]);
  await assertRefused(convert(newer, { allow: "damaged-program" }), "invalid-option", /allowed/);
});

const branchOf = (ops) => ops.find((op) => op["#"] === "1.if");
const thenOps = (ops) => branchOf(ops).regions[0].blocks[0].ops;

test("writing in place to what a branch passed on is refused", async () => {
  const { source } = loadCase("control_flow", "if/outer_values", "pir");
  const model = edited(source.model, (ops) => {
    const y = ops.findLast((op) => op["#"] === "1.data").O[0];
    const write = { "#": "1.abs_", A: [], I: [y], O: [{ ...y, "%": 999 }] };
    ops.splice(ops.indexOf(branchOf(ops)) + 1, 0, write);
  });
  await assertRefused(convert({ ...source, model }), "aliased-write", /if_0.tmp_0 may share/);
});

const faults = {
  "reads a later value": [(ops) => ops.reverse(), /read where it is not defined/],
  "defines a value twice": [(ops) => ops.push(ops[0]), /defined twice/],
  "reads a branch's value outside it": [
    (ops) => ops.at(-1).I.fill({ "%": thenOps(ops)[0].O[0]["%"] }),
    /read where it is not defined/,
  ],
  "yields too few values": [(ops) => thenOps(ops).at(-1).I.pop(), /does not fit its blocks/],
  "has text for a size": [(ops) => ops[0].O[0].TT.D[1].push("two"), /number is expected at byte/],
  "lacks an operator's name": [(ops) => ops.push({}), /text is missing/],
};
for (const [fault, [edit, pattern]] of Object.entries(faults)) {
  test(`a program that ${fault} is refused`, async () => {
    const { model } = loadCase("control_flow", "if/two_results", "pir");
    await assertRefused(convert(edited(model, edit)), "damaged-program", pattern);
  });
}

test("text after the program, and JSON nested without end, are refused", async () => {
  const text = chain("1.relu").model.toString();
  await assertRefused(convert(Buffer.from(text + text)), "damaged-program", /not valid JSON/);
  const deep = text.replace('"args":[]', `"args":${"[".repeat(1e6)}${"]".repeat(1e6)}`);
  await assertRefused(convert(Buffer.from(deep)), "limit-exceeded");
});

test("broken JSON within an operator, and between two, is refused", async () => {
  const text = chain(["1.relu", "1.sin"]).model.toString();
  const start = text.indexOf('{"#":"1.sin"');
  for (const [broken, pattern] of [
    [text.replace('"1.sin"', "sin"), new RegExp(`not valid JSON near byte ${start + 5}`)],
    [text.replace('{"#":"1.sin"', '["#":"1.sin"'), /not valid JSON/],
    [text.replace('{"#":"1.sin"', '1{"#":"1.sin"'), /not valid JSON/],
    [text.slice(0, start + 9), /cut short/],
  ]) {
    await assertRefused(convert(Buffer.from(broken)), "damaged-program", pattern);
  }
});

test("a program past the limit on size is refused unread", async () => {
  const megabyte = new Blob([" ".repeat(2 ** 20)]);
  const model = new Blob([chain("1.relu").model, ...Array(512).fill(megabyte)]);
  await assertRefused(convert(model), "limit-exceeded", /512 MiB/);
});

test("a chain of 100,000 operators converts", async () => {
  const { report } = await convert(chain(Array(100_000).fill("1.sin")).model);
  assert.equal(report.counts.onnxNodes, 100_000);
});
