/** Runs models in a process of their own: some empty tensors bring ONNX Runtime down. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { runModel } from "./onnx-file.js";

const AS_RUNNER = "--runner";
let runner;

async function ask(bytes, inputs) {
  runner ??= fork(new URL(import.meta.url), [AS_RUNNER], {
    serialization: "advanced",
    stdio: "ignore",
    execArgv: [],
  });
  const done = new AbortController();
  runner.send({ bytes, inputs });
  return await Promise.race([
    once(runner, "message", done).then(([answer]) => answer),
    once(runner, "exit", done).then(([, signal]) => {
      runner = undefined;
      return { error: `the runtime ended with ${signal}` };
    }),
  ]).finally(() => done.abort());
}

/** One run's outputs. Rejects when the run fails or the process ends. */
export async function runIsolated(bytes, inputs) {
  const wasUsed = Boolean(runner);
  let answer = await ask(bytes, inputs);
  // An earlier empty tensor may have spoilt the process, so only a new one's end counts.
  if (!runner && wasUsed) answer = await ask(bytes, inputs);
  if (answer.error) throw new Error(answer.error);
  return answer.outputs;
}

export function stopRunner() {
  runner?.kill();
  runner = undefined;
}

if (process.argv.includes(AS_RUNNER))
  process.on("message", ({ bytes, inputs }) =>
    runModel(bytes, [inputs]).then(
      ([outputs]) => process.send({ outputs }),
      ({ message }) => process.send({ error: message }),
    ),
  );
