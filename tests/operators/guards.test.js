/** Where a file is right only under a condition, it must fail on inputs that break it. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { convert } from "../../wasm/node.js";
import { runModel } from "./onnx-file.js";
import { loadCase } from "./recordings.js";

/** The tensor with its first axis repeated. */
const doubled = ({ dtype, shape: [first, ...rest], data }) => ({
  dtype,
  shape: [2 * first, ...rest],
  data: new data.constructor([...data, ...data]),
});

for (const [family, name, perImage] of [
  ["detection_regions", "roi_align/lod", "X"],
  ["detection_regions", "roi_pool/lod", "X"],
  ["detection_boxes", "box_clip/two_boxes", "ImInfo"],
  ["detection_boxes", "box_clip/one_row", "ImInfo"],
]) {
  test(`${name} runs one image and fails on two`, async () => {
    const { source, runs } = loadCase(family, name, "legacy");
    const { onnx } = await convert(source);
    const bytes = new Uint8Array(await onnx.arrayBuffer());
    const run = (inputs) => runModel(bytes, [Object.values(inputs)], { optimize: true });
    const { inputs, outputs } = runs[0];

    const [[output]] = await run(inputs);
    assert.deepEqual(output.shape, outputs[0].shape);
    await assert.rejects(run({ ...inputs, [perImage]: doubled(inputs[perImage]) }), /reshape/i);
  });
}

async function runner(family, name, target) {
  const { source, runs } = loadCase(family, name, target);
  const bytes = new Uint8Array(await (await convert(source)).onnx.arrayBuffer());
  return { inputs: runs[0].inputs, run: (...inputs) => runModel(bytes, [inputs]) };
}

test("a batch that becomes a LoD fails at the first operator that needs the LoD", async () => {
  const { inputs, run } = await runner("exactness", "lod/unpadded", "legacy");
  await run(inputs.x, inputs.lengths);
  await assert.rejects(run(doubled(inputs.x), doubled(inputs.lengths)), /sequence_pool/);
});

test("squeeze() inside a model fails where a dynamic size is 1", async () => {
  const { inputs, run } = await runner("exactness", "squeeze/inside", "pir");
  await run(inputs.x);
  await assert.rejects(
    run({ ...inputs.x, shape: [1, 1, 3], data: inputs.x.data.slice(0, 3) }),
    /squeeze/,
  );
});
