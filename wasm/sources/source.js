// Settles on the models of a source, and on the files that belong to each.

import { failure, say } from "../errors.js";
import {
  choosePair,
  isCompanion,
  isProgram,
  mayBeWeights,
  mistakenProgram,
  modelFiles,
  outputName,
  pairingNotices,
  pairUp,
  wantedWeights,
} from "./find.js";
import { gather, sniff } from "./gather.js";

/** @import { InputFile } from "./files.js" */
/** @import { Aim } from "./gather.js" */
/** @import { Items } from "./items.js" */
/** @import { Session } from "../session.js" */

const OTHER_CONFIG_NAME = /^(infer_cfg|model|deploy)( ?\(\d+\))?\.ya?ml$/i;
const CONFIGURATION_NAME = /^inference( ?\(\d+\))?\.ya?ml$/i;

/**
 * Settles on one model.
 * @param {Session} session
 * @param {Items} source
 * @param {string | null} wanted Which, if there are several.
 */
export async function findModel(session, source, wanted) {
  const { pairs, files, weightFiles } =
    source.found ?? (await findPairs(session, source, { wanted }));
  const pair = pairs.length > 0 ? choosePair(pairs, wanted) : mistakenProgram(files);
  session.diagnostics.push(...pairingNotices(pair));
  const { folder } = pair.program;
  const configurations = files.filter(
    (f) => f.folder === folder && CONFIGURATION_NAME.test(f.name),
  );
  const usual = configurations.find(({ name }) => name === "inference.yml");
  const isAmbiguous = configurations.length > 1 && /\(\d+\)/.test(pair.program.name);
  const configuration = isAmbiguous ? undefined : (usual ?? configurations.at(0));
  const others = files.filter((f) => f.folder === folder && OTHER_CONFIG_NAME.test(f.name));
  const model = weightFiles
    ? modelFiles(pair, weightFiles, commonFolder(weightFiles))
    : modelFiles(pair, files);
  // Paddle writes this file only with combine_params=True.
  const meta = model.weights?.path.replace(/(\.pdiparams)?$/, ".meta");
  model.isMethod = files.some(({ path }) => path === meta);
  const filePerWeight = [...model.neighbours.values()].filter(
    (f) => f.kind === "weights" && !f.fault,
  );
  for (const file of [model.program, model.weights, ...filePerWeight]) await file?.load();
  for (const file of files.filter((f) => f.folder === folder && /\.ya?ml$/i.test(f.name))) {
    // A model converts without its config, so the fault waits until that is read.
    await file.load().catch((error) => {
      file.storage = {
        size: file.size,
        read() {
          throw error;
        },
      };
    });
  }
  return {
    model,
    name: source.found?.name ?? outputName(pair.program, pairs.length > 1),
    configuration,
    configs: configuration ? [configuration, ...others] : others,
  };
}

/**
 * @param {Session} session
 * @param {Items} source
 * @param {Aim} aim
 * @returns {Promise<import("./items.js").Found>}
 */
export async function findPairs(session, source, aim) {
  const files = await gather(session, source.files, aim);
  const weightFiles = source.weights && (await gather(session, source.weights, { wanted: null }));
  const programs = files.filter(isProgram);
  const misplaced = programs.length === 0 && files.length === 1 && weightFiles?.find(isProgram);
  if (misplaced) {
    throw failure(
      "swapped-arguments",
      say`the arguments are swapped: ${misplaced.name} is the program, and ${files[0].name} is not`,
      say`Give the program first and the weights second.`,
    );
  }

  const second = weightFiles?.find(isProgram);
  if (second && programs.some(({ given }) => !given)) {
    const message = say`two models were given, ${programs[0].path} and ${second.path}`;
    throw failure(
      "several-models",
      message,
      say`The second file name is for the weights. To convert several models, use --all.`,
    );
  }

  const lone = programs.length === 1 && programs[0].given ? programs[0] : null;
  const near = lone ? filesNear(session, lone, files) : [];
  const all = [...files, ...near];
  if (weightFiles) {
    const weights = onlyWeightsFile(weightFiles);
    const pairs = programs.map((program) => ({ program, weights, guessed: false }));
    return { pairs, files: all, weightFiles };
  }
  if (!lone || files.some(mayBeWeights)) return { pairs: pairUp(files), files: all };

  // The program's folder may be large, and seldom needs a search.
  const usual = near.find(({ path }) => path === wantedWeights(lone));
  sniff(session, usual ? [usual] : near);
  return { pairs: pairUp(all).filter(({ program }) => program === lone), files: all };
}

/**
 * @param {Session} session
 * @param {InputFile} program
 * @param {InputFile[]} files Those of the source, which take precedence.
 */
function filesNear(session, program, files) {
  const known = new Set(files.map(({ path }) => path));
  return session.platform
    .beside(program)
    .filter(({ path }) => !known.has(path) && !isCompanion(path));
}

/**
 * @param {InputFile[]} files What was given as the weights.
 * @returns {InputFile | null} Null if they are a file per weight.
 */
function onlyWeightsFile(files) {
  if (files.length === 0)
    throw failure("missing-weights", say`the weights that were given are empty`);
  const real = files.filter(({ kind }) => kind === "weights");
  const candidates = real.length > 0 ? real : files;
  return candidates.length === 1 ? candidates[0] : null;
}

/** @param {InputFile[]} files */
function commonFolder(files) {
  let { folder } = files[0];
  while (!files.every(({ path }) => path.startsWith(folder)))
    folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}
