// Where the conversion stands, and the next step. The verdict stays in sight as the page scrolls.

import { useLayoutEffect, useRef } from "preact/hooks";
import { unusedParts } from "../converter.js";
import { t } from "../language.js";
import { FIELDS } from "../options/draft.js";
import { Button, Icon } from "./controls.jsx";
import { Diagnostics } from "./diagnostics.jsx";
import { Choice } from "./inputs.jsx";
import { OnDemand } from "./on-demand.jsx";
import zipAddress from "./pipeline.jsx?address";
import { verdictOf } from "./verdict.jsx";

/**
 * @import { Converter, State } from "../converter.js"
 * @import { IconName } from "./controls.jsx"
 * @import { Verdict } from "./verdict.jsx"
 */

const MAX_NAMED = 6;
const TARGET = FIELDS.find(({ name }) => name === "target");

/** @type {Record<Verdict["tone"], IconName>} */
const ICONS = {
  working: "spinner",
  waiting: "plus",
  success: "check",
  warning: "alert",
  error: "alert",
};

/** @param {{ converter: Converter }} props */
export function Status({ converter }) {
  const { state } = converter;
  const verdict = state.parts.length > 0 ? verdictOf(converter) : null;
  const heading = useRef(/** @type {HTMLHeadingElement | null} */ (null));
  // The button that brought the first files may be gone.
  useLayoutEffect(() => {
    if (!document.activeElement?.closest("#options")) heading.current?.focus();
  }, [!verdict]);
  return (
    <>
      <p id="announcer" class="unseen" role="status">
        {verdict?.heading}
      </p>
      {verdict && (
        <div id="status" class="status">
          <section class="card verdict" data-tone={verdict.tone} aria-labelledby="status-heading">
            <span class="badge">
              <Icon name={ICONS[verdict.tone]} />
            </span>
            <div class="words">
              <h2 id="status-heading" tabindex={-1} ref={heading}>
                {verdict.heading}
              </h2>
              <p class="muted">{verdict.text}</p>
            </div>
            <div class="actions">
              {verdict.buttons}
              {state.model && TARGET && (
                <Choice field={TARGET} converter={converter} attributes={{ id: "target" }} />
              )}
            </div>
          </section>
          <div class="card findings">
            {verdict.note && <p class="note">{verdict.note}</p>}
            <Unused state={state} />
            <Models converter={converter} />
            {state.matching.size > 1 && <OnDemand address={zipAddress} converter={converter} />}
            <Diagnostics converter={converter} except={verdict.explains} />
          </div>
        </div>
      )}
    </>
  );
}

/** @param {{ state: State }} props */
function Unused({ state }) {
  const idle = state.model ? unusedParts(state) : unusedParts(state).filter(isPassedOver);
  const names = [...idle.map(({ name }) => name), ...state.parts.flatMap((part) => part.unopened)];
  const more = names.splice(MAX_NAMED).length > 0 ? ["…"] : [];
  return (
    names.length > 0 && (
      <p class="note">{t("status.unused", { names: [...names, ...more].join(", ") })}</p>
    )
  );
}

/** @param {import("../files/parts.js").Part} part */
const isPassedOver = ({ kind }) => kind === "document";

/** @param {{ converter: Converter }} props */
function Models({ converter }) {
  const { matching, model: shown } = converter.state;
  const models = [...matching.keys()];
  const labelOf = (/** @type {number} */ index) => {
    const { name } = models[index];
    const namesakes = models.slice(0, index).filter((other) => other.name === name);
    return namesakes.length > 0 ? `${name} (${namesakes.length + 1})` : name;
  };
  return (
    models.length > (shown ? 1 : 0) && (
      <fieldset class="models" aria-label={t("status.models")}>
        {models.map((model, index) => (
          <Button
            key={model}
            aria-pressed={model === shown}
            onClick={() => converter.choose(model)}
          >
            {labelOf(index)}
          </Button>
        ))}
      </fieldset>
    )
  );
}
