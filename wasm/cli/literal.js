// Reads the Python literals that Paddle2ONNX's flags take: dicts, lists, tuples, strings and numbers.
// A Windows shell may have eaten the quotes, so a bare word is a string too.

/** @typedef {string | null | Literal[] | Map<string, Literal>} Literal Numbers stay text. */

const TOKEN = /\s*('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[[\]{}(),:]|[^\s[\]{}(),:'"]+|\S)/gs;
const CLOSERS = new Map([
  ["[", "]"],
  ["(", ")"],
  ["{", "}"],
]);
const MAX_DEPTH = 8;

/**
 * @param {string} text
 * @returns {Literal}
 * @throws {SyntaxError}
 */
export function parseLiteral(text) {
  // cmd.exe passes single quotes on.
  const unwrapped = text.trim().replace(/^'([[{(].*[\]})])'$/s, "$1");
  const tokens = [...unwrapped.matchAll(TOKEN)].map(([, token]) => token).reverse();
  const value = readValue(tokens, 0);
  if (tokens.length > 0) throw unexpected(tokens.pop());
  return value;
}

/** @param {string | undefined} token */
function unexpected(token) {
  return new SyntaxError(token === undefined ? "it ends too early" : `${token} is out of place`);
}

/**
 * @param {string[]} tokens The last comes first.
 * @param {number} depth
 * @returns {Literal}
 */
function readValue(tokens, depth) {
  const token = tokens.pop();
  if (token === undefined || /^[\]}),:'"]$/.test(token) || depth > MAX_DEPTH)
    throw unexpected(token);
  const closer = CLOSERS.get(token);
  if (!closer) {
    if (/^['"]/.test(token)) return token.slice(1, -1).replace(/\\([\\'"])/g, "$1");
    return token === "None" || token === "null" ? null : token;
  }

  const list = [];
  const dict = new Map();
  while (tokens.at(-1) !== closer) {
    const element = readValue(tokens, depth + 1);
    if (closer === "}") {
      const colon = tokens.pop();
      if (typeof element !== "string" || colon !== ":") throw unexpected(colon);
      dict.set(element, readValue(tokens, depth + 1));
    } else {
      list.push(element);
    }
    if (tokens.at(-1) === ",") tokens.pop();
    else if (tokens.at(-1) !== closer) throw unexpected(tokens.pop());
  }
  tokens.pop();
  return closer === "}" ? dict : list;
}
