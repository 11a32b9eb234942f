// The system's programs: installed where apt allows it, and otherwise named with the exact command.
import { existsSync, readdirSync } from "node:fs";
import { attempt, runQuietly, say, stop, which } from "./process.js";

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

export const webkitPath = () =>
  readdirSync("/usr/lib")
    .flatMap((triplet) =>
      ["4.1", "4.0"].map((api) => `/usr/lib/${triplet}/webkit2gtk-${api}/MiniBrowser`),
    )
    .find((path) => existsSync(path));

const offLinux = process.platform !== "linux";

/** @param {string} name */
const hasLibrary = (name) => () =>
  offLinux || succeeds(["python3", "-c", `import ctypes; ctypes.CDLL('${name}')`]);

/** How to tell that each is there, and its Debian packages. @satisfies {Record<string, [() => unknown, string]>} */
const tools = {
  emcc: [onPath("emcc"), "emscripten"],
  cmake: [onPath("cmake"), "cmake"],
  ninja: [onPath("ninja", "make"), "ninja-build"],
  "protoc-c": [onPath("protoc-c", "protoc-gen-c"), "protobuf-c-compiler"],
  clang: [clangLinksSanitizers, "clang libclang-rt-dev"],
  "clang-format": [onPath("clang-format"), "clang-format"],
  "clang-tidy": [onPath("clang-tidy"), "clang-tidy"],
  chromium: [chromiumPath, "chromium"],
  firefox: [() => offLinux || which("firefox-esr"), "firefox-esr"],
  webkit: [() => offLinux || (webkitPath() && which("xvfb-run")), "webkit2gtk-driver xvfb xauth"],
  git: [onPath("git"), "git"],
  python: [() => succeeds(["python3", "-c", "import ensurepip, venv"]), "python3 python3-venv"],
  // Paddle's Linux wheels link to it without bringing it.
  libgomp: [hasLibrary("libgomp.so.1"), "libgomp1"],
  vulkan: [hasLibrary("libvulkan.so.1"), "libvulkan1"],
};

/** @typedef {keyof typeof tools} ToolName */

/** The words that run a command as root, or undefined if there is no way. */
function rootPrefix() {
  if (process.getuid?.() === 0) return [];
  if (!which("sudo")) return undefined;
  const allowed =
    succeeds(["sudo", "-n", "true"]) ||
    (process.stdin.isTTY && attempt(["sudo", "-v"]).status === 0);
  return allowed ? ["sudo"] : undefined;
}

const ELSEWHERE = `Install them with your system's package manager, then try again. To build, macOS needs
\`brew install emscripten cmake ninja protobuf-c\`, and Windows needs WSL: \`wsl --install -d Debian\`.`;

/** @type {ToolName[]} */
const cTools = ["cmake", "ninja", "protoc-c"];
/** @type {ToolName[]} */
export const wasmTools = ["emcc", ...cTools];
/** @type {ToolName[]} */
export const nativeTools = ["clang", ...cTools];

/** @param {ToolName[]} names */
export function ensureTools(...names) {
  const missingNames = [...new Set(names)].filter((name) => !tools[name][0]());
  if (missingNames.length === 0) return;
  say(`Missing: ${missingNames.join(", ")}`);

  if (!which("apt-get")) stop(ELSEWHERE);
  const packages = missingNames.flatMap((name) => tools[name][1].split(" "));
  const byHand = `sudo apt-get update && sudo apt-get install -y ${packages.join(" ")}`;
  const asRoot = rootPrefix() ?? stop(`Run this, then try again:\n  ${byHand}`);
  say(`Installing with apt-get, which can take a few minutes: ${packages.join(" ")}`);
  const apt = [...asRoot, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"];
  // An unrelated repository that is down fails the update, yet need not stop the install.
  attempt([...apt, "update"], { stdio: "ignore" });
  const patience = ["-o", "DPkg::Lock::Timeout=300"];
  runQuietly([...apt, "install", "-y", "--no-install-recommends", ...patience, ...packages]);
}
