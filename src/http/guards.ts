import type { Environment } from "./message.ts";

export function isSimulated(env: Environment): boolean {
  return Boolean(env.FREEHOLD_SIM);
}

/** Any value but a plain "no" turns the guard on, so that a misspelling errs on the safe side. */
export function isReadOnly(env: Environment): boolean {
  return !/^(0|false|)$/i.test(env.FREEHOLD_READ_ONLY ?? "");
}
