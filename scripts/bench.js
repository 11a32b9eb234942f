// `npm run bench -- <folder of models>` measures the release module beside other converters.
import { buildAndRun } from "./lib/python.js";

await buildAndRun("bench");
