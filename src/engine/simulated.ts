import type { Variables } from "./shell.ts";

const CLOUD_VARIABLE = /^(OS|NUTANIX|OXIDE)_/;

/** The changes that turn `inherited` away from every real cloud and towards a simulator with these credentials. */
export function simulatorVariables(inherited: NodeJS.ProcessEnv, credentials: Variables): Variables {
  const removed = Object.keys(inherited).filter((name) => CLOUD_VARIABLE.test(name) && !(name in credentials));
  return { ...Object.fromEntries(removed.map((name) => [name, undefined])), ...credentials, FREEHOLD_SIM: "1" };
}
