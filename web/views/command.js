// The equivalent command line, to copy.

import { commandLine, SHELLS } from "../command-line.js";
import { button, byId, fill, html } from "../dom.js";
import { t } from "../language.js";

let shell = SHELLS[navigator.userAgent.includes("Windows") ? 1 : 0];

/** @param {import("../converter.js").State} state */
export function showCommand(state) {
  const box = byId("command");
  box.hidden = state.entries.length === 0;
  if (box.hidden) return;

  const line = html("code", { id: "command-line", class: "line" }, commandLine(state, shell));
  const shells = html(
    "select",
    { id: "shell", "aria-label": t("command.shell") },
    SHELLS.map((name) => html("option", { selected: name === shell }, name)),
  );
  shells.onchange = () => {
    shell = SHELLS[shells.selectedIndex];
    showCommand(state);
  };
  const copy = button({ id: "copy", "aria-live": "polite" }, t("command.copy"));
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(line.textContent);
      copy.textContent = t("command.copied");
    } catch {
      // Without the right to the clipboard, the visitor can still press the keys.
      getSelection()?.selectAllChildren(line);
    }
  };
  fill(
    box,
    html("div", { class: "toolbar" }, html("h2", {}, t("command.heading")), shells, copy),
    line,
  );
}
