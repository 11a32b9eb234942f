// The library's check of the result, with each output's range and first values.

import { useEffect, useState } from "preact/hooks";
import { formatShape, formatTime } from "../format.js";
import { Button, CloseButton, FileButton } from "../views/controls.jsx";
import { TextBox } from "../views/inputs.jsx";
import { brief, Trouble, useRun, Values } from "./run.jsx";
import { say } from "./words.js";

/**
 * @import { Report, Verification } from "../../wasm/browser.js"
 * @import { Converter } from "../converter.js"
 * @import { Request } from "./run-worker.js"
 * @typedef {{ converter: Converter, report: Report, request: () => Request }} Props
 */

/** What was typed for each input of each model, which outlasts a change of options. */
const typedShapes = new WeakMap();

/** @param {Props} props */
export function Check({ converter, report, request }) {
  const { sample, model } = converter.state;
  const run = useRun(report);
  const [shapes, setShapes] = useState(typedShapes.get(Object(model)) ?? {});
  typedShapes.set(Object(model), shapes);
  const dynamic = sample
    ? []
    : report.inputs.filter(({ shape }) => shape.some((size) => typeof size === "string"));
  const start = () => {
    const { source, options } = request();
    const verifyShape = Object.fromEntries(
      dynamic.filter(({ name }) => shapes[name]?.trim()).map(({ name }) => [name, shapes[name]]),
    );
    run.start({ source, options: { ...options, verifyShape, sample: sample ?? undefined } });
  };
  useEffect(() => (sample ? start() : run.stop()), [sample, report]);
  return (
    <div id="check" class="half">
      <div class="toolbar">
        <h2>{say("check.heading")}</h2>
        <Button id="run" onClick={run.isRunning ? run.stop : start}>
          {say(run.isRunning ? "stop" : "check.start")}
        </Button>
      </div>
      <p class="hint">{say("check.text")}</p>
      <div class={sample ? "row" : "row blank"}>
        <div>
          <FileButton
            class="picker"
            input={{ accept: ".npz" }}
            onFiles={([file]) => converter.hold({ sample: file })}
          >
            <span>{sample?.name ?? say("check.sample")}</span>
          </FileButton>
        </div>
        <CloseButton
          label={say("check.noSample")}
          onClick={() => converter.hold({ sample: null })}
        />
      </div>
      {dynamic.map(({ name, shape }) => (
        <div key={name} class="shape">
          <span>{say("check.shape", { name })}</span>
          <TextBox
            label={say("check.shape", { name })}
            placeholder={formatShape(shape, ",")}
            value={shapes[name] ?? ""}
            onText={(text) => setShapes({ ...shapes, [name]: text })}
            onEnter={start}
          />
        </div>
      ))}
      <div class="outcome" role="status">
        {run.reply?.verification && <Verdict verification={run.reply.verification} />}
        <Trouble run={run} />
        {run.reply?.verification?.runs.slice(-1).map((last) => (
          <LastRun key={last} {...last} />
        ))}
      </div>
    </div>
  );
}

/** @param {{ verification: Verification }} props */
function Verdict({ verification: { verdict, truth, runs } }) {
  if (runs.length === 0) return <p data-tone="error">{say("failed")}</p>;
  if (verdict !== "matches")
    return <p data-tone={verdict === "differs" ? "error" : "warning"}>{say(`check.${verdict}`)}</p>;
  return (
    <p data-tone="success">
      {say(truth === "plain" ? "check.matches.plain" : "check.matches.sample")}
    </p>
  );
}

/** @param {Verification["runs"][number]} run */
function LastRun({ inputs, outputs, milliseconds }) {
  const given = inputs.map(({ name, shape }) => `${name} ${formatShape(shape, "×")}`).join(", ");
  return (
    <>
      <p class="muted">{say("check.run", { inputs: given, time: formatTime(milliseconds) })}</p>
      {outputs.map((value) => {
        const { name, verdict, error, bound } = value;
        const note = /empty|unstable/.test(verdict)
          ? say("check.open")
          : error !== null && say("check.error", { error: brief(error), bound: brief(bound) });
        return <Values key={name} value={value} note={note} />;
      })}
    </>
  );
}
