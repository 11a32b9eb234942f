// Measures which lines of src/ the unit tests and the recorded operator cases run.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { cache, root, run, runQuietly, say, stop } from "../../scripts/lib/process.js";
import { ensureSources } from "../../scripts/lib/sources.js";
import { compile } from "../../scripts/lib/targets.js";
import { loadCases } from "../operators/recordings.js";

const target = 90;
const build = join(root, "build", "coverage");

const filesIn = (folder, suffix) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(suffix))
    .map((name) => join(folder, name));

async function buildCore() {
  await ensureSources();
  fs.rmSync(build, { recursive: true, force: true });
  const settings = ["-DCMAKE_C_COMPILER=gcc", "-DCMAKE_C_FLAGS=--coverage", `-DP2O_CACHE=${cache}`];
  runQuietly(["cmake", "-S", root, "-B", build, ...settings]);
  for (const name of ["p2o_dependencies", "p2o_core"]) compile(build, name);
}

/** Links one program with the measured core, and runs it. */
function runWithCore(source, args = []) {
  const program = join(build, basename(source, ".c"));
  const objects = filesIn(join(build, "CMakeFiles", "p2o_core.dir"), ".o");
  const libraries = [join(build, "libp2o_dependencies.a"), "-lgcov", "-lm"];
  runQuietly([
    "gcc",
    "-w",
    `-I${join(root, "src")}`,
    source,
    ...objects,
    ...libraries,
    "-o",
    program,
  ]);
  run([program, ...args], {
    cwd: args.length > 0 ? build : root,
    stdio: ["ignore", "ignore", "inherit"],
  });
}

/** Gives the cases' folders, relative to the build. */
function writeCases() {
  return Array.from(loadCases(), ({ model, source, expect }, index) => {
    const folder = join("cases", [index, ...Object.keys(expect.options ?? {})].join("+"));
    fs.mkdirSync(join(build, folder), { recursive: true });
    fs.writeFileSync(join(build, folder, "program"), model);
    if (source.weights) fs.writeFileSync(join(build, folder, "weights"), source.weights);
    return folder;
  });
}

/** For each file of src/, whether each of its lines ran. A header's lines come from many objects. */
function measuredLines() {
  const notes = filesIn(join(build, "CMakeFiles", "p2o_core.dir"), ".gcno");
  const options = { cwd: build, encoding: "utf8", maxBuffer: 2 ** 29, stdio: "pipe" };
  const reports = execFileSync("gcov", ["--json-format", "--stdout", ...notes], options);
  const byFile = {};
  for (const { file, lines } of reports
    .trim()
    .split("\n")
    .flatMap((text) => JSON.parse(text).files)) {
    const path = relative(root, resolve(build, file));
    if (!path.startsWith("src")) continue;
    byFile[path] ??= {};
    for (const { line_number, count } of lines) byFile[path][line_number] ||= count > 0;
  }
  return byFile;
}

await buildCore();
for (const test of filesIn(join(root, "tests", "unit"), "_test.c")) runWithCore(test);
runWithCore(join(root, "tests", "coverage", "replay.c"), writeCases());

const byFolder = {};
const missed = [];
for (const [path, lines] of Object.entries(measuredLines()).sort()) {
  byFolder[dirname(path)] = [...(byFolder[dirname(path)] ?? []), ...Object.values(lines)];
  missed.push(...Object.keys(lines).flatMap((line) => (lines[line] ? [] : `${path}:${line}\n`)));
}
fs.writeFileSync(join(build, "missed.txt"), missed.join(""));

const all = Object.values(byFolder).flat();
const percent = (lines) => (100 * lines.filter(Boolean).length) / lines.length;
for (const [folder, lines] of Object.entries({ ...byFolder, all }))
  say(`${folder.padEnd(24)}${percent(lines).toFixed(1).padStart(6)}% of ${lines.length} lines`);
say("The lines that never ran are listed in build/coverage/missed.txt");
if (percent(all) < target) stop(`The target is ${target}%.`);
