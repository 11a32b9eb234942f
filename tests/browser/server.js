/** A static host on loopback, with no special headers. */
import fs from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** `mounts` maps a path such as "/a/b/" to a folder, and may be added to later. */
export async function serve(mounts, headers = {}) {
  const served = [];
  const routes = {};
  const server = createServer((request, response) => {
    if (host.trouble) return host.trouble(response);
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    if (routes[path]) return routes[path](request, response);
    const mount = Object.keys(mounts).find((prefix) => path.startsWith(prefix));
    const file = mount && join(mounts[mount], path.slice(mount.length));
    if (!file || !fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
      return response.writeHead(404).end();
    }
    served.push(file);
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    // So that only the page's own service worker can make it work offline.
    response.writeHead(200, { "content-type": type, "cache-control": "no-store", ...headers });
    fs.createReadStream(file).pipe(response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const host = {
    /** A function that answers every request instead, or fails to. */
    trouble: null,
    origin: `http://127.0.0.1:${server.address().port}`,
    mounts,
    served,
    routes,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return host;
}
