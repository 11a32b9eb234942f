let failures = 0;

/**
 * Imports a module, also after an earlier try has failed. A browser remembers such a failure, so
 * each new try has an address of its own.
 * @param {string} address
 */
export async function loadModule(address) {
  try {
    return await import(/* @vite-ignore */ `${address}#${failures}`);
  } catch (error) {
    failures++;
    throw error;
  }
}
