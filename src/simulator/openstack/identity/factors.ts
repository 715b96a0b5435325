/** Passcodes, and the rules by which a user must use several methods. */
import { createHmac, randomBytes } from "node:crypto";
import type { Reply } from "../api/call.ts";
import { preciseTimestamp } from "../api/values.ts";
import type { User } from "./rows.ts";
import type { Keystone } from "./state.ts";

const METHODS = ["password", "token", "application_credential", "totp", "openid"];
const BASE_32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const PERIOD_MS = 30_000;
const RECEIPT_LIFE_MS = 300_000;

/** The passcode of the period before this one still counts. */
export function acceptsPasscode(keystone: Keystone, user: User, passcode: string | undefined): boolean {
  const period = Math.floor(Date.now() / PERIOD_MS);
  return keystone.storedCredentials
    .where("user_id", user.id)
    .filter(({ type, blob }) => type === "totp" && /^[A-Z2-7]+=*$/.test(blob))
    .some(({ blob }) => [period, period - 1].some((counter) => passcodeOf(blob, counter) === passcode));
}

/** RFC 4226, with six digits. */
function passcodeOf(secret: string, counter: number): string {
  const bits = [...secret.replace(/=+$/, "")].map((digit) => BASE_32.indexOf(digit).toString(2).padStart(5, "0"));
  const key = Buffer.from((bits.join("").match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2)));
  const message = Buffer.alloc(8);
  message.writeBigUInt64BE(BigInt(counter));
  const digest = createHmac("sha1", key).update(message).digest();
  const number = digest.readUInt32BE(digest.readUInt8(digest.length - 1) & 0xf) & 0x7fff_ffff;
  return String(number % 1_000_000).padStart(6, "0");
}

/** Rules apply unless they are switched off. A method that this Keystone lacks is not asked for. */
export function meetsRules({ options }: User, methods: readonly string[]): boolean {
  const { multi_factor_auth_enabled = true, multi_factor_auth_rules: rules = [] } = options;
  if (!multi_factor_auth_enabled || rules.length === 0) return true;
  return rules.some((rule) => rule.every((method) => methods.includes(method) || !METHODS.includes(method)));
}

/** The answer to a login that is right but too little. Unlike Keystone's, the receipt cannot be redeemed. */
export function receiptReply(keystone: Keystone, user: User, methods: readonly string[]): Reply {
  const timeAfter = (ms: number): string => `${preciseTimestamp(new Date(Date.now() + ms))}Z`;
  const domain = { id: user.domain_id, name: keystone.projects.get(user.domain_id)?.name };
  const receipt = {
    methods,
    user: { id: user.id, name: user.name, domain },
    issued_at: timeAfter(0),
    expires_at: timeAfter(RECEIPT_LIFE_MS),
  };
  const rules = user.options.multi_factor_auth_rules ?? [];
  const required_auth_methods = rules.filter((rule) => rule.some((method) => methods.includes(method)));
  const headers = { "Openstack-Auth-Receipt": `gAAAAA${randomBytes(48).toString("base64url")}` };
  return { status: 401, body: { receipt, required_auth_methods }, headers };
}
