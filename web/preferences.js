// The visitor's choices of language and theme. A browser may refuse to store them.

/** @param {string} name */
export function recall(name) {
  try {
    return localStorage.getItem(`p2o-wasm.${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`p2o-wasm.${name}`, value);
  } catch {
    // The choice then lasts for this visit.
  }
}
