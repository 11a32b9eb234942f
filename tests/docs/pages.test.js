import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { diagnosticCodes } from "./diagnostics-page.js";
import { freshText, pages, pathOf } from "./pages.js";

for (const page of Object.keys(pages))
  test(`docs/${page} says what its tables' sources do`, () => {
    const advice = "Run `node tests/docs/pages.js`.";
    assert.ok(readFileSync(pathOf(page), "utf8") === freshText(page), advice);
  });

const known = new Set(diagnosticCodes().map(({ code }) => code));

test("every diagnostic code that a release has given is still in the table", () => {
  const released = `
    bad-archive bad-dictionary cancelled compiled-program custom-node damaged-program
    damaged-weights dictionary-size dictionary-spaces flag-ignored fp16-overflow input-changed
    internal-error invalid-operator invalid-option invalid-source limit-exceeded
    linked-weights-apart missing-program missing-weights needs-static-shape newer-format
    not-a-program not-weights one-sequence-per-call opset-raised opset-too-low out-of-memory
    output-is-input output-renamed precision-loss random-output read-failed
    several-models swapped-arguments training-program unknown-model unread-argument unreadable-file
    unsupported-argument unsupported-operator unsupported-type wasm-unavailable weights-guessed
    weights-mismatch write-failed`;
  assert.deepEqual(
    released.match(/\S+/g).filter((code) => !known.has(code)),
    [],
  );
});

test("every code that JavaScript can give is in the table", () => {
  const folder = new URL("../../wasm/", import.meta.url);
  const typedefs = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".js"))
    .flatMap(
      (name) =>
        readFileSync(new URL(name, folder), "utf8").match(/@typedef \{\([^@]*\)\} Code\b/g) ?? [],
    );
  const codes = [...typedefs.join().matchAll(/\| "([\w-]+)"/g)].map((match) => match[1]);
  assert.ok(codes.length > 0, "the type Code was not found");
  assert.deepEqual(
    codes.filter((code) => !known.has(code)),
    [],
  );
});
