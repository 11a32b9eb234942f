// A view whose code is fetched when it is first shown.

import { useEffect, useState } from "preact/hooks";
import { t } from "../language.js";
import { loadModule } from "../load.js";
import { Button } from "./controls.jsx";

/**
 * @import { ComponentType } from "preact"
 * @import { Converter } from "../converter.js"
 */

/** @type {Map<string, ComponentType<{ converter: Converter }>>} */
const views = new Map();

/** @param {{ address: string, converter: Converter }} props */
export function OnDemand({ address, converter }) {
  const [outcome, setOutcome] = useState("");
  const load = async () => {
    if (views.has(address)) return;
    try {
      views.set(address, (await loadModule(address)).default);
      setOutcome("loaded");
    } catch {
      setOutcome("failed");
    }
  };
  useEffect(() => void load(), [converter.state.inspection]);
  const View = views.get(address);
  if (View) return <View converter={converter} />;
  return outcome === "failed" && <Unavailable retry={load} />;
}

/** @param {{ retry: () => void }} props */
export function Unavailable({ retry }) {
  useEffect(() => {
    addEventListener("online", retry);
    return () => removeEventListener("online", retry);
  });
  return (
    <p class="placeholder">
      {t("page.unavailable")}{" "}
      <Button class="link" onClick={retry}>
        {t("page.retry")}
      </Button>
    </p>
  );
}
