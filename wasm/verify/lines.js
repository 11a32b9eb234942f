// A check's findings, as the command prints them.

import { describe } from "./tensor.js";

/** @import { CheckedValue, Verification } from "./types.js" */

/** @param {CheckedValue} value */
function outcome({ verdict, detail, error, bound, measure, strayShare, excused }) {
  if (verdict === "empty") return "empty on both sides, which proves nothing";
  if (verdict === "unstable") return "changes with slight noise, which proves nothing";
  const kind = measure === "rms" ? "RMS error" : "error";
  const parts = [
    error !== null &&
      `${kind} ${error ? error.toExponential(1) : 0}, bound ${bound.toExponential(1)}`,
    strayShare > 0 && !detail && `${(100 * strayShare).toPrecision(2)}% beyond it`,
    excused > 0 && `${excused} on near ties`,
    detail ? "DIFFERS" : "ok",
  ];
  return parts.filter(Boolean).join(", ");
}

/** @param {CheckedValue} value */
const valueLine = (value) => `    ${value.name}  ${describe(value)}  ${outcome(value)}`;

/** @param {Verification} verification */
export function verificationLines({ verdict, truth, paddleVersion, runs, innerValues }) {
  const reference = {
    sample: "the sample's outputs",
    paddle: `Paddle ${paddleVersion}`,
    plain: "the plain conversion (Paddle was not asked)",
  }[truth];
  const title = {
    matches: "Verified against",
    differs: "Differs from",
    unproven: "Not proved against",
  };
  return [
    `${title[verdict]} ${reference}`,
    ...runs.flatMap(({ inputs, outputs }) => [
      `  with ${inputs.map((input) => `${input.name} ${describe(input)}`).join(", ") || "no input"}`,
      ...outputs.map(valueLine),
    ]),
    ...(innerValues.length > 0 ? ["  before the outputs", ...innerValues.map(valueLine)] : []),
  ];
}
