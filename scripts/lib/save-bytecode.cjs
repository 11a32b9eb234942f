// Runs the built command on this script's arguments, and saves what V8 compiled on the way.
const fs = require("node:fs");
const { join } = require("node:path");

// Bytecode is good only under the flags that it was saved with, and is loaded before any are set.
require("node:v8").setFlagsFromString = () => {};
const { script, bytecode } = require(join(__dirname, "../../dist/cli.cjs"));

process.on("exit", () => {
  fs.writeFileSync(`${bytecode}.${process.pid}`, script.createCachedData());
  fs.renameSync(`${bytecode}.${process.pid}`, bytecode);
});
