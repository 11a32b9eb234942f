// Shapes as people write them: 1,3,-1,w  (1, 3, None, w)  1x3x640x640  1 3 640 640.

const DYNAMIC = /^(-1|[?*_]|none|null|nil|undefined|nan|any|auto|dyn|dynamic|unknown)$/i;
const SIZE = /^0*[1-9]\d{0,14}$/;
/** A function, since every run would otherwise spend a millisecond on the classes of letters. */
const isName = (/** @type {string} */ word) => /^[\p{L}_][\p{L}\p{N}_.-]*$/u.test(word);

/** @param {string} text */
function wordsOf(text) {
  const bare = text
    .normalize("NFKC")
    .replace(/[−–]/g, "-")
    .replace(/^[\s'"]+|[\s'",;]+$/g, "")
    .replace(/^[[({【](.*?),?\s*[\])}】]$/s, "$1")
    .trim();
  if (bare === "") return [];
  if (/[,、]/.test(bare)) return bare.split(/[,、]/);
  // An x also occurs in names, so it separates only where it follows a size.
  const hasTimes = /(^|x)\s*(-?\d+|\?)\s*x/i.test(bare);
  return bare.split(hasTimes ? /[x×]/i : /\s*×\s*|(?<=\w)\*(?=[\w-])|\s+/);
}

/**
 * @param {unknown} value A list of dimensions, or their text.
 * @returns {string | undefined} As the core takes it, "1,3,-1,width"; undefined if it is no shape.
 */
export function parseShape(value) {
  const dimensions = typeof value === "string" ? wordsOf(value) : value;
  if (!Array.isArray(dimensions)) return undefined;
  const words = Array.from(dimensions, (dimension) => {
    const word = String(dimension ?? -1).replace(/^[\s'"]+|[\s'"]+$/g, "");
    if (DYNAMIC.test(word) && !Number.isNaN(dimension)) return "-1";
    return SIZE.test(word) || (typeof dimension === "string" && isName(word)) ? word : undefined;
  });
  return words.includes(undefined) ? undefined : words.join(",");
}

/**
 * Writes the other ways to name an input's shape, x:1,3 and x[1,3], with an equals sign.
 * A shape alone gets the empty name, which stands for a model's only input.
 * @param {string} text
 */
export function withShapeNames(text) {
  if (/[=＝]/.test(text)) return text;
  const named = text.replace(
    /[:：](?![^,，\s]*[:：[])|(?<=[^\s,;:：'"])\s*(?=[[(])|[:：](?=\[)/g,
    "=",
  );
  return named.includes("=") ? named : `=${text}`;
}
