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
 * @typedef {Record<string, T> | Map<string, T> | string | readonly string[]} Pairs
 */

/**
 * @typedef {object} Progress
 * @property {"reading" | "converting" | "optimizing" | "writing"} stage
 * @property {number} fraction From 0 to 1 within the stage.
 */

/** @typedef {string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module} WasmSource */

/**
 * @typedef {object} Options
 * @property {number} [opset] 7 to 23, kept exactly. Default: 17, raised if the model needs more.
 * @property {boolean} [raiseOpset] Treat `opset` as the lowest wanted.
 * @property {Pairs<readonly (number | string | null)[] | string>} [inputShape] -1, null or a name
 *   makes a dimension dynamic.
 * @property {readonly string[] | string} [outputs] End the graph at these values.
 * @property {Pairs<string>} [rename] New names of inputs and outputs.
 * @property {boolean} [noNms] End a detector at the boxes and scores that enter NMS.
 * @property {boolean} [fp16] Half-precision weights and arithmetic.
 * @property {boolean} [dequantize] Make a float model of a quantised one.
 * @property {boolean} [noOptimize] Do not simplify the graph.
 * @property {boolean} [optimize] The opposite of `noOptimize`.
 * @property {boolean | string} [externalData] Put the weights in a second file; a string names it.
 * @property {number} [externalDataThreshold] The size in bytes from which that happens unasked.
 * @property {boolean | string} [linkWeights] Refer to the Paddle weights file; a string names it.
 * @property {Pairs<string | number | boolean>} [metadata]
 * @property {SourceFile | readonly string[] | false} [dictionary] An OCR dictionary: a file, its
 *   text or its entries. `false` leaves out the one in `inference.yml`.
 * @property {Pairs<string>} [customOp] The custom node to write for a Paddle operator.
 * @property {Pairs<Source>} [replaceOp] The Paddle program to inline for an operator.
 * @property {string} [model] Which of several models to take: a name from `listModels`.
 * @property {AbortSignal} [signal] Cancels the call, which then rejects with the signal's reason.
 * @property {(progress: Progress) => void} [onProgress]
 * @property {WasmSource} [wasm] The WebAssembly module, if it is not in its usual place.
 */

/**
 * @typedef {object} Diagnostic
 * @property {"error" | "warning" | "notice"} severity
 * @property {string} code Stable across releases.
 * @property {string} message
 * @property {string | null} operator The Paddle operator concerned.
 * @property {string | null} place Where it first occurs.
 * @property {number} count How often it occurs.
 * @property {string | null} advice What to do.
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
 * @property {{ program: string, weights: string | null, dictionary: string | null }} files
 * @property {{ count: number, bytes: number }} weights What the program expects.
 * @property {Tensor[]} inputs
 * @property {Tensor[]} outputs
 * @property {{ name: string, count: number, supported: boolean }[]} operators Paddle's operators.
 * @property {Diagnostic[]} diagnostics
 */

/**
 * @typedef {object} ConversionDetails
 * @property {number} opset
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
 * @typedef {{ name: string, dtype: string, shape: (number | null)[] | null, weight: boolean }}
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
 * @typedef {object} ModelEntry
 * @property {string} name The value of the `model` option that chooses it.
 * @property {"legacy" | "pir"} format
 * @property {string | null} weights Its combined weights file, if the source has one.
 * @property {string} wantedWeights The usual name of that file.
 */

/** @typedef {{ legacy: string[], pir: string[] }} OperatorList */

export {};
