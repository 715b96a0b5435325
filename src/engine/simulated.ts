import { isWindows } from "./platform.ts";
import type { Variables } from "./shell.ts";

const CLOUD_VARIABLE = /^(OS|NUTANIX|OXIDE)_/;

/** The changes that turn `inherited` away from every real cloud and towards a simulator with these credentials. */
export function simulatorVariables(inherited: NodeJS.ProcessEnv, credentials: Variables): Variables {
  // Windows finds a variable however it is spelt.
  const asRead = (name: string) => (isWindows() ? name.toUpperCase() : name);
  const removed = Object.keys(inherited).filter((name) => CLOUD_VARIABLE.test(asRead(name)) && !(name in credentials));
  return { ...Object.fromEntries(removed.map((name) => [name, undefined])), ...credentials, FREEHOLD_SIM: "1" };
}
