// What the library exports on every platform, beside its calls.

export { ConversionError } from "./errors.js";
export { explainer } from "./messages/explain.js";
export { toFlags } from "./options/parse.js";
export { OPTIONS } from "./options/schema.js";
export * from "./types.js";
