// Tries the model on a picture: it is converted once more, with its preprocessing built in.

import { useEffect, useState } from "preact/hooks";
import { t } from "../language.js";
import { FileButton } from "../views/controls.jsx";
import { Drawing } from "./drawing.jsx";
import { Trouble, useRun } from "./run.jsx";
import { say } from "./words.js";

/** @import { Report } from "../../wasm/browser.js" */

const RECIPES = /** @type {const} */ (["ocr-det", "ocr-rec", "ocr-cls"]);

/**
 * PaddleOCR's exports have no config, but the shapes of their outputs tell them apart.
 * @param {Report} report
 */
function likelyRecipe({ inputs, outputs }) {
  const { shape } = outputs[0];
  if (inputs.length > 1 || inputs[0]?.shape[1] !== 3 || outputs.length > 1) return "";
  if (shape.length === 4 && shape[1] === 1) return "ocr-det";
  const isLine = !(Number(inputs[0].shape[2]) > 48);
  return isLine && shape.length === 3 ? "ocr-rec" : isLine && shape[1] === 2 ? "ocr-cls" : "";
}

/**
 * What is transparent counts as white, as it is shown.
 * @param {Blob} file
 */
async function decode(file) {
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: "none" });
  const { width, height } = bitmap;
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(width, height).getContext("2d")
  );
  context.fillStyle = "#fff";
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, width, height);
}

/** @param {import("./check.jsx").Props} props */
export function PictureTrial({ converter, report, request }) {
  const { picture } = converter.state;
  const run = useRun(report);
  const [recipe, setRecipe] = useState(likelyRecipe(report));
  const [pixels, setPixels] = useState(/** @type {ImageData | "unreadable" | null} */ (null));
  const preprocess = report.preprocessing ? "auto" : recipe;

  useEffect(() => {
    let isCurrent = true;
    setPixels(null);
    if (picture) {
      decode(picture)
        .catch(() => /** @type {const} */ ("unreadable"))
        .then((decoded) => isCurrent && setPixels(decoded));
    }
    return () => {
      isCurrent = false;
    };
  }, [picture]);
  useEffect(() => {
    if (!(pixels instanceof ImageData) || !preprocess) return run.stop();
    const { source, options } = request();
    // The picture has its own size, and runs in this browser's runtime.
    const here = { inputShape: undefined, target: undefined };
    run.start({ source, pixels, options: { preprocess, ...options, ...here } });
  }, [pixels, preprocess, report]);

  return (
    <div id="picture" class="half">
      <div class="toolbar">
        <h2>{say("picture.heading")}</h2>
        <FileButton
          input={{ accept: "image/*" }}
          onFiles={([file]) => converter.hold({ picture: file })}
        >
          {say("picture.choose")}
        </FileButton>
      </div>
      {!report.preprocessing && (
        <label class="shape">
          {say("picture.recipe")}
          <select
            value={recipe}
            onChange={({ currentTarget }) => setRecipe(Object(currentTarget).value)}
          >
            <option value="">–</option>
            {RECIPES.map((name) => (
              <option key={name} value={name}>
                {t(`option.preprocess.${name}`)}
              </option>
            ))}
          </select>
        </label>
      )}
      {!(picture && preprocess) && (
        <p class="hint">{say(preprocess ? "picture.text" : "picture.noRecipe")}</p>
      )}
      <div class="outcome" role="status">
        {pixels === "unreadable" && (
          <p data-tone="error">{say("picture.unreadable", { name: picture?.name ?? "" })}</p>
        )}
        <Trouble run={run} />
        {pixels instanceof ImageData && <Drawing pixels={pixels} finding={run.reply?.finding} />}
      </div>
    </div>
  );
}
