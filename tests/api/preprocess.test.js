// What --preprocess does around its numbers, which tests/picture compares with the toolkits.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { convert, inspect } from "p2o-wasm";
import { Program } from "./programs.js";
import { assertRefused, bytesOf, codesOf, folderWith, metadataOf, named, run } from "./support.js";

/** Its outputs are its inputs. */
function echo(shapes = { x: [-1, 3, -1, -1] }) {
  const p = new Program();
  for (const [name, shape] of Object.entries(shapes)) p.output(`${name}.fed`, p.input(name, shape));
  return p.model;
}

const CONFIG = `Preprocess:
- {type: Resize, target_size: [1, 2], keep_ratio: false, interp: 0}
- {type: NormalizeImage, mean: [1, 2, 3], std: [1, 1, 2], is_scale: false}
- {type: Permute}
label_list: [no, 180, 猫]
`;
const model = (config = CONFIG, shapes = undefined, name = "infer_cfg.yml") =>
  named({ "m/m.json": echo(shapes), [`m/${name}`]: config });
const AUTO = { preprocess: "auto" };
const picture = { dtype: "uint8", shape: [1, 2, 1, 3], data: Uint8Array.of(11, 22, 33, 0, 0, 0) };

describe("preprocessing", () => {
  test("the picture is the only input, and side inputs follow from it", async () => {
    const shapes = { im_shape: [-1, 2], x: [-1, 3, 1, 2], scale_factor: [-1, 2] };
    const { onnx, report } = await convert(model(CONFIG, shapes), AUTO);
    const [{ name, dtype, shape }, ...others] = report.inputs;
    assert.deepEqual([name, dtype, shape[3], others], ["image", "uint8", 3, []]);
    assert.equal(report.outputs[1].shape[0], shape[0]);
    const values = (await run(onnx, picture)).map(({ data }) => [...data]);
    assert.deepEqual(values, [
      [1, 2],
      [10, 10, 20, 20, 15, 15],
      [0.5, 2],
    ]);
    assert.deepEqual(Object.keys(await metadataOf(onnx)), [
      "task",
      "labels",
      "preprocess_built_in",
    ]);
  });

  test("without the option, the labels and the steps go into the metadata", async () => {
    const { onnx, report } = await convert(model(), { metadata: { task: "mine" } });
    const { task, labels, preprocess } = await metadataOf(onnx);
    assert.deepEqual([task, JSON.parse(labels)], ["mine", ["no", "180", "猫"]]);
    assert.deepEqual(JSON.parse(preprocess), [
      { step: "resize", height: 1, width: 2, interpolation: "nearest", bytes: true },
      { step: "normalize", mean: [1, 2, 3], std: [1, 1, 2] },
    ]);
    assert.equal(report.files.config, "m/infer_cfg.yml");
    assert.deepEqual(await metadataOf((await convert(model(), { config: false })).onnx), {});
  });

  test("a config gives one result wherever it is and however it was saved", async (t) => {
    const expected = await bytesOf((await convert(model(), AUTO)).onnx);
    const windows = `\ufeff${CONFIG.replaceAll("\n", "\r\n")}`;
    const path = join(folderWith(t, { "c.yml": CONFIG }), "c.yml");
    for (const [source, options] of [
      [model(windows), AUTO],
      [model(Buffer.from(windows, "utf16le")), { preprocess: " Auto " }],
      [model(CONFIG, undefined, "infer_cfg (1).yaml"), AUTO],
      [model("a: b"), { preprocess: path }],
      [model("a: b"), { ...AUTO, config: new Blob([CONFIG]) }],
    ]) {
      assert.ok(expected.equals(await bytesOf((await convert(source, options)).onnx)));
    }
  });

  test("shapes and names are those of the new input", async () => {
    const options = { ...AUTO, inputShape: "image=n,48,w,3", rename: "image=rgb,x.fed=y" };
    for (const report of [
      (await convert(model(), options)).report,
      await inspect(model(), options),
    ]) {
      assert.deepEqual(report.inputs, [{ name: "rgb", dtype: "uint8", shape: ["n", 48, "w", 3] }]);
      assert.equal(report.outputs[0].name, "y");
    }
    const old = convert(model(), { ...AUTO, inputShape: "x=1,3,1,2" });
    await assertRefused(old, "invalid-option", /image=1,480,640,3/);
    await assertRefused(convert(model(), { ...AUTO, rename: "x.fed=image" }), "invalid-option");
  });

  test("with a picture of one size, the network is converted for the size that follows", async () => {
    const p = new Program();
    const shape = [-1, 3, -1, -1];
    const { model } = p.output("y", p.op("1.relu", [p.input("x", shape)], shape));
    const { report } = await convert(model, { preprocess: "ocr-det", inputShape: "1,720,1280,3" });
    assert.deepEqual(report.outputs[0].shape, [1, 3, 544, 960]);
    assert.ok(report.nodes.every(({ type }) => type !== "Shape"));
  });

  test("a grey model gets the picture's brightness", async () => {
    const config = "PreProcess: {transform_ops: [DecodeImage: {img_mode: GRAY}]}";
    const { onnx } = await convert(model(config, { x: [-1, 1, -1, -1] }, "inference.yml"), AUTO);
    assert.deepEqual([...(await run(onnx, picture))[0].data], [20, 0]);
  });

  test("a picture that the steps cannot bring to their size is an error, not a result", async () => {
    for (const step of ["CenterCrop: {crop_size: 2}", "Padding: {target_size: 1}"]) {
      const config = `{version: 2.0.0, _Attributes: {a: b}, Transforms: [${step}]}`;
      const { onnx } = await convert(model(config, undefined, "model.yml"), AUTO);
      await assert.rejects(run(onnx, picture), /Reshape/);
    }
  });

  test("what cannot be built in is refused by name, and converts without the option", async () => {
    for (const [source, cause] of [
      [model(CONFIG.replace("Permute", "WarpAffine")), /step WarpAffine cannot/],
      [model(CONFIG.replace("Permute", "constructor")), /step constructor cannot/],
      [model(CONFIG.replace("interp: 0", "interp: 4")), /Resize .* interp: "4"/],
      [model(CONFIG.replace("interp: 0", "mirror: true")), /Resize .* mirror: "true"/],
      [model(CONFIG.replace("target_size: [1, 2],", "")), /Resize lacks its target_size/],
      [model(CONFIG.replace("[1, 2],", "[1, 1e9],")), /target_size/],
      [model(CONFIG.replace("[1, 1, 2]", "[1, 0, 2]")), /std/],
      [model(CONFIG, { x: [-1, 3, 8, 8] }), /gives pictures of 3×1×2, but the model takes 3×8×8/],
      [model(CONFIG, { x: [-1, 3, 1, 2], mask: [-1, 2] }), /input mask/],
      [model(CONFIG, { x: [-1, 2] }), /no input for a picture/],
    ]) {
      const error = await assertRefused(convert(source, AUTO), "unsupported-preprocessing", cause);
      assert.equal(error.diagnostics[0].option, "preprocess");
      assert.ok((await metadataOf((await convert(source)).onnx)).labels);
    }
  });

  test("a config that is missing or unreadable is an error only if it was asked for", async () => {
    for (const [source, cause, notices] of [
      [named({ "m.json": echo() }), /no inference\.yml.*ocr-det/s, []],
      [model("a: b"), /does not say how/, []],
      [model(Buffer.alloc(9, 0xb6)), /not UTF-8/, ["bad-config"]],
      [model(`${CONFIG}a:\n${"- b\n".repeat(1 << 18)}`), /larger than 1 MiB/, ["bad-config"]],
      [model("a: [b"), /not valid YAML/, ["bad-config"]],
    ]) {
      await assertRefused(convert(source, AUTO), "bad-config", cause);
      assert.deepEqual(codesOf((await convert(source)).report), notices);
    }
    await assertRefused(convert(model(), { preprocess: "ocr" }), "invalid-option", /ocr-det/);
  });
});
