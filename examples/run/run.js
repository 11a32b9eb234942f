// Converts a Paddle model in the page, and runs it in onnxruntime-web.

import { InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { convert } from "p2o-wasm";

const SIDE = 32;

/** The model's classes, in its order, each with an outline to draw. */
const OUTLINES = {
  circle: "M6 16a10 10 0 1 0 20 0a10 10 0 1 0 -20 0",
  square: "M8 8h16v16h-16z",
  triangle: "M16 6l10 18h-20z",
  cross: "M13 6h6v7h7v6h-7v7h-6v-7h-7v-6h7z",
};

const choice = /** @type {HTMLSelectElement} */ (document.querySelector("select"));
const status = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));
const canvas = /** @type {CanvasRenderingContext2D} */ (
  document.querySelector("canvas")?.getContext("2d")
);

/** @param {string} name */
async function fetchModelFile(name) {
  return (await fetch(`../model/${name}`)).blob();
}

/** @param {string} outline */
function picture(outline) {
  canvas.clearRect(0, 0, SIDE, SIDE);
  canvas.fill(new Path2D(outline));
  const { data } = canvas.getImageData(0, 0, SIDE, SIDE);
  const opacity = Float32Array.from(
    { length: SIDE * SIDE },
    (_, pixel) => data[pixel * 4 + 3] / 255,
  );
  return new Tensor(opacity, [1, 1, SIDE, SIDE]);
}

/** @param {InferenceSession} session */
async function classify(session) {
  const results = await session.run({
    image: picture(Object.values(OUTLINES)[choice.selectedIndex]),
  });
  const scores = /** @type {Float32Array} */ (results[session.outputNames[0]].data);
  const best = scores.indexOf(Math.max(...scores));
  status.textContent = `The model sees a ${Object.keys(OUTLINES)[best]} (${scores[best].toFixed(2)}).`;
}

try {
  const { onnx, externalData } = await convert({
    model: await fetchModelFile("shapes.json"),
    weights: await fetchModelFile("shapes.pdiparams"),
  });
  const session = await InferenceSession.create(await onnx.arrayBuffer(), { externalData });
  await classify(session);
  choice.onchange = () => classify(session);
  choice.disabled = false;
} catch (error) {
  status.textContent = String(error);
}
