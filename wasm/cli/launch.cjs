#!/usr/bin/env node
// Runs the bundled command. Compiling it would take as long as converting a small model, so the
// build leaves its bytecode beside it. Another release of Node finds none, and compiles.

const fs = require("node:fs");
const { Script } = require("node:vm");

const filename = `${__dirname}/command.js`;
const bytecode = `${__dirname}/command-${process.version}-${process.arch}.cache`;
const cachedData = fs.existsSync(bytecode) ? fs.readFileSync(bytecode) : undefined;
const script = new Script(fs.readFileSync(filename, "utf8"), { filename, cachedData });

script.runInThisContext()(require, __dirname, (/** @type {string} */ name) => import(name));

module.exports = { script, bytecode };
