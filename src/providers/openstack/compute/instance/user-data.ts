import { createHash } from "node:crypto";
import { type Planning, UNKNOWN } from "../../../../sdk/index.ts";
import type { InstanceSchema } from "./schema.ts";

export function sha1(text: string | Buffer): string {
  return createHash("sha1").update(text).digest("hex");
}

/** State holds a digest, as the incumbent's does. Storing the text would make the incumbent replace the server. */
export function planUserData({ config, prior, planned }: Planning<InstanceSchema>): void {
  const text = config.user_data;
  if (text === UNKNOWN) return;
  const stored = prior?.user_data;
  // Under `ignore_changes`, the engine hands back the digest as if it were the configuration.
  const isSame = prior && (stored === sha1(text ?? "") || (stored || "") === (text || ""));
  // Even "" has its digest there.
  const digest = text === null ? null : sha1(text);
  planned.user_data = isSame ? prior.user_data : digest;
}

/** Text that is already base64 is sent as it is. */
export function encodeUserData(text: string): string {
  const joined = text.replace(/[\r\n]/g, "");
  const isBase64 = joined.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(joined);
  return isBase64 ? joined : Buffer.from(text).toString("base64");
}
