import type { Environment } from "./message.ts";

export function isSimulated(env: Environment): boolean {
  return Boolean(env.FREEHOLD_SIM);
}

/** Any value but a plain "no" turns the guard on, so that a misspelling errs on the safe side. */
export function isReadOnly(env: Environment): boolean {
  return !/^(0|false|)$/i.test(env.FREEHOLD_READ_ONLY ?? "");
}

/** Whether the engine keeps a provider's debug log. */
export function isTracing(env: Environment): boolean {
  return /^(debug|trace|json)$/i.test(env.TF_LOG_PROVIDER || env.TF_LOG || "");
}
