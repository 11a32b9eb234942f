/** Builds small PIR models, for tests that need a particular name, size or operator. */
import fs from "node:fs";
import { join } from "node:path";

const typeOf = (shape) => ({ "#": "0.t_dtensor", D: [{ "#": "0.t_f32" }, shape, "NCHW", [], 0] });
const attribute = (N, kind, D) => ({ N, AT: { "#": kind, D } });
const varint = (n) => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);

export class Program {
  #ops = [];
  #weights = [];
  #valueCount = 0;
  #outputCount = 0;

  #result(shape) {
    return { "%": ++this.#valueCount, TT: typeOf(shape) };
  }

  /** `name` includes the dialect: "1.relu" is Paddle's own, "3.mine" a custom operator. */
  op(name, operands, shape, A = []) {
    const result = this.#result(shape);
    this.#ops.push({ "#": name, A, I: operands.map((v) => ({ "%": v["%"] })), O: [result] });
    return result;
  }

  input(name, shape) {
    return this.op("1.data", [], shape, [
      attribute("name", "0.a_str", name),
      attribute("shape", "1.a_intarray", shape),
      attribute("dtype", "1.a_dtype", "float32"),
    ]);
  }

  /** `values` are the first elements, and the rest are zero. Add weights in order of name. */
  weight(name, shape, values = []) {
    const description = [8, 5, ...shape.flatMap((size) => [16, ...varint(size)])];
    const header = Buffer.from([...Array(16).fill(0), description.length, 0, 0, 0, ...description]);
    const start = Buffer.concat([header, Buffer.from(Float32Array.from(values).buffer)]);
    this.#weights.push({ start, size: header.length + 4 * shape.reduce((a, b) => a * b, 1) });
    const O = this.#result(shape);
    this.#ops.push({ "#": "p", A: [0, 1, 1, name], O, OA: [1, 0, 1], DA: [], QA: [] });
    return O;
  }

  output(name, value) {
    this.op("1.fetch", [value], value.TT.D[1], [
      attribute("name", "0.a_str", name),
      attribute("col", "0.a_i32", this.#outputCount++),
    ]);
    return this;
  }

  get model() {
    const blocks = [{ "#": "block_0", args: [], ops: this.#ops }];
    const base_code = { magic: "pir", trainable: true, version: 1 };
    const program = { regions: [{ "#": "region_0", blocks }] };
    return Buffer.from(JSON.stringify({ base_code, program }));
  }

  get source() {
    const records = this.#weights.map(({ start, size }) => Buffer.concat([start], size));
    return { model: this.model, weights: records.length > 0 ? Buffer.concat(records) : null };
  }

  /** The weights file is sparse, so its zeros take no room. Gives the program's path. */
  save(folder, stem = "model") {
    const file = fs.openSync(join(folder, `${stem}.pdiparams`), "w");
    let position = 0;
    for (const { start, size } of this.#weights) {
      fs.writeSync(file, start, 0, start.length, position);
      position += size;
    }
    fs.ftruncateSync(file, position);
    fs.closeSync(file);
    fs.writeFileSync(join(folder, `${stem}.json`), this.model);
    return join(folder, `${stem}.json`);
  }
}

/** y = x + w */
export function adder(size, values, { input = "x", output = "y" } = {}) {
  const p = new Program();
  const w = p.weight("w", [size], values);
  return p.output(output, p.op("1.add", [p.input(input, [-1, size]), w], [-1, size]));
}

/** y = the operators applied to x in turn */
export function chain(...names) {
  const p = new Program();
  const last = names
    .flat()
    .reduce((value, name) => p.op(name, [value], [-1, 2]), p.input("x", [-1, 2]));
  return p.output("y", last);
}
