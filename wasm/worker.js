// The worker that browser.js starts. It serves one request at a time.

import { ConversionError, internalError } from "./errors.js";
import { performHere } from "./platform/browser-session.js";

/** @import { Reply, Request } from "./platform/browser-session.js" */

/** @param {Reply} message */
function reply(message) {
  self.postMessage(message);
}

self.onmessage = async (/** @type {MessageEvent<Request>} */ { data }) => {
  try {
    reply({ result: await performHere(data, { onProgress: (progress) => reply({ progress }) }) });
  } catch (error) {
    const { diagnostics, report } = error instanceof ConversionError ? error : internalError(error);
    reply({ diagnostics, report });
  }
};
