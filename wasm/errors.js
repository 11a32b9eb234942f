/** @import { BaseReport, Diagnostic, Wording } from "./types.js" */

/**
 * The diagnostic codes that JavaScript gives. src/base/codes.def has the meaning of each.
 * @typedef {(
 *   | "invalid-option" | "invalid-source" | "unreadable-file" | "input-changed" | "missing-program"
 *   | "missing-weights" | "weights-mismatch" | "several-models" | "unknown-model"
 *   | "swapped-arguments" | "weights-guessed" | "bad-archive" | "archives-skipped" | "limit-exceeded"
 *   | "bad-dictionary" | "dictionary-size" | "dictionary-spaces" | "dictionary-left-out"
 *   | "output-is-input" | "write-failed" | "linked-weights-apart" | "bad-link" | "flag-ignored"
 *   | "verify-mismatch" | "verify-unproven" | "verify-partial" | "verify-unavailable" | "bad-sample"
 *   | "bad-config" | "unsupported-preprocessing"
 *   | "cancelled" | "wasm-unavailable" | "out-of-memory" | "internal-error"
 * )} Code
 */

/** A model could not be converted or inspected. */
export class ConversionError extends Error {
  /**
   * @param {Diagnostic[]} diagnostics
   * @param {BaseReport | null} [report]
   */
  constructor(diagnostics, report = null) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    super(errors.map(describe).join("\n"));
    this.name = "ConversionError";
    /** The code of the first error. */
    this.code = errors[0]?.code ?? "internal-error";
    /** Every error, warning and notice. */
    this.diagnostics = diagnostics;
    /** What is known of the model; null if the failure came before it was read. */
    this.report = report;
  }
}

/** @param {Diagnostic} diagnostic */
function describe(diagnostic) {
  return [fillIn(headline(diagnostic), diagnostic.option), diagnostic.advice]
    .filter(Boolean)
    .join("\n  ");
}

/**
 * A diagnostic's message with its operator, place and count.
 * @param {Diagnostic} diagnostic
 * @param {Wording | string | null} [place]
 */
export function headline(diagnostic, place = diagnostic.place) {
  const { message, operator, count, facts } = diagnostic;
  const cause =
    operator && !message.includes(operator) ? say`${operator}: ${facts.message}` : facts.message;
  if (!place) return cause;
  return count > 1
    ? say`${cause} (${count} times, first at ${place})`
    : say`${cause} (at ${place})`;
}

/**
 * English words, as a template and its values, so that a catalogue can translate them. `{option}`
 * stands for the option that the diagnostic concerns.
 * @typedef {Wording} Phrase
 * @param {TemplateStringsArray} parts
 * @param {unknown[]} values
 * @returns {Phrase}
 */
export function say(parts, ...values) {
  const template = parts.reduce((before, part, index) => `${before}{${index - 1}}${part}`);
  const isWording = (/** @type {any} */ value) => typeof value?.template === "string";
  return {
    template,
    values: values.map((value) => (isWording(value) ? Object(value) : String(value))),
  };
}

/**
 * @param {Wording | string} words
 * @param {string | null} [option] Its name, for this reader.
 * @returns {string}
 */
export function fillIn(words, option) {
  if (typeof words === "string") return words;
  return words.template.replace(/\{(\d+|option)\}/g, (slot, index) =>
    fillIn(words.values[index] ?? option ?? slot, option),
  );
}

/** @type {(diagnostic: Diagnostic, advice: Phrase) => void} */
export function advise(diagnostic, advice) {
  diagnostic.facts.advice = advice;
  diagnostic.advice = fillIn(advice, diagnostic.option);
}

/**
 * @param {Diagnostic["severity"]} severity
 * @param {Code} code
 * @param {Phrase | string} cause
 * @param {Phrase | string | null} [remedy]
 * @param {string | null} [option] The library's option that it concerns.
 * @returns {Diagnostic}
 */
export function diagnostic(severity, code, cause, remedy = null, option = null) {
  const plain = (/** @type {Phrase | string} */ words) =>
    typeof words === "string" ? { template: words, values: [] } : words;
  const facts = { message: plain(cause), advice: remedy ? plain(remedy) : null, place: null };
  return {
    severity,
    class: severity === "error" ? "error" : "fact",
    code,
    message: fillIn(facts.message, option),
    operator: null,
    place: null,
    count: 1,
    advice: facts.advice && fillIn(facts.advice, option),
    option,
    facts,
  };
}

/** @typedef {Parameters<typeof diagnostic> extends [any, ...infer Rest] ? Rest : never} Statement */

/** @param {Statement} statement */
export function failure(...statement) {
  return new ConversionError([diagnostic("error", ...statement)]);
}

/** @param {Statement} statement */
export function notice(...statement) {
  return diagnostic("notice", ...statement);
}

/**
 * @param {string} option
 * @param {Phrase} message
 */
export function invalidOption(option, message) {
  return failure("invalid-option", message, null, option);
}

/** Unlike instanceof, this knows values from another frame. @param {unknown} value */
export function tagOf(value) {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** A caller's value, for a message. @param {unknown} value */
export function show(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.slice(0, 8).map(String).join(", ")}]`;
  return Object(value) === value ? `[${tagOf(value)}]` : String(value);
}

/**
 * An error's cause in words, without the "ENOENT:" and the system call that Node adds.
 * @param {unknown} error
 */
export function reasonOf(error) {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z0-9]+: ([^,]+)/.exec(message)?.[1] ?? message;
}

/**
 * Explains a trap or a failed allocation; any other error is returned as it is.
 * @param {unknown} error
 */
export function explainCrash(error) {
  const tooLarge = /memory|alloc|array( buffer)? length|too large/i;
  if (error instanceof RangeError && tooLarge.test(error.message)) {
    return outOfMemory();
  }
  return error;
}

export function outOfMemory() {
  return failure(
    "out-of-memory",
    say`there is not enough memory to convert this model`,
    say`Close other programs, or use the command, which needs the least.`,
  );
}

/** @param {unknown} error */
export function internalError(error) {
  return failure(
    "internal-error",
    say`the converter stopped unexpectedly: ${reasonOf(error)}`,
    say`This is a fault in p2o-wasm. Please report it, with the program file.`,
  );
}
