// The public types. This module has no code.

/**
 * @typedef {Blob | ArrayBuffer | ArrayBufferView} Data
 * @typedef {{ path: string, data: Data }} NamedData A file and its place in a folder.
 * @typedef {Data | NamedData | string | URL} SourceFile Paths and `file:` URLs need Node.
 * @typedef {SourceFile | Iterable<SourceFile> | ArrayLike<SourceFile>} SourceFiles
 * @typedef {SourceFiles | { model: SourceFiles, weights?: SourceFiles | null }} Source
 */

/**
 * Values by name, or `"name=value"` as on the command line.
 * @template T
 * @typedef {Record<string, T> | Map<string, T> | string | readonly (string | [string, T])[]} Pairs
 */

/**
 * @typedef {object} Progress
 * @property {"reading" | "converting" | "optimizing" | "writing"} stage
 * @property {number} fraction From 0 to 1 within the stage.
 */

/** @typedef {string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module} WasmSource */

/** @typedef {readonly (number | string | null)[] | string} Shape -1, null or a name is dynamic. */

/**
 * What a caller may give for each kind of value in options/kinds.js.
 * @typedef {{ switch: boolean, switchOrFileName: boolean | string, integer: number | string,
 *   bytes: number | string, text: string, word: string, fileName: string,
 *   names: readonly string[] | string, shapes: Pairs<Shape> | Shape, namePairs: Pairs<string>,
 *   textPairs: Pairs<string | number | boolean>, sourcePairs: Pairs<Source>,
 *   file: SourceFile, fileOrNone: SourceFile | false, recipe: SourceFile,
 *   choice: string, numberPairs: Pairs<ArrayLike<number> | number | string>,
 *   dictionary: SourceFile | readonly string[] | false }} Forms
 */

/**
 * @typedef {object} CallOptions
 * @property {boolean} [optimize] The opposite of `noOptimize`.
 * @property {AbortSignal} [signal] Cancels the call, which then rejects with the signal's reason.
 * @property {(progress: Progress) => void} [onProgress]
 * @property {WasmSource} [wasm] The WebAssembly module, if it is not in its usual place.
 * @property {import("./verify/runtime.js").Runtime} [runtime] ONNX Runtime, for `verify`.
 *
 * @typedef {typeof import("./options/schema.js").SCHEMA} Schema
 * @typedef {{ -readonly [Name in keyof Schema]?: Forms[Schema[Name]["kind"]] } & CallOptions} Options
 */

/** @typedef {{ template: string, values: (string | Wording)[] }} Wording English, with {0}, {1}, ... */

/**
 * @typedef {object} Diagnostic
 * @property {"error" | "warning" | "notice"} severity
 * @property {"error" | "fact" | "condition" | "inexact"} class Only "inexact" can be allowed.
 * @property {string} code Stable across releases.
 * @property {string} message
 * @property {string | null} operator The Paddle operator concerned.
 * @property {string | null} place Where it first occurs.
 * @property {number} count How often it occurs.
 * @property {string | null} advice What to do.
 * @property {string | null} option The option that it concerns.
 * @property {{ message: Wording, advice: Wording | null, place: Wording | null }} facts
 */

/**
 * @typedef {object} Tensor
 * @property {string} name
 * @property {string} dtype
 * @property {(number | string)[]} shape A string names a dynamic dimension.
 */

/**
 * @typedef {object} BaseReport
 * @property {"legacy" | "pir" | null} format
 * @property {string | null} paddleVersion
 * @property {number | null} pirVersion
 * @property {{ program: string, weights: string | null, dictionary: string | null,
 *   config: string | null }} files
 * @property {import("./picture/types.js").Recipe} [preprocessing] From the config, or the option.
 * @property {{ count: number, bytes: number }} weights What the program expects.
 * @property {Tensor[]} inputs
 * @property {Tensor[]} outputs
 * @property {{ name: string, count: number, supported: boolean }[]} operators Paddle's operators.
 * @property {Diagnostic[]} diagnostics
 * @property {string} [dump] The text of the stage that the option `dump` names.
 * @property {import("./verify/types.js").Verification} [verification] If one was asked for.
 */

/**
 * @typedef {object} ConversionDetails
 * @property {number} opset
 * @property {string} target
 * @property {number} irVersion
 * @property {{ paddleOperators: number, onnxNodes: number, initializers: number,
 *   weightBytes: number, fileBytes: number }} counts
 * @property {{ name: string, type: string, paddleOperator: string | null,
 *   place: string | null }[]} nodes
 * @property {string | null} dataFile The external data file or the linked weights file.
 */

/** @typedef {BaseReport & ConversionDetails} Report */

/**
 * @typedef {object} GraphNode
 * @property {number} id
 * @property {string} operator
 * @property {string} place
 * @property {string | null} layer
 * @property {string[]} inputs
 * @property {string[]} outputs
 * @property {Record<string, unknown>} attributes
 * @property {boolean} blocked Whether it prevents a conversion.
 * @property {GraphRegion[]} regions
 */

/**
 * @typedef {{ from: number | null, to: number | null, value: string }} GraphEdge
 *   Null stands for an input or output of the graph.
 * @typedef {{ arguments: string[], results: string[], nodes: GraphNode[], edges: GraphEdge[] }}
 *   GraphRegion
 * @typedef {{ name: string, dtype: string, shape: (number | null)[] | null, weight: boolean,
 *   array?: boolean }}
 *   GraphValue
 * @typedef {GraphRegion & { values: GraphValue[] }} Graph
 * @typedef {BaseReport & { opset: number | null, convertible: boolean, graph: Graph }} Inspection
 */

/**
 * @typedef {object} Conversion
 * @property {Blob} onnx
 * @property {string} name A file name for `onnx`.
 * @property {{ path: string, data: Blob }[]} externalData Files that belong beside it.
 * @property {Report} report
 */

/**
 * @typedef {object} FileConversion
 * @property {string} outputPath
 * @property {string | null} dataPath The external data file, if one was written.
 * @property {Report} report
 */

/**
 * What became of one of several models. `model` is its program, or the file that failed.
 * @template [T=Conversion]
 * @typedef {{ model: string } & ({ conversion: T, error: null }
 *   | { conversion: null, error: import("./errors.js").ConversionError })} Outcome
 */

/**
 * @typedef {object} ModelEntry
 * @property {string} name The value of the `model` option that chooses it.
 * @property {"legacy" | "pir"} format
 * @property {string | null} weights Its combined weights file, if the source has one.
 * @property {string} wantedWeights The usual name of that file.
 */

/** @typedef {{ legacy: string[], pir: string[] }} OperatorList */

/**
 * @typedef {import("./options/schema.js").Option} Option
 * @typedef {import("./picture/types.js").Recipe} Recipe
 * @typedef {import("./picture/types.js").Step} Step
 * @typedef {import("./verify/types.js").Verification} Verification
 * @typedef {import("./verify/types.js").CheckedValue} CheckedValue
 */

/**
 * @typedef {object} TargetProfile
 * @property {string} name
 * @property {string} runtime The one that it was run in, or that it was not.
 * @property {number} highestOpset
 * @property {number} highestRank
 * @property {string[]} rules
 * @property {{ only?: string[], allBut?: string[] }} dtypes
 * @property {{ only?: string[], allBut?: string[] }} operators
 * @property {string[]} lackedUses Such as "Resize:cubic" and "MatMul:int32".
 */

export {};
