// Preloaded into the command: disturbs its Nth change to a folder, as DISTURB="what N" says.
const fs = require("node:fs");

const [what, step] = process.env.DISTURB.split(" ");
const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
let count = 0;

if (what === "scanner") Object.defineProperty(process, "platform", { value: "win32" });
for (const name of what === "kill" ? ["renameSync", "linkSync", "rmSync"] : ["renameSync"]) {
  const original = fs[name];
  fs[name] = (...values) => {
    if (what === "dawdle") sleep(Math.random() * Number(step));
    else if (++count === Number(step)) {
      if (what === "kill") process.kill(process.pid, "SIGKILL");
      throw Object.assign(new Error("EPERM: operation not permitted"), { code: "EPERM" });
    }
    return original(...values);
  };
}

// As if another run put a shorter model in place between this one's look at it and its read.
const { openSync } = fs;
fs.openSync = (path, flags, ...rest) => {
  if (what === "shorten" && flags === "r" && path.endsWith(".onnx")) fs.truncateSync(path, Number(step));
  return openSync(path, flags, ...rest);
};
