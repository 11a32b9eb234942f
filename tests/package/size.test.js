import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

test("the release module is at most 260 kB, gzipped", () => {
  const module = fs.readFileSync(new URL("../../dist/p2o.wasm", import.meta.url));
  const { length } = gzipSync(module);
  assert.ok(length <= 260_000, `it is ${length} bytes (a debug module is larger)`);
});
