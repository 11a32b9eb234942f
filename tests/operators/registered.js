import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const command = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));

/** The operator names that the converter accepts, as `{ legacy, pir }`. */
export const registeredOperators = () =>
  JSON.parse(execFileSync(process.execPath, [command, "--list-ops", "--json"]));
