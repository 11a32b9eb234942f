// Numbers and shapes as people read them.

/** @param {number} bytes */
export function formatBytes(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  let power = 0;
  while (bytes >= 999.5 * 1000 ** power && power < units.length - 1) power++;
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

/** @param {number} milliseconds */
export function formatTime(milliseconds) {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}

/** @param {number} count */
export function formatCount(count) {
  return count.toLocaleString("en");
}

/**
 * A size that the model leaves open is "?", unless someone has named it.
 * @param {readonly (number | string | null)[] | null} shape
 */
export function formatShape(shape, separator = " × ") {
  if (!shape) return "?";
  const sizes = shape.map((size) => String(size ?? "?").replace(/^DynamicDimension\.\d+$/, "?"));
  return sizes.join(separator) || "[]";
}

/**
 * The shortest text that stands for the same float32: 1e-5, and not 0.00000999999975.
 * @param {number} number
 */
export function formatNumber(number) {
  if (Number.isSafeInteger(number) || !Number.isFinite(number)) return String(number);
  const rounded = [1, 2, 3, 4, 5, 6, 7, 8].map((digits) => Number(number.toPrecision(digits)));
  const short = rounded.find((one) => Math.fround(one) === Math.fround(number)) ?? number;
  return Math.abs(short) < 1e-3 ? short.toExponential() : String(short);
}

/**
 * @param {unknown} value An attribute or a constant.
 * @returns {string}
 */
export function formatValue(value) {
  if (Array.isArray(value)) return `[${value.map(formatValue).join(", ")}]`;
  return typeof value === "number" ? formatNumber(value) : String(value) || '""';
}
