// The command that does what the page is doing.

/**
 * @import { State } from "./converter.js"
 * @typedef {keyof typeof QUOTERS} Shell
 */

const QUOTERS = {
  /** @param {string} word */
  sh: (word) =>
    /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`,
  /** @param {string} word PowerShell makes a list at a comma, and takes curly quotes as quotes. */
  PowerShell: (word) => (/^[\w=./-]+$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`),
};

export const SHELLS = /** @type {Shell[]} */ (Object.keys(QUOTERS));

/** @param {string} option */
export function flagOf(option) {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/**
 * @param {Pick<State, "entries" | "options" | "model" | "report" | "result">} state
 * @param {Shell} shell
 */
export function commandLine(state, shell) {
  const words = [
    "p2o-wasm",
    ...sourceWords(state),
    ...(state.result ? ["-o", asPath(state.result.name)] : []),
    ...Object.entries(state.options).flatMap(([name, value]) => optionWords(flagOf(name), value)),
  ];
  return words.map(QUOTERS[shell]).join(" ");
}

/** @param {Pick<State, "entries" | "model" | "report">} state */
function sourceWords({ entries, model, report }) {
  const { program, weights } = report?.files ?? { program: model ?? entries[0].path };
  const holderOf = (/** @type {string} */ file) =>
    entries.find(({ path }) => path === `${file}.gz` || `${file}/`.startsWith(`${path}/`))?.path ??
    file;
  const files = new Set([program, weights ?? program].map(holderOf));
  const isInArchive = !files.has(program);
  return [
    ...[...files].map(asPath),
    ...(model && isInArchive ? withValue("--model", basePath(model, holderOf(model))) : []),
  ];
}

/**
 * A model's name to the command, which knows an archive by its name and not by its folder.
 * @param {string} model
 * @param {string} archive
 */
function basePath(model, archive) {
  return model.slice(archive.lastIndexOf("/") + 1);
}

/** @param {string} path */
function asPath(path) {
  return path.startsWith("-") ? `./${path}` : path;
}

/**
 * @param {string} flag
 * @param {string} value
 */
function withValue(flag, value) {
  return value.startsWith("-") ? [`${flag}=${value}`] : [flag, value];
}

/**
 * @param {string} flag
 * @param {unknown} value
 * @returns {string[]}
 */
function optionWords(flag, value) {
  if (value === true) return [flag];
  if (!(value instanceof Map)) return withValue(flag, wordFor(value));
  return [...value].flatMap(([name, element]) => withValue(flag, `${name}=${wordFor(element)}`));
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function wordFor(value) {
  if (value instanceof File) return value.name;
  if (!Array.isArray(value)) return String(value);
  if (!(value[0] instanceof File)) return value.join(",");
  // The command takes the program, and finds its weights beside it.
  return wordFor(value.find(({ name }) => /\.(pdmodel|json)$|^__model__/i.test(name)) ?? value[0]);
}
