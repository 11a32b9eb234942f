// The command's flags: the library's options, and those that only a command has.

import { KINDS } from "../options/kinds.js";
import { GROUPS, OPTIONS } from "../options/schema.js";

/**
 * @typedef {object} Flag
 * @property {string} flag
 * @property {"switch" | "value" | "repeated"} takes
 * @property {string} help
 * @property {string} [group] Its heading in the help.
 * @property {string} [short]
 * @property {string} [example]
 * @property {string} [option] The library's option that it sets.
 */

/** @type {Flag[]} */
export const FLAGS = [
  {
    flag: "--output",
    short: "o",
    takes: "value",
    example: "FILE",
    group: GROUPS.format,
    help: "Default: beside what was given, and named after it. A missing folder is made",
  },
  {
    flag: "--all",
    takes: "switch",
    group: GROUPS.format,
    help: "Convert every model in the given folders and archives into the folder that -o names",
  },
  ...OPTIONS.flatMap(({ name, flag, kind, group, example, help, range, negated }) => {
    const takes = KINDS[kind].flag;
    const before = range ? `${range.join(" to ")}. ` : takes === "repeated" ? "Repeatable. " : "";
    const row = { flag, takes, example, group: GROUPS[group], help: before + help, option: name };
    if (!negated) return [row];
    const opposite = { flag: flag.replace("--", "--no-"), example: "", help: negated };
    return [row, { ...row, ...opposite, takes: /** @type {const} */ ("switch") }];
  }),
  {
    flag: "--inspect",
    takes: "switch",
    help: "Show the inputs, outputs, operators and every value's name. Writes nothing",
  },
  { flag: "--list-ops", takes: "switch", help: "List the operators that can be converted" },
  { flag: "--list-targets", takes: "switch", help: "List the targets, with their rules" },
  { flag: "--json", takes: "switch", help: "Print the report, or the list, as JSON" },
  { flag: "--quiet", short: "q", takes: "switch", help: "Print only warnings and errors" },
  { flag: "--version", short: "v", takes: "switch", help: "Print the version" },
  { flag: "--help", short: "h", takes: "switch", help: "Print the flags" },
];

/** As in "-o, --output FILE". @param {Flag} flag */
export function synopsis({ flag, short, example }) {
  return [short && `-${short},`, flag, example].filter(Boolean).join(" ");
}

export function helpLines() {
  const width = Math.max(...FLAGS.map((flag) => synopsis(flag).length));
  const wrapped = (/** @type {Flag} */ flag) =>
    (flag.help.match(/\S.{0,63}(?= |$)/g) ?? []).map(
      (line, index) => `  ${(index === 0 ? synopsis(flag) : "").padEnd(width)}  ${line}`,
    );
  return [
    "Usage: p2o-wasm <program | folder | archive> [weights] [options]",
    "       p2o-wasm --all <folder | archive>... -o <folder> [options]",
    "",
    "Converts a PaddlePaddle inference model to ONNX. The program is a .pdmodel, a .json or a",
    "__model__ file, and its weights are found beside it. An archive is a .tar, .tar.gz or .zip.",
    ...[...new Set(FLAGS.map(({ group }) => group))].flatMap((group) => [
      "",
      group ?? "Information",
      ...FLAGS.filter((flag) => flag.group === group).flatMap(wrapped),
    ]),
    "",
    "Paddle2ONNX's flags work too: --model_dir, --save_file, --opset_version and the rest.",
    "Exit status: 0 on success, 1 if the model cannot be converted, 2 on wrong usage.",
  ];
}
