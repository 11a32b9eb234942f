// The options: a field for each row of the library's schema, with its errors beneath it.

import { GROUPS } from "../../wasm/options/schema.js";
import { t, wordsFor } from "../language.js";
import { FIELDS, readDraft } from "../options/draft.js";
import { Command } from "./command.jsx";
import { Button } from "./controls.jsx";
import { fieldOf, labelOf, Sentence, wordingOf } from "./field.jsx";
import { controlOf, Switch } from "./inputs.jsx";

/**
 * @import { Option } from "../../wasm/options/schema.js"
 * @import { Converter } from "../converter.js"
 */

/** @param {{ converter: Converter }} props */
export function OptionsCard({ converter }) {
  const { options } = readDraft(converter.state.draft);
  const reset = () =>
    converter.commit(Object.fromEntries(FIELDS.map(({ name }) => [name, undefined])));
  return (
    <details id="options" class="card options">
      <summary>
        {t("options.heading")}
        <span id="options-summary" class="muted">
          {FIELDS.filter(({ name }) => name in options).map(({ flag }) => (
            <code key={flag} class="flag">
              {flag}
            </code>
          ))}
        </span>
      </summary>
      <form onSubmit={(event) => event.preventDefault()}>
        {[...Map.groupBy(FIELDS, ({ group }) => group)].map(([group, fields]) => (
          <div key={group} class="section">
            <h2>{wordsFor(`options.${group}`) ?? GROUPS[group]}</h2>
            {fields.map((field) => (
              <Field key={field.name} field={field} converter={converter} />
            ))}
          </div>
        ))}
        <Button class="link" onClick={reset}>
          {t("options.reset")}
        </Button>
      </form>
      <Command state={converter.state} />
    </details>
  );
}

/** @param {{ field: Option, converter: Converter }} props */
function Field({ field, converter }) {
  const { name, flag, help } = field;
  const Control = controlOf(field);
  const faults = converter.state.diagnostics.filter((one) => fieldOf(one) === field);
  const title = (
    <>
      {labelOf(field)} <code>{flag}</code>
    </>
  );
  const isSwitch = Control === Switch;
  const Frame = isSwitch ? "div" : "fieldset";
  const attributes = {
    id: `option-${name}`,
    "aria-describedby": `${name}-hint`,
    "aria-invalid": faults.some(({ severity }) => severity !== "warning"),
  };
  return (
    <Frame id={`field-${name}`} class={isSwitch ? "field switch" : "field"}>
      {!isSwitch && <legend>{title}</legend>}
      <Control field={field} converter={converter} attributes={attributes} />
      {isSwitch && <label for={attributes.id}>{title}</label>}
      <div id={`${name}-hint`} class="hint">
        {faults.map((fault) => (
          <p
            key={fault}
            class="fault"
            data-tone={fault.severity === "warning" ? "warning" : "error"}
          >
            <Sentence text={wordingOf(fault).message} />
          </p>
        ))}
        {wordsFor(`option.${name}.hint`) ?? help}
      </div>
    </Frame>
  );
}
