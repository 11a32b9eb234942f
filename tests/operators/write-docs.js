/** Rewrites docs/operators.md. */
import { writeFileSync } from "node:fs";
import { operatorsPage, operatorsPagePath } from "./operators-page.js";

writeFileSync(operatorsPagePath, await operatorsPage());
