/** A target's runtime, in a process of its own. tests/reference/runners describes the exchange. */
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { decodeTensor } from "../operators/recordings.js";

const script = fileURLToPath(new URL("../reference/runtimes.py", import.meta.url));
const ANSWER = "answer: ";
/** A case takes milliseconds, but the first may have to install the runtime. */
const PATIENCE_MS = { first: 600_000, later: 20_000 };

const pack = ({ dtype, shape, data }) => ({
  dtype,
  shape,
  data: Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString("base64"),
});

export class Runner {
  #folder = mkdtempSync(join(tmpdir(), "p2o-target-"));
  #target;
  #process;
  #lines;

  constructor(target) {
    this.#target = target;
  }

  async #ask(request) {
    if (!this.#process && request.feeds.length > 0) await this.#ask({ ...request, feeds: [] });
    const patience = this.#process ? PATIENCE_MS.later : PATIENCE_MS.first;
    if (!this.#process) {
      const stdio = ["pipe", "pipe", "ignore"];
      this.#process = spawn("python3", [script, "--serve", this.#target], { stdio });
      this.#process.stdin.on("error", () => {});
      this.#lines = createInterface({ input: this.#process.stdout })[Symbol.asyncIterator]();
    }
    const watchdog = setTimeout(() => this.#process.kill("SIGKILL"), patience);
    this.#process.stdin.write(`${JSON.stringify(request)}\n`);
    let line = await this.#lines.next();
    while (!line.done && !line.value.startsWith(ANSWER)) line = await this.#lines.next();
    clearTimeout(watchdog);
    if (!line.done) return JSON.parse(line.value.slice(ANSWER.length));
    this.#process = undefined;
    return { error: "the runtime crashed or hung" };
  }

  /** One run's outputs, for inputs in the order of the report's. Rejects if the runtime fails. */
  async run(bytes, { inputs, outputs }, tensors) {
    const model = join(this.#folder, "model.onnx");
    writeFileSync(model, bytes);
    const { results, error } = await this.#ask({
      model,
      feeds: [Object.fromEntries(inputs.map(({ name }) => [name, pack(tensors[name])]))],
      outputs: Object.fromEntries(outputs.map(({ name, dtype }) => [name, dtype])),
    });
    if (error !== undefined) throw new Error(error.replace(/\s+/g, " ").slice(-300));
    return results[0].map(decodeTensor);
  }

  close() {
    this.#process?.kill();
    rmSync(this.#folder, { recursive: true });
  }
}
