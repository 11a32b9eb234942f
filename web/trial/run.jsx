// Runs in the worker, and what the two halves of the card say of one in common.

import { useEffect, useRef, useState } from "preact/hooks";
import { askWorker } from "../ask-worker.js";
import { formatNumber, formatShape } from "../format.js";
import { Sentence, wordingOf } from "../views/field.jsx";
import { say } from "./words.js";

/**
 * @import { Summary } from "./findings.js"
 * @import { Reply, Request } from "./run-worker.js"
 */

/** @param {unknown} subject A run is dropped when this changes. */
export function useRun(subject) {
  const [reply, setReply] = useState(/** @type {Reply | "running" | null} */ (null));
  const current = useRef(new AbortController());
  const stop = () => {
    current.current.abort();
    setReply(null);
  };
  const start = async (/** @type {Request} */ request) => {
    current.current.abort();
    current.current = new AbortController();
    const { signal } = current.current;
    setReply("running");
    const worker = new Worker(new URL("./run-worker.js", import.meta.url), { type: "module" });
    const answer = await askWorker(worker, request, signal).catch(() => ({ isUnavailable: true }));
    if (!signal.aborted) setReply(answer);
  };
  useEffect(() => stop, [subject]);
  return { reply: reply === "running" ? null : reply, isRunning: reply === "running", start, stop };
}

/** @param {{ run: ReturnType<typeof useRun> }} props */
export function Trouble({ run: { reply, isRunning } }) {
  if (isRunning) return <p class="muted">{say("loading")}</p>;
  if (reply?.isUnavailable) return <p data-tone="error">{say("unavailable")}</p>;
  const errors = reply?.diagnostics?.filter(({ severity }) => severity === "error") ?? [];
  return (
    <>
      {!reply?.verification && (reply?.error || errors[0]) && (
        <p data-tone="error">{say("failed")}</p>
      )}
      {reply?.error && <samp lang="en">{reply.error}</samp>}
      {errors.map(wordingOf).map(({ message, advice }) => (
        <p key={message}>
          <Sentence text={message} />
          {advice && (
            <span class="hint advice">
              <Sentence text={advice} />
            </span>
          )}
        </p>
      ))}
    </>
  );
}

/** @param {number} number */
export const brief = (number) =>
  formatNumber(Number.isInteger(number) ? number : Number(number.toPrecision(4)));

/** @param {{ value: Summary, note?: string | false }} props */
export function Values({ value: { name, dtype, shape, min, max, nanCount, first }, note }) {
  const count = shape.reduce((product, size) => product * size, 1);
  const facts = [
    count > nanCount && say("check.range", { min: brief(min), max: brief(max) }),
    nanCount > 0 && say("check.nan", { count: nanCount }),
    note,
  ];
  return (
    <div class="values">
      <code>
        <b>{name}</b> <span class="muted">{`${dtype} ${formatShape(shape, "×")}`}</span>
      </code>
      <p>{facts.filter(Boolean).join(" · ")}</p>
      <samp>{[...first.map(brief), ...(count > first.length ? ["…"] : [])].join(", ")}</samp>
    </div>
  );
}
