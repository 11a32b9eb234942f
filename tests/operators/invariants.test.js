/** The replay counts nodes wherever they are, so here the loop's body itself is checked. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeModel } from "./onnx-file.js";
import { loadCase } from "./recordings.js";
import { convertCase } from "./replay.js";

test("a product that is the same in every trip is computed before the loop", async () => {
  const { bytes } = await convertCase(loadCase("simplify_products", "invariant", "pir"), {});
  const { graph } = decodeModel(bytes);
  const body = graph.node.find(({ opType }) => opType === "Loop").attribute[0].g;
  const products = ({ node }) => node.filter(({ opType }) => opType === "MatMul").length;
  assert.deepEqual([products(graph), products(body)], [1, 1]);
});
