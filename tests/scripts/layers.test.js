import assert from "node:assert/strict";
import { test } from "node:test";
import { callFaults, includeFaults } from "../../scripts/lib/layers.js";

const cases = [
  ["src/pipeline.c", '"write/write.h"', true],
  ["src/pipeline.c", '"report.h"', true],
  ["src/pipeline.c", '"onnx.pb-c.h"', false],
  ["src/base/arena.c", '"p2o.h"', true],
  ["src/base/arena.c", "<sys/types.h>", true],
  ["src/base/arena.c", '"ir/graph.h"', false],
  ["src/ir/graph.c", '"base/arena.h"', true],
  ["src/ir/graph.c", '"paddle/program.h"', false],
  ["src/ir/graph.c", "<paddle/program.h>", false],
  ["src/ir/graph.c", '"../write/write.h"', false],
  ["src/ir/graph.c", '"report.h"', false],
  ["src/lower/nn/conv.c", '"paddle/program.h"', true],
  ["src/lower/nn/conv.c", '"write/write.h"', false],
  ["src/lower/nn/conv.c", "<protobuf-c/protobuf-c.h>", false],
  ["src/paddle/read/legacy.c", '"paddle.pb-c.h"', true],
  ["src/write/model.c", '"lower/lowering.h"', false],
  ["src/optimize/half.c", '"target/target.h"', false],
  ["src/target/supports.c", '"paddle/program.h"', false],
  ["src/report/report.c", '"job.h"', true],
  ["src/lower/lower.c", '"job.h"', false],
  ["src/misc/new.c", "<stdint.h>", false],
];

for (const [path, header, allowed] of cases)
  test(`${path} ${allowed ? "may" : "may not"} include ${header}`, () => {
    assert.equal(
      includeFaults(path, `/* A file. */\n#include ${header}\n`).length,
      allowed ? 0 : 1,
    );
  });

const file = (name, body, kind = "") => [
  `${name}.c`,
  `${kind}void ${name}(int x)\n{\n    ${body};\n}\n`,
];

test("files that call each other in a circle are named", () => {
  const sources = new Map([file("a", "b(x)"), file("b", "c(x)"), file("c", "a(x)")]);
  assert.deepEqual(callFaults(sources), ["These files call each other: a.c -> b.c -> c.c -> a.c"]);
});

test("a comment, a text and a static function of the same name are no calls", () => {
  const [, own] = file("a", "", "static ");
  for (const back of ["/* a(x) */", 'say("a(x)")', `a(x);\n}\n${own}`])
    assert.deepEqual(callFaults(new Map([file("a", "b(x)"), file("b", back)])), []);
});
