// What someone most likely meant by the name of a file that is not there.

import fs from "node:fs";
import paths from "node:path";
import { say } from "../errors.js";

const MODEL_FILE = /\.(pdmodel|pdiparams)$|^(inference|model)\.json$|^__(model|params)__$/;
const MAX_LISTED = 6;

/**
 * @param {string[]} files The model, then its weights.
 */
export function missingFileAdvice(files) {
  const missing = files.find((file) => !fs.existsSync(file));
  if (missing === undefined) return null;
  if (missing !== files[0] && !/params/.test(paths.basename(missing))) {
    return say`The second file name is for the weights. The output follows -o.`;
  }
  // Tutorials name inference.pdmodel, which Paddle 3 no longer writes.
  const near = modelFilesIn(paths.dirname(missing)).slice(0, MAX_LISTED);
  if (near.length === 0) return null;
  return say`Its folder has ${near.join(", ")}. Use those names, or give only the folder.`;
}

/** @param {string} folder */
function modelFilesIn(folder) {
  try {
    return fs.readdirSync(folder).filter((name) => MODEL_FILE.test(name));
  } catch {
    return [];
  }
}
