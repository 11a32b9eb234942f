// Linters that come from neither npm nor the system's packages, kept in the cache.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { attempt, cache, runQuietly, say, which } from "./process.js";
import { ensureTools } from "./tools.js";

const RUFF_VERSION = "0.17.5";
const ACTIONLINT_VERSION = "1.7.12";

export function ruffPath() {
  const folder = join(cache, `ruff-${RUFF_VERSION}`);
  const ruff = join(folder, "bin", "ruff");
  if (existsSync(ruff)) return ruff;
  ensureTools("python");
  say(`Installing ruff ${RUFF_VERSION} into ${folder}`);
  runQuietly(["python3", "-m", "venv", folder]);
  runQuietly([join(folder, "bin", "pip"), "install", `ruff==${RUFF_VERSION}`]);
  return ruff;
}

/** Undefined where there is neither actionlint nor a way to install it. */
export function actionlintPath() {
  const folder = join(cache, `actionlint-${ACTIONLINT_VERSION}`);
  const cached = join(folder, "bin", "actionlint");
  const find = () => which("actionlint") ?? (existsSync(cached) ? cached : undefined);
  const installers = [
    [
      "micromamba",
      "create",
      "-y",
      "-p",
      folder,
      "-c",
      "conda-forge",
      `actionlint=${ACTIONLINT_VERSION}`,
    ],
    ["go", "install", `github.com/rhysd/actionlint/cmd/actionlint@v${ACTIONLINT_VERSION}`],
  ];
  for (const command of installers) {
    if (find() || !which(command[0])) continue;
    say(`Installing actionlint ${ACTIONLINT_VERSION} with ${command[0]} into ${folder}`);
    const { status, output } = attempt(command, {
      stdio: "pipe",
      env: { GOBIN: join(folder, "bin") },
    });
    if (status !== 0) say(output);
  }
  return find();
}
