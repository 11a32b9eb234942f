// A view whose code is fetched when it is first shown.

import { useEffect, useState } from "preact/hooks";
import { t } from "../language.js";
import { Button } from "./controls.jsx";

/**
 * @import { ComponentType } from "preact"
 * @import { Converter } from "../converter.js"
 */

/** @type {Map<string, ComponentType<{ converter: Converter }>>} */
const views = new Map();
let failures = 0;

/** @param {{ address: string, converter: Converter }} props */
export function OnDemand({ address, converter }) {
  const [outcome, setOutcome] = useState("");
  const load = async () => {
    if (views.has(address)) return;
    try {
      // A browser remembers that a module failed, so each new try has an address of its own.
      views.set(address, (await import(/* @vite-ignore */ `${address}#${failures}`)).default);
      setOutcome("loaded");
    } catch {
      failures++;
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
