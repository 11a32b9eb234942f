// How the page names an option, in the form and in the words of a diagnostic.

import { fillIn } from "../../wasm/errors.js";
import { flagOf } from "../../wasm/options/schema.js";
import { t, wordsFor } from "../language.js";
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

/**
 * Its words, with options as flags, for `Sentence` to turn into labels.
 * @param {Diagnostic} diagnostic
 * @returns {Pick<Diagnostic, "message" | "place" | "advice">}
 */
export function wordingOf(diagnostic) {
  const { facts, place, option } = diagnostic;
  const flag = option && flagOf(option);
  return {
    message: fillIn(facts.message, flag),
    place,
    advice: facts.advice && fillIn(facts.advice, flag),
  };
}

/**
 * A diagnostic's sentence, with the form's label in the place of each flag.
 * @param {{ text: string }} props
 */
export function Sentence({ text }) {
  // A message may also start with a name, whose case must stay.
  const capitalized = text.replace(
    /^(the|an?|there|this|it|its|no) /,
    (word) => word[0].toUpperCase() + word.slice(1),
  );
  return capitalized.split(/(--inspect --json|(?<![\w"-])--[a-z][\w-]*)/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("--inspect")) return t("diagnostic.graph");
    const field = FIELDS.find(({ flag }) => flag === part);
    if (!field) return <code key={part}>{part}</code>;
    return (
      <Button key={part} class="link" onClick={() => goToField(field.name)}>
        {labelOf(field)}
      </Button>
    );
  });
}
