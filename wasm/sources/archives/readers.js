// The libraries that only archives need, which a browser fetches at their first use.

import { failure, reasonOf, say } from "../../errors.js";

/** @param {unknown} error @returns {never} */
function unavailable(error) {
  throw failure(
    "wasm-unavailable",
    say`cannot load the reader of archives: ${reasonOf(error)}`,
    say`Its first use needs the network. Connect and try again, or unpack the archive.`,
  );
}

export const loadZip = () => import("../../../dist/zip.js").catch(unavailable);
export const loadInflate = () => import("../../../dist/inflate.js").catch(unavailable);
