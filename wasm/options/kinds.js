// The kinds of value that options take. Each has one grammar, for the command, the library and the page.

import { invalidOption, say, show, tagOf } from "../errors.js";
import { cleanPath } from "../sources/files.js";
import { isRecord, itemOf, parseSource } from "../sources/items.js";
import { parseShape, withShapeNames } from "./shape.js";

/**
 * @import { Phrase } from "../errors.js"
 * @import { Item } from "../sources/items.js"
 * @import { Option } from "./schema.js"
 */

/**
 * @typedef {object} Kind
 * @property {"switch" | "value" | "repeated"} flag What follows its flag.
 * @property {"number" | "text" | "list"} [crosses] How it reaches C.
 * @property {string} forms What the library takes, for the manual.
 * @property {(value: unknown, option: Option) => unknown} parse Throws if it cannot.
 * @property {unknown} absent Its value when the option is not given.
 */

/**
 * @param {Option} option
 * @param {Phrase} wanted
 * @param {unknown} value
 * @returns {never}
 */
function refuse({ name }, wanted, value) {
  throw invalidOption(name, say`{option} takes ${wanted}, not ${show(value)}`);
}

/** @typedef {<T>(parse: (value: unknown, option: Option) => T) => typeof parse} Typed */
/** Gives a parser's parameters their types. @type {Typed} */
const parser = (parse) => parse;

/** Full-width digits and letters become the usual ones. @param {unknown} value */
const typed = (value) => (/string|number/.test(typeof value) ? `${value}`.normalize("NFKC") : "");

const onOrOff = parser((value, option) =>
  typeof value === "boolean" ? value : refuse(option, say`true or false`, value),
);

const text = parser((value, option) =>
  typeof value === "string" && /^[^\0]+$/.test(value) ? value : refuse(option, say`a name`, value),
);

const word = parser((value, option) =>
  text(typeof value === "string" ? value.trim() : value, option),
);

const newName = parser((value, option) => {
  const name = word(value, option);
  return /[,，=＝]/.test(name) ? refuse(option, say`one name for each`, value) : name;
});

const integer = parser((value, option) => {
  const [min, max] = option.range ?? [1, 2 ** 31 - 1];
  const number = Number(/^\s*\d+\s*$/.exec(typed(value)) ?? Number.NaN);
  if (number >= min && number <= max) return number;
  return refuse(option, say`a whole number from ${min} to ${max}`, value);
});

const bytes = parser((value, option) => {
  const [, number, prefix = "", binary] =
    /^\s*(\d+(?:\.\d+)?(?:e\d+)?)\s*(?:([kmgt])(i)?)?(?:b|bytes?)?\s*$/i.exec(typed(value)) ?? [];
  const power = prefix ? "kmgt".indexOf(prefix.toLowerCase()) + 1 : 0;
  const size = Math.round(Number(number) * (binary ? 1024 : 1000) ** power);
  if (Number.isSafeInteger(size) && size > 0) return size;
  return refuse(option, say`a size, such as 500MB or 2GiB`, value);
});

const fileName = parser((value, option) => {
  const name = text(value, option);
  if (name === cleanPath(name) && !name.includes(":")) return name;
  return refuse(option, say`a file name within the model's folder`, value);
});

const names = parser((value, option) =>
  [value].flat().flatMap((element) =>
    word(element, option)
      .replace(/[,，]$/, "")
      .split(/[,，]/)
      .map((name) => word(name, option)),
  ),
);

const plainText = parser((value, option) =>
  /string|number|boolean/.test(typeof value) && !String(value).includes("\0")
    ? String(value)
    : refuse(option, say`text without NUL characters`, value),
);

const shape = parser(
  (value, option) =>
    parseShape(value) ?? refuse(option, say`sizes, -1 or names, as in x=1,3,-1,width`, value),
);

/** @type {(value: unknown, option: Option) => Item | null} */
const anyFile = (value, option) => itemOf(value, option.name) || refuse(option, say`a file`, value);

const dictionary = parser((value, option) => {
  const isEntries = Array.isArray(value) && value.every((entry) => typeof entry === "string");
  if (value === false || isEntries) return /** @type {Item | string[] | false | null} */ (value);
  const isText = typeof value === "string" && value.includes("\n");
  const file = itemOf(isText ? new TextEncoder().encode(value) : value, option.name);
  return file || refuse(option, say`a file, its text, a list of entries or false`, value);
});

const fileOrNone = parser((value, option) => value !== false && anyFile(value, option));

/** "OpenCV-4" is opencv4. */
const choice = parser((value, option) => {
  const name = typed(value)
    .toLowerCase()
    .replace(/[\s_-]/g, "");
  if (option.choices?.includes(name)) return name;
  return refuse(option, say`one of ${option.choices?.join(", ")}`, value);
});

/** The elements in order, however they are nested or bracketed. */
const numbers = parser((value, option) => {
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  const words = typed(isList ? Array.from(Object(value)).join() : value).replaceAll("−", "-");
  const elements = words
    .replace(/^[\s'"[(]+|[\s'"\]),;]+$/g, "")
    .split(/[\s[\]()]*[,、\s][\s[\]()]*/);
  if (elements.every((word) => /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(word)))
    return elements.join();
  return refuse(option, say`numbers, as in scale_factor=1,1`, value);
});

const recipe = parser((value, option) => {
  // A file's name has a dot or a slash.
  if (typeof value !== "string" || /[./\\]/.test(value)) return anyFile(value, option);
  const name = typed(value).trim().toLowerCase().replace("_", "-");
  if (option.choices?.includes(name)) return name;
  return refuse(option, say`a config file, or one of ${option.choices?.join(", ")}`, value);
});

/** "a=b=c" is one pair. @param {string} text */
function onePair(text) {
  return [/^([^=＝]+?)(?:\s+[=＝]\s*|[=＝])(.*)$/s.exec(text)?.slice(1) ?? text];
}

/** "a=1,2, b=3" is two pairs. @param {string} text */
function severalPairs(text) {
  const pairs = text
    .replace(/[,，;；\s]+$/, "")
    .split(/(?<=[=＝].*\S)[,，;；\s]+(?=[^,，;；\s]+\s*[=＝])/);
  return pairs.map((pair) => /^([^=＝]*)[=＝](.*)$/s.exec(pair)?.slice(1) ?? pair);
}

/**
 * @template T
 * @param {string} forms
 * @param {(text: string) => unknown[]} split
 * @param {(value: unknown, option: Option) => T} parseValue
 */
function pairs(forms, split, parseValue) {
  const parse = parser((value, option) => {
    const isList = Array.isArray(value) || tagOf(value) === "Map";
    const given = isRecord(value) ? Object.entries(value) : isList ? [...Object(value)] : [value];
    /** @type {Map<string, T>} */
    const found = new Map();
    for (const pair of given.flatMap((one) => (typeof one === "string" ? split(one) : [one]))) {
      if (!Array.isArray(pair) || pair.length !== 2) return refuse(option, say`name=value`, pair);
      const isUnnamed = option.kind === "shapes" && String(pair[0]).trim() === "";
      const key = isUnnamed ? "" : word(pair[0], option);
      if (found.has(key)) throw invalidOption(option.name, say`{option} names ${show(key)} twice`);
      found.set(key, parseValue(pair[1], option));
    }
    return [...found];
  });
  return /** @type {const} */ ({ flag: "repeated", crosses: "list", forms, parse, absent: [] });
}

const shapePairs = pairs(
  '`{ x: [1, 3, -1, "width"] }`, or the list alone for a single input. null is -1',
  (text) => severalPairs(withShapeNames(text)),
  shape,
);

const SWITCH = /** @type {const} */ ({ flag: "switch", crosses: "number", absent: false });
const NUMBER = /** @type {const} */ ({ flag: "value", crosses: "number", absent: 0 });
const TEXT = /** @type {const} */ ({ flag: "value", crosses: "text", absent: "" });

/** @satisfies {Record<string, Kind>} */
export const KINDS = {
  switch: { ...SWITCH, forms: "Boolean", parse: onOrOff },
  switchOrFileName: {
    ...SWITCH,
    forms: "Boolean, or the second file's name",
    parse: parser((value, option) =>
      (typeof value === "string" ? fileName : onOrOff)(value, option),
    ),
  },
  integer: { ...NUMBER, forms: "A whole number", parse: integer },
  bytes: { ...NUMBER, forms: 'A number of bytes, or `"2GB"`', parse: bytes },
  text: { ...TEXT, forms: "A string", parse: text },
  word: { ...TEXT, forms: "A string", parse: word },
  choice: { ...TEXT, forms: "One of its names", parse: choice },
  fileName: { ...TEXT, forms: "A file name", parse: fileName },
  names: {
    flag: "repeated",
    crosses: "list",
    forms: '`["a", "b"]` or `"a,b"`',
    parse: names,
    absent: [],
  },
  shapes: {
    ...shapePairs,
    parse: parser((value, option) => {
      const isBare = Array.isArray(value) && value.some((size) => typeof size === "number");
      return shapePairs.parse(isBare ? { "": value } : value, option);
    }),
  },
  namePairs: pairs('`{ name: "other" }`', severalPairs, newName),
  textPairs: pairs('`{ key: "value" }`', onePair, plainText),
  numberPairs: pairs("`{ scale_factor: [1, 1] }`", severalPairs, numbers),
  sourcePairs: pairs("`{ name: source }`", onePair, parseSource),
  file: { flag: "value", forms: "A Blob, bytes or, in Node, a path", parse: anyFile, absent: null },
  fileOrNone: {
    flag: "value",
    forms: "A file, or false for none",
    parse: fileOrNone,
    absent: null,
  },
  recipe: {
    flag: "value",
    crosses: "list", // as its steps
    forms: '`"auto"`, `"ocr-det"`, `"ocr-rec"`, `"ocr-cls"` or a config file',
    parse: recipe,
    absent: null,
  },
  dictionary: {
    flag: "value",
    forms: "A file, its text (a string with a line break), a list of entries, or false for none",
    parse: dictionary,
    absent: null,
  },
};
