// A conversion as a model that can be asked for its outputs, or for any inner value.

import { openModel } from "./runtime.js";

/** @import { Settings } from "../options/parse.js" */
/** @import { Inspection } from "../types.js" */
/** @import { Feed } from "./inputs.js" */
/** @import { Runnable, Runtime } from "./runtime.js" */
/** @import { TensorData } from "./tensor.js" */

/**
 * Whatever can answer for the model: a conversion, Paddle or a sample. Names are Paddle's.
 * @typedef {object} Subject
 * @property {(feed: Feed) => Promise<TensorData[]>} outputs
 * @property {(feed: Feed, names: string[]) => Promise<(TensorData | null)[]>} values Null for one
 *   that it cannot give.
 *
 * @typedef {(changes: Partial<Settings>) => Promise<Runnable>} Convert Converts the model that is
 *   being checked again, with some settings changed.
 */

/** @implements {Subject} */
export class Converted {
  /** @type {Awaited<ReturnType<typeof openModel>> | null} */
  #whole = null;
  /** @type {{ key: string, model: Awaited<ReturnType<typeof openModel>> } | null} */
  #cut = null;
  #setup;

  /**
   * @param {object} setup
   * @param {Runtime} setup.runtime
   * @param {Convert} setup.convert
   * @param {Inspection} setup.inspection
   * @param {boolean} setup.optimize
   */
  constructor(setup) {
    this.#setup = setup;
  }

  /** @param {Runnable} [conversion] Default: a new one. */
  async open(conversion) {
    const { runtime, convert } = this.#setup;
    this.#whole = await openModel(runtime, conversion ?? (await convert({})), this.#setup);
    return this.#whole;
  }

  /** @param {Feed} feed */
  async outputs(feed) {
    return (this.#whole ?? (await this.open())).run([...feed.values()]);
  }

  /**
   * @param {Feed} feed
   * @param {string[]} names
   */
  async values(feed, names) {
    const { runtime, convert, inspection } = this.#setup;
    // As outputs, the inputs all stay, and so do the options that name them.
    const outputs = [...new Set([...names, ...inspection.graph.arguments])];
    const key = JSON.stringify(outputs);
    if (this.#cut?.key !== key) {
      await this.#closeCut();
      const conversion = await convert({ outputs, noNms: false });
      this.#cut = { key, model: await openModel(runtime, conversion, this.#setup) };
    }
    return (await this.#cut.model.run([...feed.values()])).slice(0, names.length);
  }

  async #closeCut() {
    const cut = this.#cut;
    this.#cut = null;
    await cut?.model.close();
  }

  async close() {
    await this.#closeCut();
    await this.#whole?.close();
  }
}
