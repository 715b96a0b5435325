import type { Environment } from "./message.ts";

/** What an operator can set for every provider, without touching a configuration. */
export interface Switches {
  /** How many requests one provider may have under way. */
  readonly maxRequests: number;
  /** Whether operations share reads, polls and bulk writes. */
  readonly sharing: boolean;
  /** Whether a new object carries a marker while it is being created. */
  readonly markers: boolean;
}

export function switchesIn(env: Environment): Switches {
  return {
    maxRequests: countIn(env, "FREEHOLD_MAX_REQUESTS"),
    sharing: isOn(env, "FREEHOLD_SHARING"),
    markers: isOn(env, "FREEHOLD_MARKERS"),
  };
}

function countIn(env: Environment, name: string): number {
  const text = env[name]?.trim();
  if (!text) return Number.POSITIVE_INFINITY;
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new Error(`${name} must be a number above 0; it is ${JSON.stringify(text)}.`);
  return Number(text);
}

function isOn(env: Environment, name: string): boolean {
  const text = env[name]?.trim() ?? "";
  if (/^(on|true|1|)$/i.test(text)) return true;
  if (/^(off|false|0)$/i.test(text)) return false;
  throw new Error(`${name} must be "on" or "off"; it is ${JSON.stringify(text)}.`);
}
