// A picture, with what the model found drawn over it and listed beside it.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Values } from "./run.jsx";
import { say } from "./words.js";

/** @import { Finding, Outline, Scored } from "./findings.js" */

const MAX_LISTED = 8;
const MASK_OPACITY = 140;
/** Each is dark enough for white text. */
const COLOURS = [
  "#d81b60",
  "#1e66d0",
  "#00796b",
  "#c24e00",
  "#7b3fc4",
  "#52700a",
  "#00758f",
  "#8d5524",
];

const colourOf = (/** @type {number} */ id) => COLOURS[id % COLOURS.length];
const percent = (/** @type {number} */ share) => `${share * 100}%`;
const labelOf = (/** @type {Scored} */ { id, label }) =>
  label ?? say("picture.class", { number: id });

/** @param {{ pixels: ImageData, finding?: Finding }} props */
export function Drawing({ pixels, finding }) {
  const { width, height } = pixels;
  const [chosen, setChosen] = useState(/** @type {number | null} */ (null));
  const found = finding && "outlines" in finding ? finding : null;
  const threshold = chosen ?? found?.threshold ?? 0;
  const outlines = found?.outlines.filter(({ score }) => score >= threshold) ?? [];
  return (
    <div class="drawing" data-kind={finding?.kind}>
      <div class="picture" style={{ "--ratio": width / height }}>
        <Pixels image={() => pixels} of={pixels} />
        {finding?.kind === "mask" && <Mask mask={finding} pixels={pixels} />}
        <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
          {outlines.map((outline) => (
            <polygon
              key={outline}
              points={outline.corners.join(" ")}
              stroke={colourOf(outline.id)}
            />
          ))}
        </svg>
        {finding?.kind === "boxes" &&
          outlines.map((box) => <Label key={box} box={box} pixels={pixels} />)}
      </div>
      <div class="legend">
        {found && (
          <label>
            <b>{say(`picture.${found.kind}`, { count: outlines.length })}</b>
            {` · ${say("picture.threshold")} ${threshold.toFixed(2)}`}
            <input
              type="range"
              min="0"
              max="1"
              step="0.01"
              value={threshold}
              onInput={({ currentTarget }) => setChosen(currentTarget.valueAsNumber)}
            />
          </label>
        )}
        {finding && "classes" in finding && (
          <Classes classes={finding.classes} isMask={finding.kind === "mask"} />
        )}
        {finding?.kind === "text" && <Text {...finding} />}
        {finding?.kind === "values" &&
          finding.values.map((value) => <Values key={value.name} value={value} />)}
      </div>
    </div>
  );
}

/** @param {{ image: () => ImageData, of: unknown, style?: Record<string, string> }} props */
function Pixels({ image, of, style }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useLayoutEffect(() => {
    const data = image();
    Object.assign(canvas.current ?? {}, { width: data.width, height: data.height });
    canvas.current?.getContext("2d")?.putImageData(data, 0, 0);
  }, [of]);
  return <canvas ref={canvas} style={style} />;
}

/**
 * Class 0 is the background, and stays clear.
 * @param {{ mask: Finding & { kind: "mask" }, pixels: ImageData }} props
 */
function Mask({ mask, pixels }) {
  const { ids, size, place } = mask;
  const paint = () => {
    const image = new ImageData(size.width, size.height);
    const view = new DataView(image.data.buffer);
    const colours = COLOURS.map(
      (colour) => Number.parseInt(colour.slice(1), 16) * 256 + MASK_OPACITY,
    );
    for (const [at, id] of ids.entries())
      if (id > 0) view.setUint32(4 * at, colours[id % colours.length]);
    return image;
  };
  const style = {
    left: percent(place.x / pixels.width),
    top: percent(place.y / pixels.height),
    width: percent(place.width / pixels.width),
    height: percent(place.height / pixels.height),
  };
  return <Pixels image={paint} of={mask} style={style} />;
}

/** @param {{ box: Outline, pixels: ImageData }} props */
function Label({ box, pixels }) {
  const [x, y] = box.corners[0].map((place) => Math.max(0, place));
  const style = {
    left: percent(x / pixels.width),
    top: percent(y / pixels.height),
    background: colourOf(box.id),
  };
  return <span style={style}>{`${labelOf(box)} ${box.score.toFixed(2)}`}</span>;
}

/** @param {{ classes: Scored[], isMask: boolean }} props */
function Classes({ classes, isMask }) {
  return (
    <ol class="classes">
      {classes.slice(0, MAX_LISTED).map((one) => (
        <li
          key={one.id}
          style={{
            "--share": percent(one.score),
            "--tone": isMask ? (one.id ? colourOf(one.id) : "gray") : null,
          }}
        >
          <span>{labelOf(one)}</span> <span>{`${(one.score * 100).toFixed(1)}%`}</span>
        </li>
      ))}
    </ol>
  );
}

/** @param {Finding & { kind: "text" }} finding */
function Text({ text, score, hasDictionary }) {
  if (!text) return <p>{say("picture.noText")}</p>;
  return (
    <>
      <p>
        <output dir="auto">{text}</output> <span class="muted">{score.toFixed(2)}</span>
      </p>
      {!hasDictionary && <p class="hint">{say("picture.noDictionary")}</p>}
    </>
  );
}
