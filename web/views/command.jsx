// The equivalent command line, to copy.

import { useState } from "preact/hooks";
import { t } from "../language.js";
import { commandOf, filesToMove } from "../options/command-line.js";
import { FIELDS } from "../options/draft.js";
import { quoted, SHELLS } from "../options/shells.js";
import { Button } from "./controls.jsx";
import { labelOf } from "./field.jsx";

/** @param {{ state: import("../converter.js").State }} props */
export function Command({ state }) {
  const [shell, setShell] = useState(SHELLS[navigator.userAgent.includes("Windows") ? 1 : 0]);
  const [copied, setCopied] = useState("");
  if (!state.model) return null;
  const { words, leftOut } = commandOf(state, state.model);
  const line = quoted(words, shell);
  const malformed = FIELDS.filter(({ name }) => leftOut.includes(name)).map(labelOf);
  const apart = filesToMove(state, state.model);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(line);
      setCopied(line);
    } catch {
      // Without the right to the clipboard, the visitor can still press the keys.
      getSelection()?.selectAllChildren(Object(document.getElementById("command-line")));
    }
  };
  return (
    <div id="command" class="command">
      <div class="toolbar">
        <h2>{t("command.heading")}</h2>
        <select
          aria-label={t("command.shell")}
          value={shell}
          onChange={({ currentTarget }) => setShell(SHELLS[currentTarget.selectedIndex])}
        >
          {SHELLS.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <Button id="copy" aria-live="polite" onClick={copy}>
          {t(copied === line ? "command.copied" : "command.copy")}
        </Button>
      </div>
      <code id="command-line" class="line">
        {line}
      </code>
      {malformed.length > 0 && (
        <p class="hint">{t("command.leftOut", { names: malformed.join(", ") })}</p>
      )}
      {apart.length > 0 && <p class="hint">{t("command.move", { names: apart.join(", ") })}</p>}
    </div>
  );
}
