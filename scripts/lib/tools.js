// The system's programs: installed where apt allows it, and otherwise named with the exact command.
import { attempt, runQuietly, say, stop, which } from "./process.js";

/**
 * @typedef {"apt" | "dnf" | "pacman" | "brew"} Manager
 * @typedef {Partial<Record<Manager, string>> & { present: () => boolean, otherwise?: string }} Tool
 *   The packages of each manager, and what to do where a manager has none.
 */

/** @param {string[]} names */
const onPath =
  (...names) =>
  () =>
    names.some(which);

/** @param {string[]} command @param {string} [input] */
const succeeds = (command, input) => attempt(command, { stdio: "pipe", input }).status === 0;

/** Debian packages the sanitizers' and libFuzzer's runtime apart from clang. */
const clangLinksSanitizers = () =>
  succeeds(["clang", "-fsanitize=address", "-xc", "-", "-o", "/dev/null"], "int main(void){}");

export const chromiumPath = () =>
  ["chromium", "chromium-browser", "google-chrome"].map(which).find(Boolean);

/** @satisfies {Record<string, Tool>} */
const tools = {
  emcc: {
    present: onPath("emcc"),
    apt: "emscripten",
    pacman: "emscripten",
    brew: "emscripten",
    otherwise:
      "git clone https://github.com/emscripten-core/emsdk && emsdk/emsdk install 4.0.9 && " +
      "emsdk/emsdk activate 4.0.9 && source emsdk/emsdk_env.sh",
  },
  cmake: { present: onPath("cmake"), apt: "cmake", dnf: "cmake", pacman: "cmake", brew: "cmake" },
  ninja: {
    present: onPath("ninja", "make"),
    apt: "ninja-build",
    dnf: "ninja-build",
    pacman: "ninja",
    brew: "ninja",
  },
  "protoc-c": {
    present: onPath("protoc-c", "protoc-gen-c"),
    apt: "protobuf-c-compiler",
    dnf: "protobuf-c-compiler",
    pacman: "protobuf-c",
    brew: "protobuf-c",
  },
  clang: {
    present: clangLinksSanitizers,
    apt: "clang libclang-rt-dev",
    dnf: "clang compiler-rt",
    pacman: "clang compiler-rt",
    otherwise: "xcode-select --install",
  },
  "clang-format": {
    present: onPath("clang-format"),
    apt: "clang-format",
    dnf: "clang-tools-extra",
    pacman: "clang",
    brew: "clang-format",
  },
  "clang-tidy": {
    present: onPath("clang-tidy"),
    apt: "clang-tidy",
    dnf: "clang-tools-extra",
    pacman: "clang",
    otherwise: 'brew install llvm && export PATH="$(brew --prefix llvm)/bin:$PATH"',
  },
  chromium: {
    present: () => Boolean(chromiumPath()),
    apt: "chromium",
    dnf: "chromium",
    pacman: "chromium",
    brew: "chromium",
  },
  git: { present: onPath("git"), apt: "git", dnf: "git", pacman: "git", brew: "git" },
  python: {
    present: () => succeeds(["python3", "-c", "import ensurepip, venv"]),
    apt: "python3 python3-venv",
    dnf: "python3",
    pacman: "python",
    brew: "python",
  },
  // Paddle's Linux wheels link to it without bringing it.
  libgomp: {
    present: () =>
      process.platform !== "linux" ||
      succeeds(["python3", "-c", "import ctypes; ctypes.CDLL('libgomp.so.1')"]),
    apt: "libgomp1",
    dnf: "libgomp",
    pacman: "gcc-libs",
    brew: "gcc",
  },
};

/** @typedef {keyof typeof tools} ToolName */

/** @type {Record<Manager, string>} */
const installCommands = {
  apt: "sudo apt-get update && sudo apt-get install -y",
  dnf: "sudo dnf install -y",
  pacman: "sudo pacman -S --needed",
  brew: "brew install",
};

/** @returns {Manager | undefined} */
function systemManager() {
  if (process.platform === "darwin") return "brew";
  if (which("apt-get")) return "apt";
  return /** @type {Manager[]} */ (["dnf", "pacman", "brew"]).find(which);
}

/** The words that run a command as root, or undefined if there is no way. */
function rootPrefix() {
  if (process.getuid?.() === 0) return [];
  if (!which("sudo")) return undefined;
  const allowed =
    succeeds(["sudo", "-n", "true"]) ||
    (process.stdin.isTTY && attempt(["sudo", "-v"]).status === 0);
  return allowed ? ["sudo"] : undefined;
}

/**
 * @param {Tool[]} missing
 * @param {Manager | undefined} manager
 */
function instructions(missing, manager) {
  if (process.platform === "win32")
    return "Building needs WSL. Run `wsl --install -d Debian`, then this command inside it.";
  if (!manager) return "Install them with your system's package manager, then try again.";
  const packages = missing.flatMap((tool) => tool[manager] ?? []);
  const commands = missing.flatMap((tool) => (tool[manager] ? [] : (tool.otherwise ?? [])));
  if (packages.length > 0) commands.unshift(`${installCommands[manager]} ${packages.join(" ")}`);
  return `Run this, then try again:\n  ${commands.join("\n  ")}`;
}

/** @type {ToolName[]} */
const cTools = ["cmake", "ninja", "protoc-c"];
/** @type {ToolName[]} */
export const wasmTools = ["emcc", ...cTools];
/** @type {ToolName[]} */
export const nativeTools = ["clang", ...cTools];

/** @param {ToolName[]} names */
export function ensureTools(...names) {
  const missingNames = [...new Set(names)].filter((name) => !tools[name].present());
  if (missingNames.length === 0) return;
  say(`Missing: ${missingNames.join(", ")}`);

  const missing = missingNames.map((name) => tools[name]);
  const manager = systemManager();
  const asRoot = manager === "apt" && rootPrefix();
  if (!asRoot) stop(instructions(missing, manager));

  const packages = missing.flatMap((tool) => tool.apt.split(" "));
  say(`Installing with apt-get, which can take a few minutes: ${packages.join(" ")}`);
  const apt = [...asRoot, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"];
  // An unrelated repository that is down fails the update, yet need not stop the install.
  attempt([...apt, "update"], { stdio: "ignore" });
  const patience = ["-o", "DPkg::Lock::Timeout=300"];
  runQuietly([...apt, "install", "-y", "--no-install-recommends", ...patience, ...packages]);
}
