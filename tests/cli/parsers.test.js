/** Seeded property tests. They call the parsers directly, since a process for each would be slow. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseCommand } from "../../wasm/cli/command.js";
import { FLAGS, parseFlags } from "../../wasm/cli/flags.js";
import { parseLiteral } from "../../wasm/cli/literal.js";
import { parseOptions } from "../../wasm/options.js";
import { randomness } from "../api/support.js";

const PIECES = [
  ..."ax1-=, '\"\\[]{}():\n字",
  "None",
  "True",
  "-1",
  "__proto__",
  "constructor",
  "--",
];

test("flags come back as they were written", () => {
  const { pick, some } = randomness(1);
  const text = () => `v${some(5, () => pick(PIECES)).join("")}`;
  for (let round = 0; round < 2000; round++) {
    const flags = new Map();
    const files = some(2, text);
    const words = some(6, () => pick([...FLAGS])).flatMap(([name, kind]) => {
      const value = { switch: "true", truth: pick(["true", "false"]) }[kind] ?? text();
      flags.set(name, [...(kind === "repeated" ? (flags.get(name) ?? []) : []), value]);
      return kind === "switch"
        ? [`--${name}`]
        : pick([[`--${name}`, value], [`--${name}=${value}`]]);
    });
    const line = pick([
      [...files, ...words],
      [...words, ...files],
      [...words, "--", ...files],
    ]);
    assert.deepEqual(parseFlags(line), { flags, files });
  }
});

test("any command line is accepted or is wrong usage", async () => {
  const { pick, some } = randomness(2);
  const text = () => some(6, () => pick(PIECES)).join("");
  const flag = () => `--${pick([...FLAGS.keys()])}`;
  const forms = [
    () => [flag(), text()],
    () => [flag(), `{a:${text()}}`],
    () => [flag()],
    () => [`--${text()}`],
  ];
  let accepted = 0;
  for (let round = 0; round < 5000; round++) {
    const words = ["model", ...some(3, () => pick(forms)()).flat()];
    try {
      parseOptions((await parseCommand(words)).options);
      accepted++;
    } catch (error) {
      assert.equal(error.code, "invalid-option", `${JSON.stringify(words)}: ${error.stack}`);
    }
  }
  assert.ok(accepted > 1000 && accepted < 4000, `${accepted} were accepted`);
});

test("Python literals come back as they were written", () => {
  const { pick, some, below } = randomness(3);
  const string = () => {
    const value = some(5, () => pick(PIECES)).join("");
    const quote = pick(["'", '"']);
    return [quote + value.replace(/['"\\]/g, "\\$&") + quote, value];
  };
  const literal = (depth) => {
    const number = String(below(2000) - 1000);
    if (depth === 0) return pick([string(), [number, number], ["None", null]]);
    const elements = some(3, () => [string(), literal(below(depth))]);
    const written = (write) => elements.map(write).join(pick([",", ", ", " ,\n"]));
    return pick([
      [`[${written(([, [text]]) => text)}]`, elements.map(([, [, value]]) => value)],
      [
        `{${written(([[key], [text]]) => `${key}: ${text}`)}}`,
        new Map(elements.map(([[, k], [, v]]) => [k, v])),
      ],
    ]);
  };
  for (let round = 0; round < 2000; round++) {
    const [text, value] = literal(3);
    assert.deepEqual(parseLiteral(text), value, text);
    assert.throws(() => parseLiteral(text.slice(0, -1)), SyntaxError);
  }
});
