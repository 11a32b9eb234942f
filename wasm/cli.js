#!/usr/bin/env node
// The p2o-wasm command.

import fs from "node:fs";
import paths from "node:path";
import v8 from "node:v8";
import { inTermsOfFlags, parseCommand } from "./cli/command.js";
import { usageError } from "./cli/flags.js";
import { missingFileAdvice } from "./cli/missing.js";
import { conversionLines, diagnosticLines, inspectionLines } from "./cli/summary.js";
import { print, printJson, progressBar, tell } from "./cli/terminal.js";
import { statOrNull } from "./disk.js";
import { ConversionError, failure, internalError } from "./errors.js";
import { withSession } from "./node-session.js";
import { parseSource } from "./options.js";
import { convertToFiles } from "./write.js";

/** @import { Command } from "./cli/command.js" */

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;
const EXIT_BY_SIGNAL = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

// V8 recompiles a function as soon as it is warm, which for most models costs more than it saves.
// It also validates every function at the start, although a model needs few of them.
v8.setFlagsFromString("--wasm-tiering-budget=200000000 --wasm-lazy-validation");

const words = process.argv.slice(2);
// Known before parsing, so that wrong usage is reported as JSON too.
const wantsJson = words.includes("--json");

/** @type {Record<Command["action"], (command: Command) => Promise<void>>} */
const ACTIONS = {
  async convert(command) {
    const { files, output, notices, quiet } = command;
    const options = {
      ...command.options,
      rename: await renamesOf(command),
      signal: abortOnSignals(),
      onProgress: quiet ? undefined : progressBar(),
    };
    const conversion = await withSession(options, (session, platform) =>
      convertToFiles(
        session,
        platform,
        sourceOf(command),
        (name) => output ?? beside(files[0], name),
      ),
    );
    const { report, outputPath, dataPath } = conversion;
    report.diagnostics.push(...notices);
    if (!quiet) tell(conversionLines(conversion, (path) => statOrNull(path)?.size ?? 0));
    tell(diagnosticLines(report.diagnostics.filter((d) => !quiet || d.severity !== "notice")));
    if (wantsJson) printJson({ ...report, outputPath, dataPath });
  },

  async inspect(command) {
    const inspection = await inspect(command);
    if (wantsJson) printJson(inspection);
    else print(inspectionLines(inspection));
  },

  async "list-ops"() {
    const { legacy, pir } = await withSession({}, (session) => session.core.operators());
    if (wantsJson) printJson({ legacy, pir });
    else print([...legacy.map((name) => `legacy ${name}`), ...pir.map((name) => `pir    ${name}`)]);
  },

  async version() {
    const manifest = fs.readFileSync(new URL("../package.json", import.meta.url), "utf8");
    print([JSON.parse(manifest).version]);
  },

  async help() {
    print((await import("./cli/help.js")).HELP.split("\n"));
  },
};

/** @param {Command} command */
function sourceOf({ files: [model, weights] }) {
  return parseSource({ model, weights });
}

/** @param {Command} command */
function inspect(command) {
  return withSession(command.options, (session) => session.inspect(sourceOf(command)));
}

/**
 * @param {string} given A file or a folder, perhaps ".".
 * @param {string} name
 */
function beside(given, name) {
  return paths.join(given, "..", name);
}

/**
 * Paddle2ONNX renames outputs by position, and so their present names must be looked up first.
 * @param {Command} command
 */
async function renamesOf(command) {
  const { outputNames, options } = command;
  if (!outputNames) return options.rename;
  const names = (await inspect(command)).outputs.map(({ name }) => name);
  if (names.length !== outputNames.length) {
    const message = `--output_names has ${outputNames.length} names for the outputs ${names.join(", ")}`;
    throw usageError(message, "Give a name for each. To cut the graph, use --outputs.");
  }
  const renames = names.map((name, index) => `${name}=${outputNames[index]}`);
  return [.../** @type {string[]} */ (options.rename ?? []), ...renames];
}

/** Makes Ctrl-C and its kin cancel the conversion, which then removes its temporary files. */
function abortOnSignals() {
  const controller = new AbortController();
  for (const [signal, exitCode] of Object.entries(EXIT_BY_SIGNAL)) {
    process.once(signal, () => {
      process.exitCode = exitCode;
      controller.abort(failure("cancelled", `cancelled by ${signal}; nothing was written`));
    });
  }
  return controller.signal;
}

/**
 * @param {unknown} error
 * @param {string[]} [files] Those that the command line named.
 */
function reportFailure(error, files = []) {
  const { code, diagnostics, report } =
    error instanceof ConversionError ? error : internalError(error);
  const isUsage = code === "invalid-option";
  if (isUsage) diagnostics[0].message = inTermsOfFlags(diagnostics[0].message);
  if (code === "unreadable-file") diagnostics[0].advice ??= missingFileAdvice(files);
  process.exitCode ??= isUsage ? EXIT_USAGE : EXIT_FAILURE;
  tell(diagnosticLines(diagnostics));
  if (wantsJson) printJson(report ?? { diagnostics });
}

parseCommand(words).then(
  (command) =>
    ACTIONS[command.action](command).catch((error) => reportFailure(error, command.files)),
  reportFailure,
);
