/**
 * Has a worker answer one request, and ends it then or when the signal says so.
 * @template Reply
 * @param {Worker} worker
 * @param {unknown} request
 * @param {AbortSignal} signal
 * @returns {Promise<Reply>}
 */
export async function askWorker(worker, request, signal) {
  try {
    return await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = reject;
      signal.onabort = () => reject(signal.reason);
      worker.postMessage(request);
    });
  } finally {
    worker.terminate();
  }
}
