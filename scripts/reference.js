// `npm run test:reference -- <folder of models>` compares conversions with Paddle itself.
import { buildAndRun } from "./lib/python.js";

await buildAndRun("reference");
