// The graph's card: the Paddle program or the ONNX result, laid out in a worker.

import { useEffect, useState } from "preact/hooks";
import { askWorker } from "../ask-worker.js";
import { t } from "../language.js";
import { cutOf } from "../options/names.js";
import { Button } from "../views/controls.jsx";
import { Unavailable } from "../views/on-demand.jsx";
import { Viewer } from "./viewer.jsx";

/**
 * @import { Converter } from "../converter.js"
 * @import { Drawing, Request } from "./layout-worker.js"
 */

/** @param {{ converter: Converter }} props */
export default function GraphCard({ converter }) {
  const { inspection, result, sought } = converter.state;
  const [wantsOnnx, setWantsOnnx] = useState(false);
  const [attempt, setAttempt] = useState(0);
  const [failed, setFailed] = useState(false);
  const [shown, setShown] = useState({
    drawing: /** @type {Drawing | null} */ (null),
    isOnnx: false,
  });
  const converted = wantsOnnx ? result : null;

  useEffect(() => {
    if (!sought) return;
    setWantsOnnx(false);
    document.getElementById("graph")?.scrollIntoView({ block: "nearest" });
  }, [sought]);

  useEffect(() => {
    /** @type {Request | undefined} */
    const request = converted
      ? { onnx: converted.onnx, origins: converted.report.nodes }
      : inspection?.graph;
    setFailed(false);
    if (!request) return setShown({ drawing: null, isOnnx: false });
    const work = new AbortController();
    const worker = new Worker(new URL("./layout-worker.js", import.meta.url), { type: "module" });
    askWorker(worker, request, work.signal).then(
      (drawing) => setShown({ drawing, isOnnx: Boolean(converted) }),
      () => work.signal.aborted || setFailed(true),
    );
    return () => work.abort();
  }, [converted ?? inspection, attempt]);

  const onCut = (/** @type {string[]} */ names) =>
    converter.commit({ outputs: names.map((key) => ({ key, value: "" })), noNms: false });
  const editing = { cut: cutOf(converter.state), onCut, sought };
  const placeholder = failed ? (
    <Unavailable retry={() => setAttempt(attempt + 1)} />
  ) : (
    !shown.drawing && <p class="placeholder">{t("graph.loading")}</p>
  );
  return (
    <Viewer drawing={shown.drawing} placeholder={placeholder} {...(!shown.isOnnx && editing)}>
      <h2>{t("graph.heading")}</h2>
      <div class="tabs">
        <Button aria-pressed={!converted} onClick={() => setWantsOnnx(false)}>
          Paddle
        </Button>
        <Button
          aria-pressed={Boolean(converted)}
          disabled={!result}
          onClick={() => setWantsOnnx(true)}
        >
          ONNX
        </Button>
      </div>
    </Viewer>
  );
}
