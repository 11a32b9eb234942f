// Fetches the third-party C sources pinned in cmake/sources.json into the cache.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { attempt, cache, root, say, stop, which } from "./process.js";

/** @typedef {{ version: string, url: string, sha256: string }} Source */

/** @param {string} path @param {Source} source */
function isArchiveOf(path, source) {
  if (!fs.statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  return createHash("sha256").update(fs.readFileSync(path)).digest("hex") === source.sha256;
}

/**
 * Debian's source packages hold the upstream archives, and a mirror is often in reach where GitHub
 * is not. The package lists are private, so this needs no root and leaves the system's alone.
 * @param {string[]} names
 * @param {string} folder
 */
function downloadWithApt(names, folder) {
  const parts = join(folder, "sources");
  for (const path of [parts, join(folder, "lists", "partial"), join(folder, "cache")])
    fs.mkdirSync(path, { recursive: true });

  const systemParts = "/etc/apt/sources.list.d";
  const lists = fs.existsSync(systemParts) ? fs.readdirSync(systemParts) : [];
  for (const name of [...lists, "../sources.list"]) {
    const path = join(systemParts, name);
    if (!/\.(list|sources)$/.test(name) || !fs.existsSync(path)) continue;
    const text = fs.readFileSync(path, "utf8");
    if (!/debian|ubuntu/.test(text)) continue;
    const forSources = text
      .replace(/^deb\s/gm, "deb-src ")
      .replace(/^Types:.*/gm, "Types: deb-src");
    fs.writeFileSync(join(parts, name.replace("../", "main-")), forSources);
  }

  const apt = [
    "apt-get",
    "-oDir::Etc::sourcelist=/dev/null",
    `-oDir::Etc::sourceparts=${parts}`,
    `-oDir::State::lists=${join(folder, "lists")}`,
    `-oDir::Cache=${join(folder, "cache")}`,
  ];
  attempt([...apt, "update"], { stdio: "ignore" });
  for (const name of names)
    attempt([...apt, "source", "--download-only", name], { cwd: folder, stdio: "ignore" });
}

/** @param {string} url @param {string} path */
async function download(url, path) {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(60_000) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    fs.writeFileSync(path, new Uint8Array(await response.arrayBuffer()));
  } catch (error) {
    say(`Could not download ${url}: ${error instanceof Error ? error.message : error}`);
  }
}

export async function ensureSources() {
  /** @type {Record<string, Source>} */
  const pinned = JSON.parse(fs.readFileSync(join(root, "cmake", "sources.json"), "utf8"));
  const missing = Object.entries(pinned)
    .map(([name, source]) => {
      return { ...source, name, path: join(cache, `${name}-${source.version}.tar.gz`) };
    })
    .filter((source) => !isArchiveOf(source.path, source));
  if (missing.length === 0) return;

  const names = missing.map((source) => source.name);
  say(`Fetching the source of ${names.join(" and ")} into ${cache}`);
  fs.mkdirSync(cache, { recursive: true });
  const folder = fs.mkdtempSync(join(cache, "download-"));
  process.once("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  if (which("apt-get")) downloadWithApt(names, folder);

  for (const source of missing) {
    const findArchive = () =>
      fs
        .readdirSync(folder)
        .map((name) => join(folder, name))
        .find((path) => isArchiveOf(path, source));
    if (!findArchive()) await download(source.url, join(folder, source.name));
    const archive =
      findArchive() ??
      stop(
        `No copy of ${source.name} ${source.version} with SHA-256 ${source.sha256} could be had.\n` +
          `Save ${source.url} as ${source.path}, then try again.`,
      );
    fs.renameSync(archive, source.path);
  }
}
