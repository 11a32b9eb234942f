// `npm run web` builds the page and serves it. Arguments, such as --port, go to Vite.
import { run } from "./lib/process.js";
import { buildWasm, buildWeb, vite } from "./lib/targets.js";

await buildWasm();
await buildWeb();
run([...vite("preview"), ...process.argv.slice(2)]);
