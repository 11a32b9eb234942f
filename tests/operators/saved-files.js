import { appendFileSync } from "node:fs";

/** An `onModels` for the replay. It appends a case's ONNX files, for the checker in onnx_checks.py. */
export const savingTo =
  (path, { family, name, target }) =>
  (conversions) => {
    if (!path) return;
    const files = conversions.map(({ label, bytes }) => [
      label,
      Buffer.from(bytes).toString("base64"),
    ]);
    appendFileSync(path, `${JSON.stringify([family, name, target, Object.fromEntries(files)])}\n`);
  };
