// Keeps the page working offline. vite.config.js puts the definition of BUILD in front.
// A new version waits until the old one's tabs are closed, since they still need its files.

/**
 * @typedef {Event & { request: Request, waitUntil(work: Promise<unknown>): void,
 *   respondWith(response: Promise<Response>): void }} WorkerEvent
 * @type {{ registration: { scope: string }, clients: { claim(): Promise<void> },
 *   addEventListener(type: string, listener: (event: WorkerEvent) => void): void }}
 */
const worker = /** @type {never} */ (self);

/** @type {{ version: string, files: string[], later: string[] }} */
// @ts-expect-error: only the build defines it.
const { version, files, later } = BUILD;
const { scope } = worker.registration;

// Caches belong to the origin, which other pages may share.
const cachePrefix = `p2o-wasm ${scope} `;
const cacheName = cachePrefix + version;

const PATIENCE_MS = 2000;

async function keepFiles() {
  const cache = await caches.open(cacheName);
  await cache.addAll(
    files.map((file) => new Request(file, file === "./" ? { cache: "no-cache" } : {})),
  );
}

async function keepLaterFiles() {
  const cache = await caches.open(cacheName);
  for (const file of later) if (!(await kept(file))) await cache.add(file);
}

async function replaceOlderVersions() {
  for (const name of await caches.keys()) {
    if (name.startsWith(cachePrefix) && name !== cacheName) await caches.delete(name);
  }
  await worker.clients.claim();
}

/**
 * The host's page if it gives one in good time, and otherwise the kept one.
 * @param {WorkerEvent} event
 */
async function servePage({ request }) {
  const copy = await kept(scope);
  if (!copy) return fetch(request);
  const fresh = await fetch(request, { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then(async (response) => (await response.clone().arrayBuffer()) && response)
    .catch(() => null);
  return fresh && fresh.status < 400 ? fresh : copy;
}

/**
 * An asset's name has its hash, so a kept copy is never out of date.
 * @param {WorkerEvent} event
 */
async function serveAsset(event) {
  const copy = await kept(event.request);
  if (copy) return copy;
  const response = await fetch(event.request);
  if (response.status === 200) {
    const clone = response.clone();
    event.waitUntil(caches.open(cacheName).then((cache) => cache.put(event.request, clone)));
  }
  return response;
}

/** @param {RequestInfo} request */
function kept(request) {
  return caches.match(request, { cacheName, ignoreVary: true });
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(replaceOlderVersions()));
worker.addEventListener("fetch", (event) => {
  const [address] = event.request.url.split(/[?#]/);
  if (address === scope || address === `${scope}index.html`) event.respondWith(servePage(event));
  else if (address.startsWith(`${scope}assets/`)) event.respondWith(serveAsset(event));
  else return;
  // The first load is over by now. Without a network, the next request tries again.
  event.waitUntil(keepLaterFiles().catch(() => {}));
});
