// A hidden folder beside the output, in which a run writes its files before they take their places.
// Its name tells whose it is, so that a later run can clear away what a killed one has left.

import fs from "node:fs";
import { hostname } from "node:os";
import paths from "node:path";
import { statOrNull } from "../platform/disk.js";
import { writing } from "./destination.js";

const HOST = hostname().replace(/\W/g, "");
const STAGE_NAME = /^\.p2o-(\w*)-(\d+)-\w+$/;

/** A process on another host cannot be asked whether it lives, and a number can be used again. */
const STAGE_LIFE_MS = 24 * 3600_000;
const CLAIM_LIFE_MS = 600_000;

const RENAME_PAUSES_MS = [10, 50, 250, 1000, 2000];

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** @param {string} path */
const ageOf = (path) => Date.now() - Number(statOrNull(path)?.mtimeMs ?? 0);

export class Stage {
  #model;
  #folder;
  #claimedName;
  /** Whether the model in place reads its weights from this stage. */
  #isBridged = false;

  /** @param {string} model The path of the model to write. */
  constructor(model) {
    this.#model = model;
    this.#claimedName = paths.basename(model).toLowerCase(); // A disk may ignore case.
    const parent = paths.dirname(model);
    if (!statOrNull(parent)) fs.mkdirSync(parent, { recursive: true });
    const name = `.p2o-${HOST}-${process.pid}-${Math.random().toString(36).slice(2)}`;
    this.#folder = paths.join(parent, name);
    fs.mkdirSync(this.#folder);
    this.#sweep(false);
  }

  /** @param {"model" | "data" | "bridge" | "twin" | "earlier" | "claim"} file */
  path(file, folder = this.#folder) {
    return paths.join(folder, file);
  }

  /** How a model in the output's place refers to the staged data. */
  get dataName() {
    return `${paths.basename(this.#folder)}/data`;
  }

  /**
   * Waits until no other run is replacing this model. Each claims it first and looks second, so
   * two cannot both see none.
   * @param {() => Promise<void>} pause Throws if the call is cancelled.
   */
  async claim(pause) {
    const isRival = (/** @type {string} */ other) =>
      this.#claimsModel(other) && ageOf(this.path("claim", other)) < CLAIM_LIFE_MS && lives(other);
    for (;;) {
      writing(this.#model, () => fs.writeFileSync(this.path("claim"), this.#claimedName));
      if (!this.#others().some(isRival)) return;
      fs.rmSync(this.path("claim"));
      await sleep(Math.random() * 50);
      await pause();
    }
  }

  /**
   * Two files cannot be renamed in one step. So the bridge, a model that reads the staged data,
   * stands in while the data file changes, and the model in place has its own weights throughout.
   * @param {string | null} data The path of the data file, if there is one.
   */
  async commit(data) {
    if (data) fs.mkdirSync(paths.dirname(data), { recursive: true });
    if (data && statOrNull(this.path("bridge"))) {
      duplicate(this.path("data"), this.path("twin"));
      duplicate(this.#model, this.path("earlier"));
      await rename(this.path("bridge"), this.#model);
      this.#isBridged = true;
      await rename(this.path("twin"), data).catch(async (error) => {
        await rename(this.path("earlier"), this.#model);
        this.#isBridged = false;
        throw error;
      });
    } else if (data) {
      await rename(this.path("data"), data);
    }
    await rename(this.path("model"), this.#model);
    this.#isBridged = false;
    this.#sweep(true);
  }

  close() {
    if (this.#isBridged) fs.utimesSync(this.path("claim"), 0, 0);
    else remove(this.#folder);
  }

  /** @param {boolean} isReplaced If not, a bridge may still need the stage that it came from. */
  #sweep(isReplaced) {
    for (const other of this.#others().filter((folder) => !lives(folder))) {
      const mayBeNeeded = statOrNull(this.path("earlier", other));
      if (!mayBeNeeded || (isReplaced && this.#claimsModel(other))) remove(other);
    }
  }

  /** @param {string} other */
  #claimsModel(other) {
    return (
      unlessRefused(() => fs.readFileSync(this.path("claim", other), "utf8")) === this.#claimedName
    );
  }

  #others() {
    const parent = paths.dirname(this.#folder);
    return (unlessRefused(() => fs.readdirSync(parent)) ?? [])
      .filter((name) => STAGE_NAME.test(name) && name !== paths.basename(this.#folder))
      .map((name) => paths.join(parent, name));
  }
}

/** Whether the run that made a stage may be going on. @param {string} stage */
function lives(stage) {
  const [, host, pid] = STAGE_NAME.exec(paths.basename(stage)) ?? [];
  try {
    if (host === HOST) process.kill(Number(pid), 0);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === "ESRCH") return false;
  }
  return ageOf(stage) < STAGE_LIFE_MS;
}

/**
 * Another run's stage may vanish at any moment, or belong to another user.
 * @template T
 * @param {() => T} step
 */
function unlessRefused(step) {
  try {
    return step();
  } catch {
    return undefined;
  }
}

/** @param {string} stage */
function remove(stage) {
  unlessRefused(() => fs.rmSync(stage, { recursive: true, force: true, maxRetries: 3 }));
}

/** Not every file system has hard links. @type {(from: string, to: string) => void} */
function duplicate(from, to) {
  unlessRefused(() => fs.linkSync(from, to));
  if (!statOrNull(to)) fs.copyFileSync(from, to);
}

/**
 * On Windows a virus scanner holds a new file for a moment.
 * @type {(from: string, to: string) => Promise<void>}
 */
async function rename(from, to) {
  for (const pause of process.platform === "win32" ? RENAME_PAUSES_MS : []) {
    if (unlessRefused(() => fs.renameSync(from, to) ?? true)) return;
    await sleep(pause);
  }
  fs.renameSync(from, to);
}
