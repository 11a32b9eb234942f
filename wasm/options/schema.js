// Every option, once. The checks, the flags, the help, the types, the page's form, the manual's
// tables and the crossing to C all come from these rows.

/**
 * @typedef {object} Row
 * @property {keyof typeof import("./kinds.js").KINDS} kind The grammar of its value.
 * @property {keyof typeof GROUPS} group
 * @property {string} help
 * @property {string} [example] What follows the flag, in the help.
 * @property {string | null} [field] In P2oOptions. Default: its name in snake_case. Null: none.
 * @property {readonly [number, number]} [range] Of an integer.
 * @property {readonly string[]} [choices] The words that it takes.
 * @property {string} [negated] The help for a flag --no-NAME, which sets it to false.
 * @property {boolean} [lasting] It suits any model, so a form keeps it for the next one.
 * @property {boolean} [form] False if a form has no field for it.
 *
 * @typedef {keyof typeof SCHEMA} OptionName
 * @typedef {Row & { name: OptionName, flag: string }} Option
 */

export const GROUPS = {
  format: "The file",
  graph: "Editing the graph",
  extra: "Metadata and unknown operators",
  check: "Exactness",
};

export const SCHEMA = /** @type {const} @satisfies {Record<string, Row>} */ ({
  model: {
    kind: "text",
    group: "format",
    example: "NAME",
    help: "Which model to take, if there are several",
    field: null,
    form: false,
  },
  target: {
    kind: "choice",
    choices: [
      "onnxruntime",
      "webgpu",
      "openvino",
      "opencv4",
      "opencv5",
      "mnn",
      "tract",
      "ncnn",
      "rknn",
      "tensorrt",
    ],
    group: "format",
    example: "NAME",
    help: "The runtime that the file is for. Default: onnxruntime, which is faster on a CPU if named. tensorrt has not been run",
    lasting: true,
  },
  avoid: {
    kind: "names",
    group: "format",
    example: "HardSwish,Gelu",
    help: "ONNX operators that the file must not hold, for a runtime that has no target",
    lasting: true,
  },
  opset: {
    kind: "integer",
    range: [7, 26],
    group: "format",
    example: "N",
    help: "Kept exactly. Default: 17, raised with a notice if the model needs more",
    lasting: true,
  },
  raiseOpset: {
    kind: "switch",
    group: "format",
    help: "Go above --opset if the model needs it",
    form: false,
  },
  fp16: {
    kind: "switch",
    group: "format",
    help: "Half-precision weights and arithmetic, with float32 inputs and outputs",
    lasting: true,
  },
  int8Weights: {
    kind: "switch",
    group: "format",
    help: "Store weights as int8 with a scale per channel, and compute in float",
    lasting: true,
  },
  dequantize: {
    kind: "switch",
    group: "format",
    help: "Make a float model of a quantised one",
    lasting: true,
  },
  noOptimize: { kind: "switch", group: "format", help: "Do not simplify the graph", lasting: true },
  externalData: {
    kind: "switchOrFileName",
    group: "format",
    help: "Put the weights in a second file",
    lasting: true,
  },
  externalDataThreshold: {
    kind: "bytes",
    group: "format",
    example: "SIZE",
    help: "Do so from this size. Default: 2GiB",
    form: false,
  },
  dataFileName: {
    kind: "fileName",
    group: "format",
    example: "NAME",
    help: "The second file's name. Default: the output's, with .data added",
    form: false,
  },
  linkWeights: {
    kind: "switchOrFileName",
    group: "format",
    help: "Refer to the Paddle weights file in place. Needs only the program",
  },

  inputShape: {
    kind: "shapes",
    group: "graph",
    example: "x=1,3,48,-1",
    help: "Set an input's sizes. -1 or a name makes a dimension dynamic",
    field: "input_shapes",
  },
  inputValue: {
    kind: "numberPairs",
    group: "graph",
    example: "name=1,1",
    help: "Make an input a constant, such as scale_factor",
    field: "input_values",
  },
  outputs: {
    kind: "names",
    group: "graph",
    example: "a,b",
    help: "End the graph at these values. What is cut away need not be convertible",
  },
  rename: {
    kind: "namePairs",
    group: "graph",
    example: "old=new",
    help: "Rename an input or an output",
    field: "renames",
  },
  noNms: {
    kind: "switch",
    group: "graph",
    help: "End a detector at the boxes and scores that enter NMS",
  },
  preprocess: {
    kind: "recipe",
    group: "graph",
    example: "WHAT",
    choices: ["auto", "ocr-det", "ocr-rec", "ocr-cls"],
    help: "Take an RGB picture of any size. auto (by the model's config), a config file, ocr-det, ocr-rec or ocr-cls",
    field: "picture_steps",
  },

  config: {
    kind: "fileOrNone",
    group: "extra",
    example: "FILE",
    help: "The model's config, for its labels, steps and dictionary. Default: the one beside it",
    negated: "Read no config",
    field: null,
    form: false,
  },
  dictionary: {
    kind: "dictionary",
    group: "extra",
    example: "FILE",
    help: "Embed an OCR dictionary, from a text file, an inference.yml or its config.json",
    negated: "Leave out the one in the model's inference.yml",
    field: null,
  },
  metadata: {
    kind: "textPairs",
    group: "extra",
    example: "key=value",
    help: "Store a text in the model",
  },
  customOp: {
    kind: "namePairs",
    group: "extra",
    example: "name=OnnxName",
    help: "Keep an unknown operator as a node in the domain Paddle",
    field: "custom_ops",
  },
  replaceOp: {
    kind: "sourcePairs",
    group: "extra",
    example: "name=PROGRAM",
    help: "Inline a Paddle program with the same inputs and outputs",
    field: null,
  },

  allow: {
    kind: "names",
    group: "check",
    example: "CODE",
    help: "Write the file although this diagnostic says that it may be inexact",
  },
  paddleVersion: {
    kind: "word",
    group: "check",
    example: "X.Y.Z",
    help: "Follow this release of Paddle where releases differ. Default: the one that wrote the file",
  },
  dump: {
    kind: "word",
    group: "check",
    example: "STAGE",
    help: "Print the program or the graph after read, lower, optimize or fit",
    form: false,
  },
  verify: {
    kind: "switch",
    group: "check",
    help: "Run the result and compare it. On a mismatch, fail and write nothing",
    field: null,
    form: false,
  },
  sample: {
    kind: "file",
    group: "check",
    example: "FILE.npz",
    help: "Verify on these inputs, and against Paddle's outputs if the file has them",
    field: null,
    form: false,
  },
  python: {
    kind: "text",
    group: "check",
    example: "PATH",
    help: "Verify against the Paddle that this Python has",
    field: null,
    form: false,
  },
  verifyShape: {
    kind: "shapes",
    group: "check",
    example: "x=1,3,48,320",
    help: "Verify on seeded inputs of these sizes. The file's own sizes stay as they are",
    field: null,
    form: false,
  },
});

/** @param {string} name An option's, such as "inputShape", whose flag is "--input-shape". */
export function flagOf(name) {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** The rows in order, each with its name and its flag. */
export const OPTIONS = /** @type {Option[]} */ (
  Object.entries(SCHEMA).map(([name, row]) => ({ name, flag: flagOf(name), ...row }))
);
