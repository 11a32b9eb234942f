// Opens what was given, and the archives in it, into one list of files whose kinds are known.

import { ConversionError, failure, notice, say } from "../errors.js";
import { isCompanion, isProgram, kindByName, programsNamed, withoutArchiveEnding } from "./find.js";

/**
 * @import { Session } from "../session.js"
 * @import { InputFile } from "./files.js"
 * @import { Item } from "./items.js"
 *
 * @typedef {"all" | "list" | { wanted: string | null }} Aim Every model and every failure, every
 *   model, or one model.
 */

const ARCHIVE_KINDS = ["tar", "gzip", "zip"];
const MAX_ARCHIVE_DEPTH = 4;

/**
 * @param {Session} session
 * @param {InputFile[]} files
 */
export function sniff(session, files) {
  for (const file of files) {
    try {
      file.kind ||= session.core.sniff(file);
    } catch (error) {
      // A stray file that cannot be read matters only if the core asks for it.
      if (file.given) throw error;
      Object.assign(file, { kind: kindByName(file), fault: error });
    }
  }
}

/**
 * @param {Session} session
 * @param {Item[]} items
 * @param {Aim} aim
 */
export async function gather(session, items, aim) {
  const opened = [];
  for (const item of items) opened.push(await session.platform.open(item));
  let files = opened.flat();

  for (let depth = 0; ; depth++) {
    if (files.length > 1) files = files.filter(({ path }) => !isCompanion(path));
    sniff(session, files);
    const programs = files.filter(isProgram);
    const isExtracted = (/** @type {InputFile} */ { path }) =>
      programs.some(({ folder }) => folder.startsWith(`${withoutArchiveEnding(path)}/`));
    const archives = files.filter(
      (f) => ARCHIVE_KINDS.includes(f.kind) && (f.given || !isExtracted(f)),
    );
    // Beside the model that is wanted, an archive may be a data set of any size.
    const hasModel = typeof aim === "object" && programsNamed(programs, aim.wanted).length > 0;
    const wanted = archives.filter((f) => !hasModel || f.given || /\.pdiparams\.gz$/i.test(f.name));
    if (wanted.length === 0) {
      const skipped = [...archives, ...files.filter(({ kind }) => kind === "unopened")];
      if (hasModel && !aim.wanted && skipped.length > 0)
        session.diagnostics.push(skippedNotice(skipped));
      return files;
    }
    const unpacked = [];
    for (const archive of wanted) {
      try {
        unpacked.push(await open(session, archive, depth));
      } catch (fault) {
        await session.pause();
        if (!(fault instanceof ConversionError) || (archive.given && aim !== "all")) throw fault;
        unpacked.push([Object.assign(archive, { kind: "unopened", fault })]);
      }
    }
    const isOpened = new Set(wanted);
    files = [...files.filter((file) => !isOpened.has(file)), ...unpacked.flat()];
  }
}

/** @type {(session: Session, archive: InputFile, depth: number) => Promise<InputFile[]>} */
async function open(session, archive, depth) {
  if (depth === MAX_ARCHIVE_DEPTH) {
    const message = say`${archive.path} is nested in more than ${depth - 1} other archives`;
    throw failure("limit-exceeded", message, say`Extract the model first.`);
  }
  return (await import("./archives/unpack.js")).membersOf(archive, session, depth);
}

/** @param {InputFile[]} archives */
function skippedNotice(archives) {
  const list = `${archives
    .slice(0, 5)
    .map(({ path }) => path)
    .join(", ")}${archives[5] ? ", ..." : ""}`;
  const advice = say`For the models in them, give the archive itself, or use --all.`;
  return notice("archives-skipped", say`these archives were not searched: ${list}`, advice);
}
