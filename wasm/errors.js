/** @import { BaseReport, Diagnostic } from "./types.js" */

/**
 * The diagnostic codes that JavaScript gives. The core's are in src/base/codes.h.
 * @typedef {(
 *   | "invalid-option"       // an unknown option, or a value that it cannot take
 *   | "invalid-source"       // the source is none of the accepted forms
 *   | "unreadable-file"      // an input is missing, or reading it failed
 *   | "input-changed"        // an input was modified during the conversion
 *   | "missing-program"      // no file is a Paddle program
 *   | "missing-weights"      // the weights that were given hold no file
 *   | "several-models"       // the source holds more than one model
 *   | "unknown-model"        // the `model` option names none of them
 *   | "swapped-arguments"    // the weights were given as the program, and the reverse
 *   | "weights-guessed"      // the weights file is not named after the program
 *   | "bad-archive"          // an archive is damaged, encrypted or of an unsupported kind
 *   | "limit-exceeded"       // too many files, or an archive that expands too far
 *   | "bad-dictionary"       // a dictionary or inference.yml cannot be used
 *   | "dictionary-size"      // warning: the entry count does not fit the class count
 *   | "dictionary-spaces"    // warning: whitespace that an editor seems to have added was kept
 *   | "output-is-input"      // writing the output would destroy an input
 *   | "write-failed"         // the output could not be written
 *   | "linked-weights-apart" // the linked weights file is not where the model looks for it
 *   | "flag-ignored"         // notice: a Paddle2ONNX flag has no counterpart
 *   | "cancelled"            // the command was interrupted
 *   | "wasm-unavailable"     // the WebAssembly module or the worker could not be loaded
 *   | "out-of-memory"
 *   | "internal-error"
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
  return [headline(diagnostic), diagnostic.advice].filter(Boolean).join("\n  ");
}

/**
 * A diagnostic's message with its operator, place and count.
 * @param {Diagnostic} diagnostic
 */
export function headline({ message, operator, place, count }) {
  const subject = operator && !message.includes(operator) ? `${operator}: ` : "";
  const where = place && (count > 1 ? `first at ${place}` : `at ${place}`);
  const details = [count > 1 && `${count} times`, where].filter(Boolean).join(", ");
  return `${subject}${message}${details && ` (${details})`}`;
}

/**
 * @param {Diagnostic["severity"]} severity
 * @param {Code} code
 * @param {string} message
 * @param {string | null} [advice]
 * @returns {Diagnostic}
 */
export function diagnostic(severity, code, message, advice = null) {
  return { severity, code, message, operator: null, place: null, count: 1, advice };
}

/**
 * @param {Code} code
 * @param {string} message
 * @param {string | null} [advice]
 */
export function failure(code, message, advice = null) {
  return new ConversionError([diagnostic("error", code, message, advice)]);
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
    "there is not enough memory to convert this model",
    "Close other programs, or use the command, which needs the least.",
  );
}

/** @param {unknown} error */
export function internalError(error) {
  return failure(
    "internal-error",
    `the converter stopped unexpectedly: ${reasonOf(error)}`,
    "This is a fault in p2o-wasm. Please report it, with the program file.",
  );
}
