// Running the result: on pictures, on seeded inputs and on a sample.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { adder, Program } from "../../api/programs.js";
import { shapes } from "../../api/support.js";
import { image, npz, probabilities } from "../../verify/support.js";
import { drop, dropAndWait } from "../driver.js";
import {
  checkOutcome,
  choose,
  onDesktop,
  testRun,
  turnOn,
  visit,
  visitWithOptions,
} from "../support.js";

/** The folder of real models, which .ci/run names. */
const models = process.env.P2O_MODELS;

/** Paints a white picture in the browser, and gives the path of its PNG file. */
async function paint(t, page, width, height, { rectangles = [], lines = [], isUpsideDown }) {
  const address = await page.evaluate(
    ([width, height, rectangles, lines, isUpsideDown]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const pen = canvas.getContext("2d");
      if (isUpsideDown) pen.setTransform(-1, 0, 0, -1, width, height);
      for (const [colour, ...place] of [["white", 0, 0, width, height], ...rectangles]) {
        pen.fillStyle = colour;
        pen.fillRect(...place);
      }
      Object.assign(pen, {
        fillStyle: "black",
        font: "32px sans-serif",
        textBaseline: "middle",
        textAlign: "center",
      });
      for (const line of lines) pen.fillText(...line);
      return canvas.toDataURL();
    },
    [width, height, rectangles, lines, isUpsideDown],
  );
  return onDesktop(t, { "picture.png": Buffer.from(address.split(",")[1], "base64") })[0];
}

const found = (page, kind) =>
  page.locator(`.drawing[data-kind=${kind}]`).waitFor({ timeout: 120_000 });

/** Where elements are on the screen, as left, top, right and bottom in the picture's pixels. */
function placesOf(page, selector) {
  return page.locator(selector).evaluateAll((elements) => {
    const picture = document.querySelector(".picture canvas");
    const { x, y, width } = picture.getBoundingClientRect();
    return elements.map((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      return [left - x, top - y, right - x, bottom - y].map((n) => (n * picture.width) / width);
    });
  });
}

function assertNear(actual, expected, tolerance) {
  assert.ok(
    expected.every((number, i) => Math.abs(actual[i] - number) <= tolerance),
    `${actual} is not ${expected}`,
  );
}

/** Finds two boxes at fixed places of the resized picture, and scales them back as detectors do. */
function detector() {
  const p = new Program();
  const classes = p.weight("a", [2, 6], [0, 0.9, 0, 0, 0, 0, 1, 0.3]);
  const places = p.weight("b", [2, 6], [0, 0, 0, 16, 0, 32, 0, 0, 8, 0, 48, 0]);
  p.input("image", [1, 3, 64, 64]);
  const inverse = p.op("1.reciprocal", [p.input("scale_factor", [1, 2])], [1, 2]);
  const plain = ["transpose_x", "transpose_y"].map((N) => ({
    N,
    AT: { "#": "0.a_bool", D: false },
  }));
  const scaled = p.op("1.matmul", [inverse, places], [1, 6], plain);
  return p.output("boxes", p.op("1.add", [classes, scaled], [2, 6])).source;
}

describe("trying the result", () => {
  test("the example ends in a picture with its classes", async (t) => {
    const page = await visit(t);
    await page.click("text=Try an example");
    await found(page, "classes");
    assert.match(await page.locator(".classes").innerText(), /^triangle\s+(9\d|100)\.\d%/);
  });

  test("boxes are labelled, in place on a wide picture, and follow the threshold", async (t) => {
    const page = await visit(t);
    const { model, weights } = detector();
    const config =
      "Preprocess: [{type: Resize, target_size: 64, keep_ratio: false}]\nlabel_list: [<b>cat, dog]";
    await drop(page, await paint(t, page, 640, 256, {}));
    await page.getByText("picture.png will be used").waitFor();
    await dropAndWait(
      page,
      ...onDesktop(t, { "m.json": model, "m.pdiparams": weights, "infer_cfg.yml": config }),
    );
    await found(page, "boxes");
    assert.deepEqual(await page.locator(".picture span").allTextContents(), ["<b>cat 0.90"]);
    assertNear((await placesOf(page, ".picture polygon"))[0], [80, 64, 480, 128], 3);
    await page.getByRole("slider").fill("0.25");
    await page.getByText("dog 0.30").waitFor();

    await drop(page, ...onDesktop(t, { "broken.jpg": "no picture" }));
    await page.getByText("broken.jpg is not a picture").waitFor();
  });

  test("a mask lies in place on a tall picture that was padded", async (t) => {
    const page = await visit(t);
    // The strongest channel is the class: red is the background.
    const p = new Program();
    const shape = [-1, 3, -1, -1];
    const { model } = p.output("scores", p.op("1.relu", [p.input("x", shape)], shape));
    const config =
      "Deploy: {transforms: [{type: ResizeByLong, long_size: 200}, {type: Padding, target_size: [256, 224]}]}";
    const rectangles = [
      ["red", 0, 0, 200, 400],
      ["lime", 40, 240, 100, 80],
    ];
    const picture = await paint(t, page, 200, 400, { rectangles });
    await dropAndWait(page, picture, ...onDesktop(t, { "m.json": model, "deploy.yaml": config }));
    await found(page, "mask");
    const [[left, top, right, bottom]] = await placesOf(page, ".picture canvas + canvas");
    const shares = await page.locator(".picture canvas + canvas").evaluate((canvas) => {
      const { data, width, height } = canvas
        .getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height);
      const [first, last] = [data.findIndex(Boolean) >> 2, data.findLastIndex(Boolean) >> 2];
      return [
        (first % width) / width,
        Math.floor(first / width) / height,
        ((last % width) + 1) / width,
        Math.ceil(last / width) / height,
      ];
    });
    const place = shares.map((share, i) =>
      i % 2 ? top + share * (bottom - top) : left + share * (right - left),
    );
    assertNear(place, [40, 240, 140, 320], 3);
  });

  test("seeded inputs give values, a typed shape stays, and NaN is no success", async (t) => {
    const [good, bad] = [1000, Number.NaN].map((value) => adder(1, [value]).source);
    const page = await visitWithOptions(
      t,
      ...onDesktop(t, { "a.json": good.model, "a.pdiparams": good.weights }),
    );
    const shape = page.getByRole("textbox", { name: "Shape of x" });
    await shape.fill("7, 1");
    await shape.press("Enter");
    const values = /y float32 7×1\s+from [\d.]+ to [\d.]+.*\n+(\d{3,4}(\.\d+)?, ){6}…/;
    const [first] = values.exec(await checkOutcome(page));
    await turnOn(page, "noOptimize");
    await page.locator("#check [data-tone]").waitFor({ state: "detached" });
    assert.equal(values.exec(await testRun(page))[0], first);

    await dropAndWait(page, ...onDesktop(t, { "b.json": bad.model, "b.pdiparams": bad.weights }));
    assert.match(await testRun(page), /does not give the right numbers.*\d NaN/s);
  });

  test("a dropped sample is the truth", async (t) => {
    const page = await visit(t);
    const turned = { ...probabilities, data: probabilities.data.toReversed() };
    const [right, wrong] = onDesktop(t, {
      "right.npz": npz({ image, output_0: probabilities }),
      "wrong.npz": npz({ image, output_0: turned }),
    });
    await dropAndWait(page, shapes.pir, right);
    assert.match(await checkOutcome(page), /gives the sample's outputs/);
    await drop(page, wrong);
    await page.getByText("It does not give the right numbers").waitFor({ timeout: 120_000 });
  });
});

describe("real models on drawn text", { skip: !models && "P2O_MODELS names no folder" }, () => {
  const model = (name) => fs.realpathSync(join(models, name));

  test("the detector finds each line, where it is", async (t) => {
    const page = await visit(t);
    const lines = [
      ["Paddle to ONNX", 180, 60],
      ["in your browser", 500, 220],
    ];
    await dropAndWait(page, model("ppocrv3-det"), await paint(t, page, 700, 300, { lines }));
    await found(page, "regions");
    const places = await placesOf(page, ".picture polygon");
    assert.equal(places.length, 2);
    for (const [i, [left, top, right, bottom]] of places.entries()) {
      assertNear([(left + right) / 2, (top + bottom) / 2], lines[i].slice(1), 8);
      assertNear([right - left, bottom - top], [250, 40], 35);
    }
  });

  test("the recogniser reads a line", async (t) => {
    const page = await visitWithOptions(t, model("ppocr-v2.0-mobile-rec-en"));
    const letters = "abcdefghijklmnopqrstuvwxyz";
    const entries = [..."0123456789", ...letters, ...letters.toUpperCase(), " "];
    await choose(page, "dictionary", onDesktop(t, { "en.txt": entries.join("\n") })[0]);
    await drop(page, await paint(t, page, 240, 44, { lines: [["Paddle2026", 120, 24]] }));
    await found(page, "text");
    assert.equal(await page.locator(".legend output").innerText(), "Paddle2026");
  });

  test("the orientation model tells a line from its upside-down copy", async (t) => {
    const page = await visit(t);
    await dropAndWait(page, model("pir-pplcnet-x025-textline-ori"));
    for (const isUpsideDown of [false, true]) {
      await drop(
        page,
        await paint(t, page, 290, 44, { lines: [["Paddle to ONNX", 145, 24]], isUpsideDown }),
      );
      const label = isUpsideDown ? /^180_degree/ : /^0_degree/;
      await page
        .locator(".classes li:first-child", { hasText: label })
        .waitFor({ timeout: 120_000 });
    }
  });
});
