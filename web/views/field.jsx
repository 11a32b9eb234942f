// How the page names an option, in the form and in the words of a diagnostic.

import { flagOf } from "../../wasm/options/schema.js";
import { explain, t, wordsFor } from "../language.js";
import { FIELDS } from "../options/draft.js";
import { Button } from "./controls.jsx";

/**
 * @import { Diagnostic } from "../../wasm/browser.js"
 * @import { Option } from "../../wasm/options/schema.js"
 */

/** @param {Option} field */
export const labelOf = ({ name, flag }) => wordsFor(`option.${name}`) ?? flag;

/**
 * The field that a diagnostic finds fault with. One notice does so, beside an operator's error.
 * @param {Diagnostic} diagnostic
 */
export function fieldOf({ option, severity, code }) {
  const isFault = severity !== "notice" || code === "shapes-given";
  return FIELDS.find(({ name }) => isFault && name === option);
}

/** @param {string} name */
export function goToField(name) {
  const field = document.getElementById(`field-${name}`);
  field?.closest("details")?.setAttribute("open", "");
  field?.scrollIntoView({ block: "center" });
  Object(field?.querySelector("input, select, button")).focus({ preventScroll: true });
}

/** No name in a model or a path holds a NUL, so it can set off the options in a sentence. */
const MARK = "\0";

/**
 * Its words, for `Sentence` to show.
 * @param {Diagnostic} diagnostic
 */
export function wordingOf(diagnostic) {
  return explain(diagnostic, (option) => MARK + option + MARK);
}

/**
 * A diagnostic's sentence, with the form's label for each option.
 * @param {{ text: string }} props
 */
export function Sentence({ text }) {
  // A message may also start with a name, whose case must stay.
  const capitalized = text.replace(
    /^(the|an?|there|this|it|its|no) /,
    (word) => word[0].toUpperCase() + word.slice(1),
  );
  return capitalized.split(MARK).map((part, index) => {
    if (index % 2 === 0) return part.replace(/--inspect( --json)?/, t("diagnostic.graph"));
    const field = FIELDS.find(({ name }) => name === part);
    if (!field) return wordsFor(`option.${part}`) ?? <code key={part}>{flagOf(part)}</code>;
    return (
      <Button key={part} class="link" onClick={() => goToField(part)}>
        {labelOf(field)}
      </Button>
    );
  });
}
