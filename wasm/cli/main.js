// The p2o-wasm command.

import paths from "node:path";
import v8 from "node:v8";
import { advise, ConversionError, failure, internalError, say } from "../errors.js";
import { planToFiles } from "../output/write.js";
import { statOrNull } from "../platform/disk.js";
import { withSession as withNodeSession } from "../platform/node-session.js";
import { convertEach } from "../several.js";
import { parseSource } from "../sources/items.js";
import { usageError } from "./command.js";
import { helpLines } from "./flags.js";
import { missingFileAdvice } from "./missing.js";
import { translateCommand } from "./paddle2onnx.js";
import { conversionLines, diagnosticLines, inspectionLines, targetLines } from "./summary.js";
import { isStandardOutput, print, printJson, progressBar, tell } from "./terminal.js";

/** @import { Diagnostic, FileConversion, Outcome } from "../types.js" */
/** @import { Command } from "./command.js" */

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;
const EXIT_BY_SIGNAL = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

const words = process.argv.slice(2);
// Known before parsing, so that wrong usage is reported as JSON too.
const wantsJson = words.includes("--json");

/** @type {Record<Command["action"], (command: Command & { notices: Diagnostic[] }) => Promise<void>>} */
const ACTIONS = {
  async convert(command) {
    const { files, output, notices, quiet } = command;
    const options = {
      ...command.options,
      signal: abortOnSignals(),
      onProgress: quiet ? undefined : progressBar(),
    };
    if ((wantsJson || options.dump) && output && isStandardOutput(output)) {
      const flag = wantsJson ? "--json" : "--dump";
      throw usageError(say`${flag} and -o ${output} would both write to standard output`);
    }
    const conversion = await withSession(options, async (session, platform) => {
      session.listsNodes = wantsJson;
      const plan = await session.plan(sourceOf(command), "convert");
      return planToFiles(session, platform, plan, output ?? paths.join(files[0], "..", plan.name));
    });
    const { report, outputPath, dataPath } = conversion;
    report.diagnostics.push(...notices);
    if (!quiet)
      tell(
        conversionLines(conversion, (path) =>
          Number(statOrNull(path)?.size ?? report.counts.fileBytes),
        ),
      );
    if (!quiet) await tellVerification(report);
    await tellDiagnostics(report.diagnostics, quiet);
    if (wantsJson) printJson({ ...report, outputPath, dataPath });
    else printDump(report);
  },

  async all({ files, output: folder = "", options, notices, quiet }) {
    if (statOrNull(folder)?.isDirectory() === false) {
      throw usageError(say`with --all, -o takes a folder, and ${folder} is a file`);
    }
    const onProgress = quiet ? undefined : progressBar();
    const outcomes = await withSession(
      { ...options, onProgress, signal: abortOnSignals() },
      (session, platform) =>
        convertEach(
          session,
          parseSource(files),
          async (own, source) => {
            own.listsNodes = wantsJson;
            const plan = await own.plan(source, "convert");
            return planToFiles(own, platform, plan, paths.join(folder, plan.name));
          },
          async ({ model, conversion, error }) => {
            if (!quiet || error) tell([`${model} -> ${conversion?.outputPath ?? "failed"}`]);
            await tellDiagnostics(
              error ? error.diagnostics : conversion.report.diagnostics,
              quiet,
              "  ",
            );
          },
        ),
    );
    await tellDiagnostics(notices, quiet);
    if (outcomes.some(({ error }) => error)) process.exitCode = EXIT_FAILURE;
    if (wantsJson) printJson(outcomes.map(outcomeJson));
  },

  async inspect(command) {
    const inspection = await inspect(command);
    if (wantsJson) printJson(inspection);
    else if (inspection.dump) printDump(inspection);
    else print(await inspectionLines(inspection));
  },

  async "list-ops"() {
    const { legacy, pir } = await withSession({}, (session) => session.core.operators());
    if (wantsJson) printJson({ legacy, pir });
    else print([...legacy.map((name) => `legacy ${name}`), ...pir.map((name) => `pir    ${name}`)]);
  },

  async "list-targets"() {
    const targets = await withSession({}, (session) => session.core.targets());
    if (wantsJson) printJson(targets);
    else print(targets.flatMap(targetLines));
  },

  async version() {
    print([await withSession({}, (session) => session.core.version())]);
  },

  async help() {
    print(helpLines());
  },
};

/**
 * V8 recompiles a function as soon as it is warm, which for most models costs more than it saves.
 * It also validates every function at the start, although a model needs few of them. The flags come
 * late, since Node's own modules lose their bytecode once one is set.
 * @type {typeof withNodeSession}
 */
function withSession(options, work) {
  v8.setFlagsFromString("--wasm-tiering-budget=50000000 --wasm-lazy-validation");
  return withNodeSession(options, work);
}

/** @param {Diagnostic[]} diagnostics */
async function tellDiagnostics(diagnostics, quiet = false, indent = "") {
  const shown = diagnostics.filter(({ severity }) => !quiet || severity !== "notice");
  tell((await diagnosticLines(shown)).map((line) => indent + line));
}

/** @param {Outcome<FileConversion>} outcome */
function outcomeJson({ model, conversion, error }) {
  const { outputPath = null, dataPath = null } = conversion ?? {};
  const report = error ? (error.report ?? { diagnostics: error.diagnostics }) : conversion.report;
  return { model, outputPath, dataPath, ...report };
}

/** @param {Command} command */
function sourceOf({ files: [model, weights] }) {
  return parseSource({ model, weights });
}

/** @param {Command} command */
function inspect(command) {
  return withSession(command.options, (session) => session.inspect(sourceOf(command)));
}

/** @param {import("../types.js").BaseReport | null} report */
async function tellVerification(report) {
  if (!report?.verification) return;
  tell((await import("../verify/lines.js")).verificationLines(report.verification));
}

/** @param {import("../types.js").BaseReport | null} report */
function printDump(report) {
  if (report?.dump) print(report.dump.trimEnd().split("\n"));
}

/** Makes Ctrl-C and its kin cancel the conversion, which then removes its temporary files. */
function abortOnSignals() {
  const controller = new AbortController();
  for (const [signal, exitCode] of Object.entries(EXIT_BY_SIGNAL)) {
    process.once(signal, () => {
      process.exitCode = exitCode;
      controller.abort(
        failure("cancelled", say`cancelled by ${signal}; no file was left unfinished`),
      );
    });
  }
  return controller.signal;
}

/**
 * @param {unknown} error
 * @param {string[]} [files] Those that the command line named.
 */
async function reportFailure(error, files = []) {
  const { code, diagnostics, report } =
    error instanceof ConversionError ? error : internalError(error);
  const isUsage = code === "invalid-option";
  const advice = code === "unreadable-file" && !diagnostics[0].advice && missingFileAdvice(files);
  if (advice) advise(diagnostics[0], advice);
  process.exitCode ??= isUsage ? EXIT_USAGE : EXIT_FAILURE;
  await tellVerification(report);
  await tellDiagnostics(diagnostics);
  if (wantsJson) printJson(report ?? { diagnostics });
  else printDump(report);
}

translateCommand(words, inspect).then(
  (command) =>
    ACTIONS[command.action](command).catch((error) => reportFailure(error, command.files)),
  reportFailure,
);
