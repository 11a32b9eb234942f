// Real Paddle as the truth, in a Python that the user names. Node only.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import paths from "node:path";
import { createInterface } from "node:readline";
import { failure, reasonOf, say } from "../errors.js";
import { bytesOf, fromBytes } from "./tensor.js";

/** @import { ModelFiles } from "../core/core.js" */
/** @import { InputFile } from "../sources/files.js" */
/** @import { Subject } from "./converted.js" */
/** @import { Feed } from "./inputs.js" */
/** @import { TensorData } from "./tensor.js" */

/**
 * @typedef {{ dtype: string, shape: number[], file: string }} TensorFile
 */

const CHUNK_SIZE = 16 << 20;
const KEPT_LOG = 4000;

/** One Python process, which answers a line of JSON with a line of JSON. */
class Python {
  #child;
  #lines;
  #log = "";
  /** @type {Promise<string>} How it ended. */
  #ended;

  /**
   * @param {string} python
   * @param {string[]} words
   * @param {AbortSignal} [signal]
   */
  constructor(python, words, signal) {
    const env = { ...process.env, GLOG_minloglevel: "2", PYTHONWARNINGS: "ignore" };
    const child = spawn(python, words, { env, signal, killSignal: "SIGKILL" });
    this.#child = child;
    this.#lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    child.stdin.on("error", () => {}); // That it has ended is learnt below, with the reason.
    child.stderr.on("data", (text) => (this.#log = (this.#log + text).slice(-KEPT_LOG)));
    this.#ended = once(child, "close").then(
      ([code, killer]) =>
        killer
          ? `it ended with ${killer}`
          : this.#log.trim().split("\n").at(-1) || `it ended with status ${code}`,
      (error) => (error.code === "ENOENT" ? "there is no such program" : reasonOf(error)),
    );
  }

  /** @param {unknown} [question] */
  async ask(question) {
    if (question) this.#child.stdin.write(`${JSON.stringify(question)}\n`);
    for (;;) {
      const { done, value } = await this.#lines.next();
      if (done) throw new Error(await this.#ended);
      // A wrapper or a sitecustomize may print before the script starts.
      if (/^\{"(version|results|error)"/.test(value)) return JSON.parse(value);
    }
  }

  async close() {
    this.#child.stdin.end();
    this.#child.kill("SIGKILL");
    await this.#ended;
  }
}

/** @implements {Subject} */
export class Paddle {
  version = "";
  #folder = fs.mkdtempSync(paths.join(os.tmpdir(), "p2o-verify-"));
  /** @type {Python | null} */
  #python = null;
  #setup;

  /**
   * @param {object} setup
   * @param {string} setup.python
   * @param {AbortSignal} [setup.signal]
   * @param {string[] | null} setup.outputs Where the graph was cut, if it was.
   * @param {(feed: Feed) => Promise<Feed>} setup.networkFeed What enters Paddle's program.
   * @param {boolean} setup.isPir
   * @param {ModelFiles} setup.files
   * @param {string[]} setup.weightNames
   */
  constructor(setup) {
    this.#setup = setup;
  }

  /** Copies the model, which may be in memory or in an archive, under names of our own. */
  #copyModel() {
    const { isPir, files, weightNames } = this.#setup;
    const { program, weights, neighbours } = files;
    const copy = (/** @type {InputFile} */ file, /** @type {string} */ name) => {
      const path = paths.join(this.#folder, name);
      for (let done = 0; done < file.size; done += CHUNK_SIZE) {
        fs.appendFileSync(path, file.bytes(done, Math.min(CHUNK_SIZE, file.size - done)));
      }
      return name;
    };
    const model = {
      isPir,
      program: copy(program, isPir ? "program.json" : "program"),
      weights: weights?.size ? copy(weights, "weights") : null,
      weightFiles: [...neighbours]
        .filter(([name]) => weightNames.includes(name))
        .map(([name, file], k) => [name, copy(file, `weight-${k}`)]),
    };
    fs.writeFileSync(paths.join(this.#folder, "model.json"), JSON.stringify(model));
  }

  async start() {
    const { default: script } = await import("../../dist/ask-paddle.js");
    fs.writeFileSync(paths.join(this.#folder, "ask_paddle.py"), script);
    this.#copyModel();
    return this.#startPython();
  }

  async #startPython() {
    const { python, signal } = this.#setup;
    const started = new Python(python, [paths.join(this.#folder, "ask_paddle.py")], signal);
    this.#python = started;
    try {
      this.version = (await started.ask()).version;
    } catch (error) {
      signal?.throwIfAborted();
      throw failure(
        "verify-unavailable",
        say`cannot start Paddle with ${python}: ${reasonOf(error)}`,
        say`Name the python of an environment in which "import paddle" works.`,
      );
    }
    return started;
  }

  /** @param {Feed} feed */
  async outputs(feed) {
    const results = await this.#run(feed, this.#setup.outputs);
    if (results.includes(null)) throw new Error("it cannot give a value at which the graph ends");
    return /** @type {TensorData[]} */ (results);
  }

  /**
   * @param {Feed} feed
   * @param {string[]} names
   */
  values(feed, names) {
    return this.#run(feed, names);
  }

  /**
   * @param {Feed} given
   * @param {string[] | null} names
   */
  async #run(given, names) {
    const feed = [...(await this.#setup.networkFeed(given))].map(([name, tensor], k) => {
      fs.writeFileSync(paths.join(this.#folder, `input-${k}`), bytesOf(tensor));
      return [name, { dtype: tensor.dtype, shape: tensor.shape, file: `input-${k}` }];
    });
    // Paddle crashes on some sizes, and the next size then needs a new process.
    const python = this.#python ?? (await this.#startPython());
    /** @type {{ error?: string, results: (TensorFile | null)[] }} */
    const { error, results } = await python.ask({ feed, names }).catch((crash) => {
      this.#python = null;
      throw crash;
    });
    if (error) throw new Error(error);
    return results.map(
      (each) =>
        each &&
        fromBytes(each.dtype, each.shape, fs.readFileSync(paths.join(this.#folder, each.file))),
    );
  }

  async close() {
    await this.#python?.close();
    fs.rmSync(this.#folder, { recursive: true, force: true });
  }
}
