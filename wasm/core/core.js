// Loads the WebAssembly module and speaks to exports.c.

import { internalError, outOfMemory } from "../errors.js";
import { KINDS } from "../options/kinds.js";
import { OPTIONS } from "../options/schema.js";

/** @import { InputFile } from "../sources/files.js" */
/** @import { Settings } from "../options/parse.js" */
/** @import { OperatorList, Progress, TargetProfile } from "../types.js" */

/**
 * @typedef {object} ModelFiles
 * @property {InputFile} program
 * @property {InputFile | null} weights
 * @property {Map<string, InputFile>} neighbours By their names relative to the program.
 * @property {boolean} [isMethod] Whether other methods of its model share the weights file.
 *
 * @typedef {object} Job
 * @property {ModelFiles} model
 * @property {[string, ModelFiles][]} replacements
 * @property {Settings} settings
 * @property {(progress: Progress) => void} onProgress Throws to cancel.
 *
 * @typedef {object} Segment A run of an output file.
 * @property {number} size
 * @property {InputFile | null} file The input that it copies; null if the core makes it.
 * @property {number} offset Where it starts in that input, or else in the output.
 *
 * @typedef {"allocate" | "begin" | "setOption" | "addReplacement" | "addFile" | "run" | "report"
 *   | "segmentCount" | "segments" | "readOutput" | "end" | "sniffBuffer" | "sniff" | "operatorName"
 *   | "version" | "targets"} Export
 * @typedef {Record<Export, (...values: (number | boolean)[]) => number>
 *   & { memory: WebAssembly.Memory, _initialize?: () => void }} Exports
 */

export const MODEL_FILE = 0;
export const DATA_FILE = 1;

export const SNIFF_SIZE = 4096;
const STAGES = /** @type {const} */ (["reading", "converting", "optimizing", "writing"]);
const ROLE = { program: 0, weights: 1, neighbour: 2 };

/** WebAssembly memory never shrinks, so an instance that grew past this is not kept. */
const MAX_IDLE_MEMORY = 64 << 20;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @type {WeakMap<WebAssembly.Module, Core>} */
const idleCores = new WeakMap();

/** One instance of the module, lent to one call at a time. */
export class Core {
  #exports = /** @type {Exports} */ ({});
  #trapped = false;
  /** @type {InputFile[]} */
  #files = [];
  /** @type {Job["onProgress"] | null} */
  #onProgress = null;
  /** @type {{ error: unknown } | null} What a callback threw, held until wasm has returned. */
  #thrown = null;
  #outputBuffer = { address: 0, size: 0 };

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.module = module;
  }

  /** @param {WebAssembly.Module} module */
  static async borrow(module) {
    const idle = idleCores.get(module);
    idleCores.delete(module);
    if (idle) return idle;
    const core = new Core(module);
    const instance = await WebAssembly.instantiate(module, core.#imports());
    core.#exports = /** @type {Exports} */ (instance.exports);
    core.#exports._initialize?.();
    return core;
  }

  release() {
    if (this.#trapped || this.#exports.memory.buffer.byteLength > MAX_IDLE_MEMORY) return;
    this.#end();
    idleCores.set(this.module, this);
  }

  /**
   * Names what a file is; p2o.h lists the answers.
   * @param {InputFile} file
   */
  sniff(file) {
    const size = Math.min(file.size, SNIFF_SIZE);
    file.read(this.#bytes(this.#call("sniffBuffer"), size), 0);
    return this.#readText(this.#call("sniff", size));
  }

  version() {
    return this.#readText(this.#call("version"));
  }

  /** @returns {TargetProfile[]} */
  targets() {
    /** @type {[string, string, number, number, string, string, string, string][]} */
    const rows = JSON.parse(this.#readText(this.#call("targets"))).slice(0, -1);
    /** @param {string} list */
    const selection = (list) => {
      const [which, ...names] = list.split(" ");
      return which === "only" ? { only: names } : { allBut: names };
    };
    return rows.map(
      ([name, runtime, highestOpset, highestRank, rules, dtypes, operators, uses]) => ({
        name,
        runtime,
        highestOpset,
        highestRank,
        rules:
          rules
            .replace("NO_RULES", "")
            .toLowerCase()
            .replaceAll("_", "-")
            .match(/[\w-]+/g) ?? [],
        dtypes: selection(dtypes),
        operators: selection(operators),
        lackedUses: uses.match(/\S+/g) ?? [],
      }),
    );
  }

  /** @returns {OperatorList} */
  operators() {
    const [legacy = [], pir = []] = [0, 1].map((dialect) => {
      const names = [];
      for (;;) {
        const name = this.#call("operatorName", dialect, names.length);
        if (!name) return [...new Set(names)].sort();
        names.push(this.#readText(name));
      }
    });
    return { legacy, pir };
  }

  /**
   * @param {"convert" | "inspect"} action
   * @param {Job} job
   * @returns {boolean} Whether it succeeded.
   */
  run(action, { model, replacements, settings, onProgress }) {
    this.#end();
    const models = [model, ...replacements.map(([, files]) => files)];
    const fileCount = models.reduce((count, { neighbours }) => count + neighbours.size + 2, 0);
    this.#call("begin", fileCount);
    for (const { name, kind, field } of OPTIONS) {
      const value = settings[name];
      if (field === null || value === KINDS[kind].absent) continue;
      const number = Array.isArray(value) ? value.length : typeof value === "number" ? value : 1;
      const texts = [value].flat(2).map((text) => this.#writeText(String(text)));
      const data = Array.isArray(value) ? this.#write(Uint32Array.from(texts)) : texts[0];
      this.#call("setOption", this.#writeText(name), number, data);
    }
    this.#addModel(model);
    for (const [name, files] of replacements) {
      this.#call("addReplacement", this.#writeText(name));
      this.#addModel(files);
    }

    this.#onProgress = onProgress;
    return this.#call("run", action === "inspect") !== 0;
  }

  /** The report of the last run, as JSON. Its list of nodes takes long, and few callers read it. */
  report(listsNodes = true) {
    const address = this.#call("report", listsNodes);
    if (!address) throw outOfMemory();
    return this.#readText(address);
  }

  /**
   * @param {number} output
   * @returns {Segment[]}
   */
  segments(output) {
    const length = this.#call("segmentCount", output);
    const address = this.#call("segments", output);
    const rows = new Float64Array(this.#exports.memory.buffer, address, length * 3);
    let position = 0;
    return Array.from({ length }, (_, index) => {
      const [size = 0, offset = 0, id = -1] = rows.subarray(index * 3, index * 3 + 3);
      const file = this.#files[id] ?? null;
      const segment = { size, file, offset: file ? offset : position };
      position += size;
      return segment;
    });
  }

  /**
   * @param {number} output
   * @param {Uint8Array} target
   * @param {number} offset
   * @returns {boolean} On false, the report says why.
   */
  readOutput(output, target, offset) {
    if (this.#outputBuffer.size < target.length) {
      const size = Math.max(target.length, this.#outputBuffer.size * 2);
      this.#outputBuffer = { address: this.#call("allocate", size), size };
    }
    const { address } = this.#outputBuffer;
    if (!this.#call("readOutput", output, offset, address, target.length)) return false;
    target.set(this.#bytes(address, target.length));
    return true;
  }

  #end() {
    this.#call("end");
    this.#files = [];
    this.#onProgress = null;
    this.#outputBuffer = { address: 0, size: 0 };
  }

  /** @param {ModelFiles} model */
  #addModel({ program, weights, neighbours }) {
    this.#addFile(ROLE.program, program.name, program);
    if (weights) this.#addFile(ROLE.weights, weights.name, weights);
    for (const [name, file] of neighbours) this.#addFile(ROLE.neighbour, name, file);
  }

  /**
   * @param {number} role
   * @param {string} name
   * @param {InputFile} file
   */
  #addFile(role, name, file) {
    this.#call("addFile", role, this.#writeText(name), file.size, this.#files.push(file) - 1);
  }

  /**
   * @param {Export} name
   * @param {(number | boolean)[]} values
   */
  #call(name, ...values) {
    let result;
    try {
      result = this.#exports[name](...values);
    } catch (error) {
      this.#trapped = true;
      const onlyAllocates = name === "allocate" || name === "begin";
      throw onlyAllocates ? outOfMemory() : internalError(error);
    }
    const thrown = this.#thrown;
    this.#thrown = null;
    if (thrown) throw thrown.error;
    return result >>> 0;
  }

  /**
   * Runs a callback on behalf of the core, which must not see an exception.
   * @param {() => void} callback
   */
  #shield(callback) {
    try {
      if (!this.#thrown) callback();
    } catch (error) {
      this.#thrown = { error };
    }
    return !this.#thrown;
  }

  #imports() {
    let tempRet0 = 0;
    /** @type {Record<string, Record<string, (...values: number[]) => unknown>>} */
    const imports = {
      host: {
        read: (id, offset, address, size) =>
          this.#shield(() => this.#files[id].read(this.#bytes(address >>> 0, size >>> 0), offset)),
        progress: (stage, fraction) =>
          this.#shield(() => this.#onProgress?.({ stage: STAGES[stage], fraction })),
      },
      env: {
        emscripten_notify_memory_growth() {},
        getTempRet0: () => tempRet0,
        setTempRet0(value) {
          tempRet0 = value;
        },
      },
    };
    // Each Emscripten release's libc imports a few system calls, which the core never makes.
    for (const { module, name } of WebAssembly.Module.imports(this.module)) {
      imports[module] ??= {};
      imports[module][name] ??= () => {
        throw new Error(`the module called ${name}`);
      };
    }
    return imports;
  }

  /**
   * A view that is valid until the memory next grows.
   * @param {number} address
   * @param {number} [size]
   */
  #bytes(address, size) {
    return new Uint8Array(this.#exports.memory.buffer, address, size);
  }

  /** @param {number} address */
  #readText(address) {
    const rest = this.#bytes(address);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** @param {string} text */
  #writeText(text) {
    return this.#write(encoder.encode(`${text}\0`));
  }

  /** @param {Uint8Array | Uint32Array} values */
  #write({ buffer, byteLength }) {
    const address = this.#call("allocate", byteLength);
    this.#bytes(address, byteLength).set(new Uint8Array(buffer));
    return address;
  }
}
