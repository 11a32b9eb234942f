// Takes files by drop and by picker, and lists them.

import { useState } from "preact/hooks";
import { isFolder } from "../files/parts.js";
import { droppedFiles, exampleFiles, pickedFiles } from "../files/take.js";
import { formatBytes } from "../format.js";
import { t } from "../language.js";
import { Button, CloseButton, FileButton, Icon } from "./controls.jsx";

/**
 * @import { Converter } from "../converter.js"
 * @import { Batch } from "../files/take.js"
 */

const MAX_LISTED = 8;

/** Batches are taken in the order they came, however long each takes to list. */
let arrivals = Promise.resolve();

/**
 * @param {Converter} converter
 * @param {Batch | Promise<Batch>} batch
 */
function take(converter, batch) {
  // A large folder takes a while to list, and the old result must not look current.
  document.body.classList.add("listing");
  arrivals = arrivals.then(async () => {
    const { entries, unreadable } = await batch;
    document.body.classList.remove("listing");
    if (entries.length > 0) converter.add(entries);
    const values = { names: unreadable.join(", ") };
    if (values.names) converter.notify({ key: "intake.unreadable", values });
    else if (entries.length === 0) converter.notify({ key: "intake.empty" });
  });
}

/**
 * The whole window is the target, since a drop that misses would navigate away.
 * @param {Converter} converter
 */
export function acceptDrops(converter) {
  let depth = 0;
  // A drag gives no pointer events, so this ends one whose last event was lost.
  window.addEventListener("pointermove", () => {
    depth = 0;
    document.body.classList.toggle("dragging", false);
  });
  for (const type of /** @type {const} */ (["dragenter", "dragover", "dragleave", "drop"])) {
    window.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (type === "dragenter") depth++;
      if (type === "dragleave") depth--;
      if (type === "drop") {
        depth = 0;
        take(converter, droppedFiles(event.dataTransfer));
      }
      document.body.classList.toggle("dragging", depth > 0);
    });
  }
}

/** @param {{ converter: Converter }} props */
export function Intake({ converter }) {
  const { parts, notice } = converter.state;
  const onFiles = (/** @type {File[]} */ files) => take(converter, pickedFiles(files));
  const tryExample = () =>
    exampleFiles().then(
      (batch) => take(converter, batch),
      () => converter.notify({ key: "intake.example.failed" }),
    );
  const startOver = () => {
    converter.hold({ picture: null, sample: null });
    converter.remove(parts);
    document.getElementById("pick-files")?.focus();
  };
  return (
    <section id="intake" class="intake" aria-label={t("intake.label")}>
      <div class="invitation">
        <span class="badge">
          <Icon name="drop" />
        </span>
        <p class="prompt">{t("intake.prompt")}</p>
        <p class="muted">{t("intake.formats")}</p>
      </div>
      <Files converter={converter} />
      <div class="actions">
        <FileButton id="pick-files" input={{ id: "file-input", multiple: true }} onFiles={onFiles}>
          {t("intake.files")}
        </FileButton>
        <FileButton input={{ id: "folder-input", webkitdirectory: true }} onFiles={onFiles}>
          {t("intake.folder")}
        </FileButton>
        <Button id="start-over" onClick={startOver}>
          {t("intake.clear")}
        </Button>
      </div>
      <Button id="example" class="link" onClick={tryExample}>
        {t("intake.example")}
      </Button>
      <p id="notice" role="alert" data-tone="warning">
        {notice && t(notice.key, notice.values)}
      </p>
    </section>
  );
}

/** @param {{ converter: Converter }} props */
function Files({ converter }) {
  const { parts, model, matching } = converter.state;
  const [showsAll, setShowsAll] = useState(false);
  const listed = showsAll ? parts : parts.slice(-MAX_LISTED);
  const inUse = model ? [model.part, ...(matching.get(model) ?? [])] : parts;
  return (
    <ul id="files" class="files" aria-label={t("intake.held")}>
      {listed.length < parts.length && (
        <li>
          <Button class="link" onClick={() => setShowsAll(true)}>
            {t("intake.more", { count: parts.length - listed.length })}
          </Button>
        </li>
      )}
      {listed.map((part) => (
        <li key={part} class={inUse.includes(part) ? "" : "idle"}>
          <Icon name={isFolder(part) ? "folder" : "file"} />
          <span class="name" title={part.name}>
            {part.name}
          </span>
          <span class="muted">
            {formatBytes(part.entries.reduce((sum, { size }) => sum + size, 0))}
          </span>
          <CloseButton
            label={t("intake.remove", { name: part.name })}
            onClick={() => converter.remove([part])}
          />
        </li>
      ))}
    </ul>
  );
}
