// How each shell wants words quoted.

/** @typedef {keyof typeof QUOTERS} Shell */

const QUOTERS = {
  /** @param {string} word */
  sh: (word) =>
    /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`,
  /** @param {string} word PowerShell makes a list at a comma, and takes curly quotes as quotes. */
  PowerShell: (word) => (/^[\w=./-]+$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`),
};

export const SHELLS = /** @type {Shell[]} */ (Object.keys(QUOTERS));

/**
 * @param {string[]} words
 * @param {Shell} shell
 */
export function quoted(words, shell) {
  return words.map(QUOTERS[shell]).join(" ");
}
