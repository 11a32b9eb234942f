// Where an output goes, and whether it may: nothing of Paddle's is overwritten, and a model is
// written only where it will find its weights.

import fs from "node:fs";
import paths from "node:path";
import { failure, notice, reasonOf, say } from "../errors.js";
import { DiskFile, isSameFile, statOrNull } from "../platform/disk.js";

/**
 * @import { NodePlatform } from "../platform/disk.js"
 * @import { Plan, Session } from "../session.js"
 * @import { InputFile } from "../sources/files.js"
 *
 * @typedef {object} Destination
 * @property {string} path As the user wrote it.
 * @property {string} target The file to replace: where a link leads.
 * @property {boolean} isStream A device, a pipe or a descriptor is written to, and not replaced.
 * @property {number | undefined} mode The permissions of the file that is there.
 */

const DESCRIPTOR_PATH = /^\/dev\/(stdout|stderr|fd\/\d+)$|^\/proc\/\w+\/fd\/\d+$/;
const PADDLE_NAME =
  /\.(pdmodel|pdiparams(\.info)?|pdparams|pdopt)$|^__(model|params)__$|^inference\.yml$/i;
const PADDLE_KIND = /program|weights|pickle|paddle|tar|zip/;
const MAX_LINK_HOPS = 40;
const CHUNK_SIZE = 1 << 20;

/**
 * Runs a step of writing, and explains what the system refuses.
 * @template T
 * @param {string} path
 * @param {() => T} step
 */
export function writing(path, step) {
  try {
    return step();
  } catch (error) {
    const advice = say`Choose a place that you can write to, with room.`;
    throw failure("write-failed", say`cannot write ${path}: ${reasonOf(error)}`, advice);
  }
}

/** Follows links, also to a file or a folder that is still to be made. @param {string} path */
function followed(path) {
  for (let hops = 0; hops < MAX_LINK_HOPS && !DESCRIPTOR_PATH.test(path); hops++) {
    if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
    path = paths.resolve(fs.realpathSync.native(paths.dirname(path)), fs.readlinkSync(path));
  }
  if (!DESCRIPTOR_PATH.test(path)) fs.statSync(path);
  return path;
}

/**
 * @param {Session} session
 * @param {NodePlatform} platform
 * @param {string} path
 * @returns {Destination}
 */
export function destinationOf(session, platform, path) {
  const existing = statOrNull(path);
  if (existing?.isDirectory() || /[/\\]$/.test(path)) {
    throw failure("write-failed", say`the output ${path} is a folder`, say`Name a file in it.`);
  }
  const target = writing(path, () => followed(path));
  const otherName = say`Choose another name for the output.`;
  const input = existing && platform.findInput(existing);
  if (input) {
    const message = say`the output ${path} would overwrite the input ${input.path}`;
    throw failure("output-is-input", message, otherName);
  }
  const isStream = DESCRIPTOR_PATH.test(target) || (existing !== null && !existing.isFile());
  if (!existing || isStream) return { path, target, isStream, mode: undefined };

  const kind = session.core.sniff(writing(path, () => platform.peek(path)));
  if (PADDLE_KIND.test(kind) || [path, target].some((p) => PADDLE_NAME.test(paths.basename(p)))) {
    const message = say`the output ${path} would overwrite a Paddle file or an archive`;
    throw failure("output-is-input", message, otherName);
  }
  const mode = Number(existing.mode) & 0o777;
  if ((mode & 0o222) === 0) {
    throw failure("write-failed", say`the output ${path} is read-only`, otherName);
  }
  writing(path, () => fs.accessSync(path, fs.constants.W_OK));
  return { path, target, isStream, mode };
}

/**
 * The place of a model's second file. A runtime looks for it beside the path that it was given,
 * so a link in another folder must lead to it too.
 * @param {Destination} model
 * @param {string} name
 */
export function placeBeside({ path, target, isStream }, name) {
  if (isStream) {
    const message = say`the model needs a second file, which cannot stand beside ${path}`;
    throw failure("write-failed", message, say`Write to a file in a folder.`);
  }
  const [viaLink, place] = [path, target].map((file) => paths.join(paths.dirname(file), name));
  if (realPath(viaLink) !== realPath(place)) {
    const message = say`${path} is a link into another folder, so the model would not find ${name}`;
    throw failure("write-failed", message, say`Write to ${target} itself.`);
  }
  if (realPath(place) === realPath(target)) {
    throw failure("output-is-input", say`the model and its weights are both named ${name}`);
  }
  return place;
}

/**
 * @param {string} path It need not exist yet.
 * @returns {string}
 */
function realPath(path) {
  const parent = paths.dirname(path);
  if (statOrNull(path) || parent === path) return fs.realpathSync.native(path);
  return paths.join(realPath(parent), paths.basename(path));
}

/**
 * The name by which the output can refer to the Paddle weights. ONNX allows no way out of the
 * model's folder, so weights that lie elsewhere are referred to as if they had been copied in.
 * @param {Session} session
 * @param {NodePlatform} platform
 * @param {Plan} plan
 * @param {Destination} output
 */
export function linkedName(session, platform, plan, output) {
  const { weights } = plan.model;
  const onDisk = weights?.start === 0 && weights.storage instanceof DiskFile && weights.storage;
  let name = session.dataFileName(plan);
  if (onDisk && session.settings.linkWeights === true && !session.settings.dataFileName) {
    const folder = realPath(paths.dirname(output.target));
    const parts = paths.relative(folder, realPath(onDisk.location)).split(paths.sep);
    if (parts[0] !== ".." && !parts[0].endsWith(":")) name = parts.join("/");
  }

  const place = placeBeside(output, name);
  const occupant = statOrNull(place);
  if (!occupant) {
    const message = say`the model reads its weights from ${place}, which does not exist yet`;
    const advice = say`Copy this model's Paddle weights file there, unchanged.`;
    session.diagnostics.push(notice("linked-weights-apart", message, advice, "linkWeights"));
    return name;
  }
  const advice = say`Put a plain copy of this model's weights there, or use --external-data instead.`;
  const plainPlace = paths.join(realPath(paths.dirname(output.target)), name);
  if (realPath(place) !== plainPlace || occupant.nlink > 1) {
    const message = say`the weights ${place} are a symbolic or a hard link, which ONNX does not load`;
    throw failure("bad-link", message, advice, "linkWeights");
  }
  const there = writing(place, () => platform.peek(place));
  // With no weights to compare with, the core checks that this file fits the program.
  if (!weights) plan.model.weights = there;
  else if (!(onDisk && isSameFile(onDisk.stats, occupant)) && !haveSameBytes(weights, there)) {
    const message = say`the model would read its weights from ${place}, which holds other weights`;
    throw failure("bad-link", message, advice, "linkWeights");
  }
  return name;
}

/** @type {(first: InputFile, second: InputFile) => boolean} */
function haveSameBytes(first, second) {
  for (let offset = 0; offset < first.size && first.size === second.size; offset += CHUNK_SIZE) {
    const size = Math.min(CHUNK_SIZE, first.size - offset);
    if (Buffer.compare(first.bytes(offset, size), second.bytes(offset, size)) !== 0) return false;
  }
  return first.size === second.size;
}
