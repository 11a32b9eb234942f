// Saves results. A result is made of slices of the visitor's files, which a browser refuses to
// read once they have changed, and a download would then fail without a word.

/** @import { Entry } from "./take.js" */

const MAX_COPIED = 256 << 20;

/**
 * A copy that outlives the files that it came from, if it is small enough to hold.
 * @param {Blob} blob
 */
export async function detached(blob) {
  if (blob.size > MAX_COPIED) return blob;
  return new Blob([await blob.arrayBuffer()], { type: "application/octet-stream" });
}

/**
 * The path of a source file that `blob` needs and that can no longer be read.
 * @param {Blob} blob From `detached`.
 * @param {Entry[]} sources
 */
export async function lostSource(blob, sources) {
  // The largest is the likeliest to be the one that matters.
  const largestFirst = sources.toSorted((a, b) => b.size - a.size);
  for (const { path, data, size } of blob.size > MAX_COPIED ? largestFirst : []) {
    const start = await data
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => null);
    if (start?.byteLength !== Math.min(1, size)) return path;
  }
}

/** @param {{ path: string, data: Blob }} file */
export function save({ path, data }) {
  // Without this type, a browser may guess another and add an extension to the name.
  const href = URL.createObjectURL(data.slice(0, data.size, "application/octet-stream"));
  Object.assign(document.createElement("a"), { href, download: path }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
