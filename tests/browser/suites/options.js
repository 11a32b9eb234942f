import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { quoted } from "../../../web/options/shells.js";
import { adder, chain } from "../../api/programs.js";
import {
  assertClassifiesInPlace,
  decode,
  floats,
  metadataOf,
  program,
  run,
  shapes,
  weights,
} from "../../api/support.js";
import { opsetOf } from "../../operators/onnx-file.js";
import { dropAndWait, outcomeOf } from "../driver.js";
import {
  assertCommandAgrees,
  choose,
  enter,
  onDesktop,
  READY,
  testRun,
  turnOn,
  type,
  visitWithOptions,
} from "../support.js";

describe("options", () => {
  test("each reaches the model, and the command line does the same", async (t) => {
    const [model, params, dictionary] = onDesktop(t, {
      "-it's $a 模型.pdmodel": program,
      "-it's $a 模型.pdiparams": weights,
      "my dict.txt": "a\nb\n",
    });
    const page = await visitWithOptions(t, model, params);
    await outcomeOf(page, () => page.selectOption("#option-opset", "11"));
    await enter(page, "inputShape", "image", "2, 1, 32, 32");
    await enter(page, "rename", "image", "in put");
    await enter(page, "metadata", "-note", "`a` \"b\" 'c' $(d); e=f!");
    await choose(page, "dictionary", dictionary);
    for (const option of ["fp16", "dequantize", "noOptimize"]) await turnOn(page, option);

    const [file] = Object.values(await assertCommandAgrees(page, dirname(model)));
    const decoded = await decode(file);
    assert.equal(opsetOf(decoded), 11);
    assert.ok(
      decoded.graph.initializer.some(({ dataType }) => dataType === 10),
      "no float16",
    );
    assert.match(await page.locator("#model").innerText(), /in put\s+float32\s+2×1×32×32/);
    const metadata = await metadataOf(file);
    assert.deepEqual([metadata["-note"], metadata.character], ["`a` \"b\" 'c' $(d); e=f!", "a\nb"]);

    await turnOn(page, "noNms");
    assert.match(
      await page.locator("#command-line").innerText(),
      /--dequantize --no-optimize .*--no-nms/,
    );

    await dropAndWait(page, shapes.pir);
    const carriedOver = await page.locator("#options-summary code").allTextContents();
    assert.deepEqual(carriedOver, ["--opset", "--fp16", "--dequantize", "--no-optimize"]);
  });

  test("external data gives two files that belong together, and that run", async (t) => {
    const paths = onDesktop(t, { "m.pdmodel": program, "m.pdiparams": weights });
    const page = await visitWithOptions(t, ...paths);
    assert.match(await turnOn(page, "externalData"), /The two files belong together/);
    const files = await assertCommandAgrees(page, dirname(paths[0]));
    assert.deepEqual(Object.keys(files), ["m.onnx", "m.onnx.data"]);
    await assertClassifiesInPlace(join(dirname(paths[0]), "m.onnx"));

    const outcome = await testRun(page);
    assert.match(outcome, /matches the plain conversion.*float32 \d×4/s);
  });

  test("an unknown operator can be kept, replaced or cut away", async (t) => {
    const { model, weights } = adder(2, [10, 20]).source;
    const paths = onDesktop(t, {
      "m.json": chain("1.relu", "3.mine").model,
      "plus.json": model,
      "plus.pdiparams": weights,
    });
    const page = await visitWithOptions(t, paths[0]);
    const valuesFor = async (input) => {
      const [file] = Object.values(await assertCommandAgrees(page, dirname(paths[0])));
      return [...(await run(file, floats([1, 2], input)))[0].data];
    };
    const reset = () => outcomeOf(page, () => page.click("text=Reset the options"));

    const name = await page.locator("#option-replaceOp option").first().getAttribute("value");
    await type(page, "replaceOp", name);
    assert.match(await choose(page, "replaceOp", paths.slice(1)), READY);
    assert.deepEqual(await valuesFor([-1, 2]), [10, 22]);

    assert.match(await reset(), /An operator is not supported/);
    await page.locator(".box", { hasText: "relu" }).click();
    assert.match(await outcomeOf(page, () => page.click("text=End here")), READY);
    assert.deepEqual(await valuesFor([-1, 2]), [0, 2]);

    await reset();
    assert.match(await enter(page, "customOp", name, "Mine"), /The model has a custom node/);
    const [file] = Object.values(await assertCommandAgrees(page, dirname(paths[0])));
    assert.ok((await decode(file)).graph.node.some(({ opType }) => opType === "Mine"));
    assert.match(await testRun(page), /It did not run here.*Mine/s);
  });

  test("a wrong value is explained, and removing it recovers", async (t) => {
    const page = await visitWithOptions(t, shapes.pir);
    assert.match(await enter(page, "inputShape", "image", "1,2"), /An option needs correcting/);
    assert.equal(await page.locator(".download").count(), 0);
    const remove = page.locator("#option-inputShape button").first();
    assert.match(await outcomeOf(page, () => remove.click()), READY);
  });

  test("the command line is quoted for PowerShell too", () => {
    const words = ["p2o-wasm", "m (1).tar", "--input-shape", "x=1,3", "--metadata", "k=it’s '$a'"];
    assert.equal(
      quoted(words, "PowerShell"),
      "p2o-wasm 'm (1).tar' --input-shape 'x=1,3' --metadata 'k=it’’s ''$a'''",
    );
  });
});
