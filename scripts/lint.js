// `npm run lint -- [path...]` checks, and `npm run format -- [path...]` rewrites, the files under
// the paths. The default is the whole checkout.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { actionlintPath, ruffPath } from "./lib/cached.js";
import { callFaults, includeFaults } from "./lib/layers.js";
import { writeOptionTable } from "./lib/options.js";
import { packageCommand } from "./lib/packages.js";
import { attempt, root, runQuietly, say, stop, userFolder } from "./lib/process.js";
import { buildLibraries, compile, configureNative } from "./lib/targets.js";
import { ensureTools } from "./lib/tools.js";

/**
 * @typedef {object} Check
 * @property {string} name
 * @property {RegExp} files
 * @property {(files: string[]) => boolean | Promise<boolean>} check
 * @property {(files: string[]) => boolean} [fix]
 */

/** @param {string[]} command */
const passes = (...command) => attempt(command).status === 0;

/** @param {string[]} args */
function clangFormat(...args) {
  ensureTools("clang-format");
  return passes("clang-format", ...args);
}

/** @param {string[]} args */
function biome(...args) {
  const command = packageCommand("@biomejs/biome", "biome");
  return passes(...command, "check", "--error-on-warnings", "--no-errors-on-unmatched", ...args);
}

/** @param {string[]} files */
async function clangTidy(files) {
  ensureTools("clang-tidy");
  const build = await configureNative("native");
  compile(build, "p2o_messages");
  const includes = [`${root}src`, writeOptionTable()].map((path) => `--extra-arg=-I${path}`);

  /** @param {string} file @returns {Promise<boolean>} */
  const tidy = (file) =>
    new Promise((done) => {
      // Warnings are the compiler's job; here the wasm boundary is read as if it were native.
      const args = ["--quiet", "-p", build, "--extra-arg=-w", ...includes, file];
      execFile("clang-tidy", args, { cwd: root }, (error, findings, errors) => {
        if (error) say(findings || errors || error.message);
        done(!error);
      });
    });

  let clean = true;
  const queue = files.values();
  const work = async () => {
    for (const file of queue) if (!(await tidy(file))) clean = false;
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return clean;
}

/** The checker needs the whole program, so findings in other files are dropped afterwards. */
async function typeCheck(/** @type {string[]} */ files) {
  await buildLibraries();
  const command = [...packageCommand("typescript", "tsc"), "--pretty", "false"];
  const { status, output } = attempt(command, { stdio: "pipe" });
  if (status === 0) return true;
  return report(
    output
      .trimEnd()
      .split(/\n(?=\S)/)
      .filter((finding) => {
        const file = /^(.+?\.jsx?)\(\d+,\d+\)/.exec(finding)?.[1];
        return paths.length === 0 || !file || files.includes(file);
      }),
  );
}

/** @param {string[]} findings */
function report(findings) {
  for (const finding of findings) say(finding);
  return findings.length === 0;
}

/** @param {string[]} files */
function actionlint(files) {
  const program = actionlintPath();
  if (program) return passes(program, ...files);
  say("The workflows were not checked: install actionlint, Go or micromamba.");
  return !process.env.CI;
}

/** @type {Check[]} */
const checks = [
  {
    name: "clang-format",
    files: /\.[ch]$/,
    check: (files) => clangFormat("--dry-run", "--Werror", ...files),
    fix: (files) => clangFormat("-i", ...files),
  },
  {
    name: "includes",
    files: /^src\/.*\.[ch]$/,
    check: (files) =>
      report(files.flatMap((file) => includeFaults(file, readFileSync(join(root, file), "utf8")))),
  },
  {
    name: "calls",
    files: /^src\/.*\.c$/,
    check: (files) =>
      report(
        callFaults(new Map(files.map((file) => [file, readFileSync(join(root, file), "utf8")]))),
      ),
  },
  {
    name: "biome",
    files: /\.(jsx?|json|css|html)$/,
    check: (files) => biome(...files),
    fix: (files) => biome("--write", ...files),
  },
  { name: "tsc", files: /^(wasm|web|scripts|examples)\/.*\.[jt]sx?$/, check: typeCheck },
  {
    name: "ruff check",
    files: /\.py$/,
    check: (files) => passes(ruffPath(), "check", "--quiet", ...files),
    fix: (files) => passes(ruffPath(), "check", "--quiet", "--fix-only", ...files),
  },
  {
    name: "ruff format",
    files: /\.py$/,
    check: (files) => passes(ruffPath(), "format", "--check", ...files),
    fix: (files) => passes(ruffPath(), "format", "--quiet", ...files),
  },
  { name: "actionlint", files: /^\.github\/workflows\//, check: actionlint },
  { name: "clang-tidy", files: /\.c$/, check: clangTidy },
];

const words = process.argv.slice(2);
const paths = words.filter((word) => word !== "--fix").map((path) => resolve(userFolder, path));
for (const path of paths) if (!existsSync(path)) stop(`There is no ${path}`, 2);

ensureTools("git");
const listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"];
const everyFile = runQuietly([...listing, "--", ...paths])
  .split("\0")
  .filter((file) => file && existsSync(join(root, file)));

const failed = [];
for (const { name, files, check, fix } of checks) {
  const action = words.includes("--fix") ? fix : check;
  const matching = everyFile.filter((file) => files.test(file));
  if (!action || matching.length === 0) continue;
  say(`== ${name}`);
  if (!(await action(matching))) failed.push(name);
}
if (failed.length > 0) stop(`Failed: ${failed.join(", ")}`);
