// Finds the models among a heap of files. Content says what a file is; names only pair them up.

import { diagnostic, failure, say } from "../errors.js";

/** @import { ModelFiles } from "../core/core.js" */
/** @import { InputFile } from "./files.js" */
/** @import { Diagnostic, ModelEntry } from "../types.js" */

/** @typedef {{ program: InputFile, weights: InputFile | null, guessed: boolean }} Pair */

const WEIGHTS_NAME = /(\.pdiparams|\.params|^__params__|^params)( ?\(\d+\))?$/i;
const PROGRAM_NAME = /\.pdmodel$|^__model__|^(model|inference)(\.json)?$/i;
const DOCUMENT_NAME = /\.(md|txt|ya?ml|info|log|py|html?)$|^\.|^(readme|license)/i;
const TOOL_FOLDER = /(^|\/)(__MACOSX|\.git|\.ipynb_checkpoints)\//i;
const TOOL_FILE = /(^|\/)\._[^/]*$|\.pdiparams\.info$|\.onnx\.data$/i;

/** What people bring in place of a program or its weights, the most telling first. */
const MISTAKES = [
  "paddle-lite",
  "paddle-js",
  "git-lfs-pointer",
  "pickle",
  "html",
  "symlink-text",
  "onnx",
  "empty",
];

/** @param {InputFile} file */
export function isProgram(file) {
  return file.kind === "legacy-program" || file.kind === "pir-program";
}

/**
 * What a file that cannot be read seems to be, so that it is missed if it is needed.
 * @param {InputFile} file
 */
export function kindByName({ name }) {
  if (/^(model|inference)\.json$/i.test(name)) return "pir-program";
  if (/\.pdmodel$|^__model__$/i.test(name)) return "legacy-program";
  return WEIGHTS_NAME.test(name) ? "weights" : "unknown";
}

/**
 * Its name is enough, so that the core can say what is wrong with a bad download.
 * @param {InputFile} file
 */
export function mayBeWeights(file) {
  return file.kind === "weights" || (WEIGHTS_NAME.test(file.name) && !isProgram(file));
}

/**
 * Files that tools leave beside a model, some of which look like a model inside.
 * @param {string} path
 */
export function isCompanion(path) {
  return TOOL_FOLDER.test(path) || TOOL_FILE.test(path);
}

/** @param {string} name */
function stemOf(name) {
  return name.replace(/(?<=.)\.[a-z]+$/i, "");
}

/**
 * The folders and archives that lead to a program, and its own stem, as parts of a file's name.
 * @param {InputFile} program
 */
export function nameParts({ folder, name }) {
  const parts = new Set([...folder.split("/").map(withoutArchiveEnding), stemOf(name)]);
  return [...parts].filter(Boolean).map((part) => part.replace(/[\p{Cc}:*?"<>|\\]/gu, "_"));
}

/** @param {string} name */
export function withoutArchiveEnding(name) {
  return name.replace(/(\.tar)?\.(tar|gz|tgz|zip)$/i, "");
}

/**
 * Names the output after what the user gave: the outermost folder or archive, or else the program.
 * @param {InputFile} program
 * @param {boolean} hasSiblings Whether other models come from the same place.
 */
export function outputName(program, hasSiblings) {
  return `${nameParts(program)
    .slice(0, hasSiblings ? undefined : 1)
    .join("-")}.onnx`;
}

/** @param {InputFile} file */
export function isByProduct(file) {
  return (
    mayBeWeights(file) ||
    file.kind === "onnx" ||
    DOCUMENT_NAME.test(file.name) ||
    isCompanion(file.path)
  );
}

/**
 * What was meant to be a model and is none: an archive that could not be opened, or the files of a
 * folder whose program is missing or failed to download. Each list starts with its most telling file.
 * @param {InputFile[]} files
 * @param {Pair[]} pairs
 */
export function lostModels(files, pairs) {
  const isShut = (/** @type {InputFile} */ file) => file.kind === "unopened";
  const used = new Set(pairs.flatMap(({ program, weights }) => [program.folder, weights?.folder]));
  const isMeant = (/** @type {InputFile} */ file) =>
    kindByName(file) === "weights"
      ? !used.has(file.folder) && !file.given
      : kindByName(file) !== "unknown";
  const remains = files.filter((file) => !isProgram(file) && !isShut(file) && isMeant(file));
  return [
    ...files.filter(isShut).map((file) => [file]),
    ...groupBy(remains, (f) => f.folder).values(),
  ];
}

/**
 * The name that Paddle gives a program's weights file.
 * @param {InputFile} program
 */
export function wantedWeights({ name }) {
  return name.startsWith("__model__") ? "__params__" : `${stemOf(name)}.pdiparams`;
}

/**
 * Where weights are, or where a program's would usually be.
 * @param {InputFile} file
 */
function usualPathOf(file) {
  return isProgram(file) ? file.folder + wantedWeights(file) : file.path;
}

/**
 * What the names of a program and its weights have in common.
 * @param {InputFile} file
 */
function familyOf({ folder, name }) {
  const stem = stemOf(name.normalize().toLowerCase());
  return folder + stem.replace(/^_*(model|params)_*(?= ?\(|$)/, "model");
}

/**
 * The same, without the "(1)" that a browser adds to a second download.
 * @param {InputFile} file
 */
function looseFamilyOf(file) {
  return familyOf(file).replace(/ ?\(\d+\)$/, "");
}

/**
 * @param {InputFile[]} files
 * @param {(file: InputFile) => string} keyOf
 */
function groupBy(files, keyOf) {
  /** @type {Map<string, InputFile[]>} */
  const groups = new Map();
  for (const file of files) {
    const key = keyOf(file);
    if (groups.get(key)?.push(file) === undefined) groups.set(key, [file]);
  }
  return groups;
}

/**
 * Gives each program its weights. Two trainings of one network have weights that fit each other's
 * program, so a file is never taken from another program, nor chosen from several.
 * @param {InputFile[]} files
 * @returns {Pair[]}
 */
export function pairUp(files) {
  const programs = files.filter(isProgram).sort((a, b) => (a.path < b.path ? -1 : 1));
  const free = new Set(files.filter(mayBeWeights));
  /** @type {Map<InputFile, Pair>} */
  const pairs = new Map();
  /** @type {((file: InputFile) => string)[]} */
  const rules = [usualPathOf, familyOf, looseFamilyOf, (file) => file.folder, () => ""];
  for (const keyOf of rules) {
    const byName = keyOf === usualPathOf || keyOf === familyOf;
    const waiting = programs.filter((program) => !pairs.has(program));
    const offers = groupBy([...free], keyOf);
    for (const [key, takers] of groupBy(waiting, keyOf)) {
      const weights = offers.get(key)?.length === 1 && offers.get(key)?.[0];
      // A model saved in both formats has two programs of one name, which share the weights.
      if (!weights || (takers.length > 1 && !byName)) continue;
      if (programs.length > 1 && takers[0].folder !== weights.folder) continue;
      free.delete(weights);
      for (const program of takers) {
        pairs.set(program, {
          program,
          weights,
          guessed: !byName && !weights.given && !/^_*params_*$/.test(weights.name),
        });
      }
    }
  }
  return programs.map(
    (program) => pairs.get(program) ?? { program, weights: null, guessed: false },
  );
}

/**
 * @param {Pair} pair
 * @returns {ModelEntry}
 */
export function describePair({ program, weights }) {
  return {
    name: program.path,
    format: program.kind === "pir-program" ? "pir" : "legacy",
    weights: weights?.path ?? null,
    wantedWeights: wantedWeights(program),
  };
}

/**
 * @param {InputFile[]} programs
 * @param {string | null} wanted A program's path, or any run of whole parts of it.
 */
export function programsNamed(programs, wanted) {
  if (wanted === null) return programs;
  const part = `/${wanted.replaceAll("\\", "/").replace(/^\.?\/|\/$/g, "")}/`;
  const exact = programs.filter(({ path }) => path === wanted);
  return exact.length > 0 ? exact : programs.filter(({ path }) => `/${path}/`.includes(part));
}

/**
 * @param {Pair[]} pairs At least one.
 * @param {string | null} wanted
 */
export function choosePair(pairs, wanted) {
  const named = programsNamed(
    pairs.map(({ program }) => program),
    wanted,
  );
  const matches = pairs.filter(({ program }) => named.includes(program));
  if (matches.length === 1) return matches[0];
  const list = (matches.length > 0 ? matches : pairs).map(({ program }) => program.path).join(", ");
  const advice = say`Choose one with --model, or convert each with --all.`;
  throw matches.length > 0
    ? failure("several-models", say`there are ${matches.length} models: ${list}`, advice, "model")
    : failure("unknown-model", say`no model is named ${wanted}; there is ${list}`, advice, "model");
}

/**
 * With no program in sight: the file that was most likely meant as one, for the core to explain.
 * @param {InputFile[]} files
 * @returns {Pair}
 */
export function mistakenProgram(files) {
  const fault = files.find((file) => file.fault)?.fault;
  if (fault) throw fault;
  const others = files.filter((file) => file.kind !== "weights");
  const weights = files.find((file) => file.kind === "weights");
  const program =
    others.find((file) => PROGRAM_NAME.test(file.name)) ??
    likeliestMistake(others) ??
    others.find((file) => file.given && (!weights || !DOCUMENT_NAME.test(file.name)));
  if (program) return { program, weights: null, guessed: false };

  const advice = say`Give the program too: a .pdmodel, a .json or a __model__ file.`;
  if (weights) {
    const message = say`${weights.path} is a weights file, and its program is missing`;
    throw failure("missing-program", message, advice);
  }
  const seen = `${files
    .slice(0, 5)
    .map((file) => file.path)
    .join(", ")}${files[5] ? ", ..." : ""}`;
  throw failure(
    "missing-program",
    seen ? say`no Paddle model was found among ${seen}` : say`no Paddle model was found`,
    say`An inference model is a .pdmodel, a .json or a __model__ file, with its weights.`,
  );
}

/** @param {InputFile[]} files */
function likeliestMistake(files) {
  const suspects = files.filter((f) => MISTAKES.includes(f.kind) && !DOCUMENT_NAME.test(f.name));
  return suspects.sort((a, b) => MISTAKES.indexOf(a.kind) - MISTAKES.indexOf(b.kind)).at(0);
}

/**
 * The files to hand to the core.
 * @param {Pair} pair
 * @param {InputFile[]} files Where to look when there is no combined weights file.
 * @param {string} [folder] The folder that holds a file per weight.
 * @returns {ModelFiles}
 */
export function modelFiles({ program, weights }, files, folder = program.folder) {
  const near = weights ? [] : files.filter((f) => f !== program && f.path.startsWith(folder));
  if (!weights && !near.some((file) => file.kind === "weights")) {
    const meant = near.filter((file) => file.given || familyOf(file) === familyOf(program));
    weights = likeliestMistake(meant.filter((file) => file.kind !== "onnx")) ?? null;
  }
  const neighbours = new Map(weights ? [] : near.map((f) => [f.path.slice(folder.length), f]));
  return { program, weights, neighbours };
}

/**
 * @param {Pair} pair
 * @returns {Diagnostic[]}
 */
export function pairingNotices({ program, weights, guessed }) {
  if (!guessed || !weights) return [];
  const message = say`there is no ${wantedWeights(program)}, so the weights are taken from ${weights.path}`;
  const severity = weights.nearby ? "warning" : "notice";
  return [diagnostic(severity, "weights-guessed", message, say`If that is wrong, name the file.`)];
}

/**
 * Where the weights that the core missed may be.
 * @param {ModelFiles} model
 */
export function weightsHint({ program, neighbours }) {
  const near = [...neighbours.values()].filter(mayBeWeights).map(({ name }) => name);
  const combined = near.filter((name) => WEIGHTS_NAME.test(name));
  const hasFilePerWeight = near.length > combined.length && program.name.startsWith("__model__");
  if (hasFilePerWeight) return null;
  const usual = say`The weights file is usually named ${wantedWeights(program)}.`;
  if (combined.length === 0) return usual;
  return say`${usual} If it is ${combined.slice(0, 5).join(" or ")}, give it with the program.`;
}
