/** Makes docs/operators.md from the registered names and from what converting the cases shows. */
import { loadCases } from "./recordings.js";
import { registeredOperators } from "./registered.js";
import { allOpsets, convertCase, defaultOpset } from "./replay.js";

export const operatorsPagePath = new URL("../../docs/operators.md", import.meta.url);

const dialectNames = { legacy: "legacy", pir: "PIR" };
const limitLabels = {
  "unsupported-argument": "Refused",
  "unsupported-type": "Refused",
  "needs-static-shape": "Refused",
  "precision-loss": "Needs `--allow`",
  "one-sequence-per-call": "Note",
  "random-output": "Note",
  "training-mode": "Note",
  "squeeze-checked": "Note",
  "follows-layer": "Note",
};

/** Limits that no message states, because they show only at run time. */
const silentLimits = [
  [/^top_?k/, "The order of ties is the runtime's."],
  [
    /^(scatter|index_put|put_along_axis)$/,
    "Which of two assignments to one index wins is the runtime's choice.",
  ],
  [/^argsort$/, "Ties keep their order, even where Paddle's `stable=False` would shuffle them."],
  [/^rnn$/, "Dropout is ignored, as in inference."],
];

const introduction = (registered) => `# Operators

The converter accepts ${registered.legacy.length} legacy operators (\`.pdmodel\`, \`__model__\`) and ${registered.pir.length} PIR operators (\`.json\`).
A PIR name with a trailing underscore is the in-place form of the same operator. The two dialects have separate name
spaces: legacy \`sum\` adds tensors, and PIR \`sum\` reduces one.

The lowest opset is measured on the recorded cases. Where it is a range, some attributes, dtypes or dynamic sizes need
the higher number. Most limits are the messages that the cases provoke at opset ${defaultOpset}.

\`node tests/operators/write-docs.js\` writes this page, and \`npm test\` fails when it is stale.

| Operator | Dialects | Lowest opset | Limits |
|---|---|---|---|`;

/** The conversions from opset 7 to the first that works, or that no higher opset would mend. */
async function climb(recorded) {
  const steps = [];
  for (const opset of allOpsets) {
    const step = await convertCase(recorded, { opset });
    steps.push(step);
    if (!step.diagnostics.some(({ code }) => code === "opset-too-low")) break;
  }
  return steps;
}

/** Messages that differ only in their numbers say the same. */
function addLimit(row, { code, message }) {
  const text = `${limitLabels[code]}: ${message.replace(/\.$/, "")}.`.replace(/[|<*]/g, "\\$&");
  const key = text.replace(/-?[\d.]+|\[.*?\]/g, "");
  if (!row.limits.has(key)) row.limits.set(key, text);
}

async function measure(recorded, rows) {
  const steps = await climb(recorded);
  const last = steps.at(-1);
  for (const { name } of last.report?.operators ?? []) {
    const blocks = (d) => d.code === "opset-too-low" && d.operator === name;
    const highestBlocked = steps.findLast(({ diagnostics }) => diagnostics.some(blocks));
    const row = rows.get(name);
    if (row) row.lowest = Math.min(row.lowest, last.opset);
    if (row && highestBlocked) row.highest = Math.max(row.highest, highestBlocked.opset + 1);
  }
  const usual = await convertCase(recorded, { opset: Math.max(last.opset, defaultOpset) });
  for (const diagnostic of usual.diagnostics) {
    const row = rows.get(diagnostic.operator);
    if (row && diagnostic.code in limitLabels) addLimit(row, diagnostic);
  }
}

export async function operatorsPage() {
  const registered = registeredOperators();
  const names = [...new Set(Object.values(registered).flat())].sort();
  const unmeasured = () => ({ lowest: Number.POSITIVE_INFINITY, highest: 0, limits: new Map() });
  const rows = new Map(names.map((name) => [name, unmeasured()]));
  for (const recorded of loadCases()) await measure(recorded, rows);

  const lines = [...rows].map(([name, { lowest, highest, limits }]) => {
    const dialects = Object.keys(dialectNames).filter((key) => registered[key].includes(name));
    const opsets = highest > lowest ? `${lowest} to ${highest}` : lowest;
    const silent = silentLimits.filter(([names]) => names.test(name)).map(([, text]) => text);
    const cells = [
      `\`${name}\``,
      dialects.map((key) => dialectNames[key]).join(", "),
      Number.isFinite(lowest) ? opsets : "",
      [...[...limits.values()].sort(), ...silent].join(" "),
    ];
    return `| ${cells.join(" | ")} |`;
  });
  return `${[introduction(registered), ...lines].join("\n")}\n`;
}
