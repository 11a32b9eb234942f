// Takes files by drop and by picker, and lists them.

import { button, byId, fill, html, icon } from "../dom.js";
import { droppedFiles, exampleFiles, pickedFiles, rootOf } from "../files.js";
import { formatBytes } from "../format.js";
import { t } from "../language.js";

/** @import { Entry } from "../files.js" */

const MAX_LISTED = 8;

export function pickFiles() {
  byId("file-input").click();
}

/**
 * @param {{ take: (batch: Promise<Entry[]> | Entry[], startsAfresh?: boolean) => void,
 *   clear: () => void }} actions
 */
export function setUpIntake({ take, clear }) {
  fill(byId("drop-badge"), icon("drop"));
  byId("pick-files").onclick = pickFiles;
  byId("pick-folder").onclick = () => byId("folder-input").click();
  byId("example").onclick = () => take(exampleFiles(), true);
  byId("start-over").onclick = clear;
  for (const id of ["file-input", "folder-input"]) {
    const input = /** @type {HTMLInputElement} */ (byId(id));
    input.onchange = () => {
      if (input.files?.length) take(pickedFiles(input.files));
      input.value = ""; // Or the same file could not be chosen twice.
    };
  }
  acceptDrops((transfer) => take(droppedFiles(transfer).then(notEmpty)));
}

/** @param {Entry[]} entries */
function notEmpty(entries) {
  if (entries.length === 0) throw new Error(t("intake.empty"));
  return entries;
}

/**
 * The whole window is the target, since a drop that misses would navigate away.
 * @param {(transfer: DataTransfer) => void} onDrop
 */
function acceptDrops(onDrop) {
  let depth = 0;
  for (const type of /** @type {const} */ (["dragenter", "dragover", "dragleave", "drop"])) {
    window.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (type === "dragenter") depth++;
      if (type === "dragleave") depth--;
      if (type === "drop") {
        depth = 0;
        onDrop(event.dataTransfer);
      }
      document.body.classList.toggle("dragging", depth > 0);
    });
  }
}

/**
 * @param {Entry[]} entries
 * @param {(root: string) => void} remove
 */
export function showFiles(entries, remove) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const entry of entries) {
    sizes.set(rootOf(entry), (sizes.get(rootOf(entry)) ?? 0) + entry.data.size);
  }
  const items = [...sizes].slice(0, MAX_LISTED).map(([name, size], index) =>
    html(
      "li",
      {},
      icon(entries.some(({ path }) => path === name) ? "file" : "folder"),
      html("span", { class: "name", title: name }, name),
      html("span", { class: "muted" }, formatBytes(size)),
      button(
        {
          id: `remove-${index}`,
          class: "quiet small",
          "aria-label": t("intake.remove", { name }),
          onclick: () => remove(name),
        },
        icon("close"),
      ),
    ),
  );
  const count = sizes.size - items.length;
  fill(
    byId("files"),
    items,
    count > 0 && html("li", { class: "muted" }, t("intake.more", { count })),
  );
}
