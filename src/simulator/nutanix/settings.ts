export interface NutanixOptions {
  /** `v4.0` is an older Prism Central, which has no later version. By default both are answered. */
  version?: "v4.0" | "latest";
  /** Requests a second for each v4 operation. */
  rateLimit?: number;
  /** Whether a stale ETag is refused at once, or accepted and fails the task. */
  staleEtagFails?: "call" | "task";
}

export type NutanixSettings = Readonly<Required<NutanixOptions>>;

export function resolveNutanixSettings(options: NutanixOptions = {}): NutanixSettings {
  const { version = "latest", rateLimit = 10_000, staleEtagFails = "call" } = options;
  if (!["v4.0", "latest"].includes(version)) {
    throw new Error(`The Nutanix version must be "v4.0" or "latest", not "${version}".`);
  }
  if (!Number.isInteger(rateLimit) || rateLimit < 1) {
    throw new Error(`The Nutanix rate limit must be a whole number above zero, not ${rateLimit}.`);
  }
  if (!["call", "task"].includes(staleEtagFails)) {
    throw new Error(`A stale ETag fails the "call" or the "task", not "${staleEtagFails}".`);
  }
  return { version, rateLimit, staleEtagFails };
}
