// One-time passcodes, as Keystone checks them: RFC 6238 with SHA-1, six digits and 30 seconds.
import { createHmac } from "node:crypto";
import type { Credentials } from "./credentials.ts";
import { badSetting, type Setting } from "./settings.ts";

const PERIOD_MS = 30_000;
const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/** The secret goes before a given passcode, which would be too old for a second login. */
export function passcodeOf({ passcode, totp_secret }: Credentials, nowMs: number): string | undefined {
  if (totp_secret) return generate(keyIn(totp_secret), Math.floor(nowMs / PERIOD_MS));
  const digits = passcode?.value.replace(/\s/g, "");
  if (passcode && !/^\d{6}$/.test(digits ?? "")) {
    throw badSetting(passcode, "must be six digits. Put it in quotes if it starts with 0.");
  }
  return digits;
}

function generate(key: Buffer, period: number): string {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(period));
  const digest = createHmac("sha1", key).update(counter).digest();
  const offset = digest.readUInt8(digest.length - 1) & 0xf;
  return String((digest.readUInt32BE(offset) & 0x7fff_ffff) % 1e6).padStart(6, "0");
}

/** Authenticators show a secret in groups, in either case, with or without padding. */
function keyIn(secret: Setting): Buffer {
  const letters = secret.value.toUpperCase().replace(/[\s=]/g, "");
  if (!/^[A-Z2-7]{2,}$/.test(letters)) throw badSetting(secret, "is not base32: it may hold only A-Z and 2-7.");
  const bits = [...letters].map((letter) => BASE32.indexOf(letter).toString(2).padStart(5, "0")).join("");
  return Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2)));
}
