import assert from "node:assert/strict";
import { test } from "node:test";
import { includeFaults } from "../../scripts/lib/layers.js";

const cases = [
  ["src/convert.c", '"onnx/write.h"', true],
  ["src/convert.c", '"report.h"', true],
  ["src/convert.c", '"onnx.pb-c.h"', false],
  ["src/base/arena.c", '"p2o.h"', true],
  ["src/base/arena.c", "<sys/types.h>", true],
  ["src/base/arena.c", '"ir/graph.h"', false],
  ["src/ir/graph.c", '"base/arena.h"', true],
  ["src/ir/graph.c", '"paddle/program.h"', false],
  ["src/ir/graph.c", "<paddle/program.h>", false],
  ["src/ir/graph.c", '"../onnx/write.h"', false],
  ["src/ir/graph.c", '"report.h"', false],
  ["src/lower/nn/conv.c", '"paddle/program.h"', true],
  ["src/lower/nn/conv.c", '"onnx/write.h"', false],
  ["src/lower/nn/conv.c", "<protobuf-c/protobuf-c.h>", false],
  ["src/paddle/legacy.c", '"paddle.pb-c.h"', true],
  ["src/onnx/write.c", '"lower/lowering.h"', false],
  ["src/misc/new.c", "<stdint.h>", false],
];

for (const [path, header, allowed] of cases)
  test(`${path} ${allowed ? "may" : "may not"} include ${header}`, () => {
    assert.equal(
      includeFaults(path, `/* A file. */\n#include ${header}\n`).length,
      allowed ? 0 : 1,
    );
  });
