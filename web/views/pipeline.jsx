// Converts every model, and saves the results as one zip.

import { BlobReader, BlobWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { useEffect, useState } from "preact/hooks";
import { convertAll } from "../../wasm/browser.js";
import { failureOf } from "../converter.js";
import { everyModel } from "../files/match.js";
import { save } from "../files/save.js";
import { t } from "../language.js";
import { lastingOf, readDraft } from "../options/draft.js";
import { Button, Icon } from "./controls.jsx";
import { Sentence, wordingOf } from "./field.jsx";

/**
 * @import { Diagnostic } from "../../wasm/browser.js"
 * @import { Converter, State } from "../converter.js"
 * @typedef {{ model: string, name?: string, diagnostics: Diagnostic[] }} Line
 */

const NAME = "onnx-models.zip";

/**
 * @param {State} state
 * @param {AbortSignal} signal
 * @returns {Promise<Line[]>}
 */
async function saveAll({ matching, draft }, signal) {
  const { options } = readDraft(lastingOf(draft));
  const outcomes = await convertAll(everyModel(matching), { ...options, signal });
  const files = outcomes.flatMap(({ conversion: one }) =>
    one ? [{ path: one.name, data: one.onnx }, ...one.externalData] : [],
  );
  // Weights hardly compress.
  const zip = new ZipWriter(new BlobWriter(), { level: 0, useWebWorkers: false, signal });
  for (const { path, data } of files) await zip.add(path, new BlobReader(data));
  if (files.length > 0) save({ path: NAME, data: await zip.close() });
  return outcomes.map(({ model, conversion, error }) => ({
    model,
    name: conversion?.name,
    diagnostics: (conversion?.report ?? error)?.diagnostics ?? [],
  }));
}

/** @param {{ converter: Converter }} props */
export default function Zip({ converter }) {
  const [work, setWork] = useState(/** @type {AbortController | null} */ (null));
  const [lines, setLines] = useState(/** @type {Line[]} */ ([]));
  useEffect(() => () => work?.abort(), [work]);
  useEffect(() => {
    setWork(null);
    setLines([]);
  }, [converter.state.parts]);
  const start = async () => {
    const started = new AbortController();
    setWork(started);
    setLines([]);
    const outcome = await saveAll(converter.state, started.signal).catch((error) => [
      { model: NAME, ...failureOf(error) },
    ]);
    if (started.signal.aborted) return;
    setLines(outcome);
    setWork(null);
  };
  return (
    <div class="zip">
      <Button id="zip" onClick={work ? () => setWork(null) : start}>
        <Icon name={work ? "spinner" : "download"} />
        {t(work ? "status.cancel" : "zip.start")}
      </Button>
      <div role="status">
        {lines.map(({ model, name, diagnostics }) => (
          <p key={model} data-tone={name ? "success" : "error"}>
            <span class="tag">{name ?? t("zip.failed")}</span> {model}
            {diagnostics
              .filter(({ severity }) => severity !== "notice")
              .map((one) => [" · ", <Sentence key={one} text={wordingOf(one).message} />])}
          </p>
        ))}
        <p class="hint">{t("zip.hint")}</p>
      </div>
    </div>
  );
}
