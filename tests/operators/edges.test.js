/**
 * The recorded programs with each dynamic axis at size 1 and at size 0. An empty tensor may stop
 * the run, as runtimes' own layers do, and so may a squeeze that says so. None may give another
 * result than Paddle's, but for those in UNDEFINED.
 */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { outputsDifference } from "./compare.js";
import { runIsolated, stopRunner } from "./isolated.js";
import { decodeTensor, families, loadCases } from "./recordings.js";
import { convertCase } from "./replay.js";

/** Runs where Paddle's answer follows no rule: the size, the cases, and why. */
const UNDEFINED = [
  [
    0,
    /^(prior_box|roi_align|\w+_pool2d|generate_proposals_v2)\//,
    "the image has no rows or no columns",
  ],
  [0, /_fpn_proposals\//, "the counts no longer add up to the boxes"],
  [1, /_fpn_proposals\//, "the counts no longer add up to the boxes"],
  [1, /^(index_put\/setitem|put_along_axis\/smaller)$/, "Paddle writes out of bounds"],
  [
    1,
    /^(weight_norm|fft\/dynamic)$/,
    "the kernel or the transform does not fit, so the file stops",
  ],
  [1, /^strided_slice\/backwards_dynamic$/, "Paddle 2 makes a negative length positive"],
  [
    0,
    /^(while\/attention_cache|cached_decoder|gather|gather_tree|full_batch_size_like|reshapes\/.*)$/,
    "both results are empty, and Paddle's has other sizes than it infers itself",
  ],
];

/** Paddle leaves some results of an empty input unset: they have another dtype or rank. */
const isUnset = (outputs, recorded) =>
  !recorded.expect.any_rank &&
  recorded.runs[0].outputs.some(
    ({ dtype, shape }, i) => dtype !== outputs[i].dtype || shape.length !== outputs[i].shape.length,
  );

function edgesOf(family) {
  const text = gunzipSync(
    readFileSync(new URL(`recorded/edges/${family}.jsonl.gz`, import.meta.url)),
  );
  const rows = `${text}`.split("\n").filter(Boolean).map(JSON.parse);
  return new Map(rows.map(({ name, target, runs }) => [`${name} [${target}]`, runs]));
}

function cutShort({ dtype, shape, data }, axis, size) {
  const stride = shape.slice(axis + 1).reduce((product, each) => product * each, 1);
  const isKept = (_, i) => Math.floor(i / stride) % shape[axis] < size;
  return { dtype, shape: shape.with(axis, size), data: data.filter(isKept) };
}

async function* faultsOf(recorded, edges, opset) {
  const { bytes, diagnostics } = await convertCase(recorded, { opset, raiseOpset: true });
  const mayStop = diagnostics.some(({ code }) => code === "squeeze-checked");
  for (const { axes, size, outputs } of edges) {
    const isUndefined = UNDEFINED.some((row) => row[0] === size && row[1].test(recorded.name));
    if (isUndefined || (size === 0 && isUnset(outputs, recorded))) continue;
    const inputs = { ...recorded.runs[0].inputs };
    for (const [name, axis] of axes) inputs[name] = cutShort(inputs[name], axis, size);
    const fault = await runIsolated(bytes, Object.values(inputs)).then(
      (results) => outputsDifference(results, outputs.map(decodeTensor), recorded.expect),
      (error) => size > 0 && !mayStop && error.message.replace(/\s+/g, " ").slice(-160),
    );
    if (fault) yield `opset ${opset}, ${axes[0].join(" axis ")} of size ${size}: ${fault}`;
  }
}

const { FAMILY, CASE } = process.env;
for (const family of FAMILY?.split(",") ?? families())
  test(`${family} at sizes 0 and 1`, async (t) => {
    t.after(stopRunner);
    const edges = edgesOf(family);
    const faults = [];
    for (const recorded of loadCases({ family, pattern: CASE })) {
      const label = `${recorded.name} [${recorded.target}]`;
      const fixed = recorded.expect.options?.opset;
      for (const opset of edges.get(label)?.length ? (fixed ? [fixed] : [11, 17]) : [])
        for await (const fault of faultsOf(recorded, edges.get(label), opset))
          faults.push(`${label} ${fault}`);
    }
    assert.ok(faults.length === 0, faults.join("\n"));
  });
