import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { CATALOGUE } from "../../wasm/messages/zh.js";
import { englishTemplates } from "./messages.js";

const templates = englishTemplates(fileURLToPath(new URL("../..", import.meta.url)));

test("every message in src and wasm has its Chinese", () => {
  assert.ok(
    templates.has("the operator {0} is not supported") && templates.has("unknown option {0}"),
  );
  const lacking = [...templates].filter(([template]) => !CATALOGUE.has(template));
  const rows = lacking.map(([template, path]) => `  ${JSON.stringify(template)}: "", // ${path}`);
  const advice = `Translate these rows into a file of wasm/messages/zh/, and remove any that they replace.
Keep each {0} and each --flag. Write {0*} where the value is itself English words.`;
  assert.ok(lacking.length === 0, `${advice}\n${rows.join("\n")}`);
});

test("each translation is Chinese, and keeps its values and flags", () => {
  const marksOf = (text) =>
    new Set(text.replaceAll("*}", "}").match(/\{(\d+|option)\}|--[a-z][\w-]*/g));
  for (const [english, chinese] of CATALOGUE) {
    assert.deepEqual(marksOf(chinese), marksOf(english), english);
    if (templates.has(english)) assert.match(chinese, /\p{Script=Han}/u, english);
  }
});
