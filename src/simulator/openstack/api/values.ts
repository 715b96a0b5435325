import { createHash } from "node:crypto";

export const UUID: RegExp = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** An id in Keystone's form that is the same in every run. */
export function fixedHexId(...name: readonly string[]): string {
  const hex = createHash("sha256").update(name.join("/")).digest("hex");
  return `${hex.slice(0, 12)}4${hex.slice(13, 16)}8${hex.slice(17, 32)}`;
}

/** A UUID that is the same in every run. */
export function fixedUuid(...name: readonly string[]): string {
  return fixedHexId(...name).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** Such as `2025-04-02T10:00:00Z`. */
export function timestamp(date: Date = new Date()): string {
  return `${date.toISOString().slice(0, 19)}Z`;
}

/** Such as `2025-04-02T10:00:00.000000`, without a zone. */
export function preciseTimestamp(date: Date = new Date()): string {
  return `${date.toISOString().slice(0, 19)}.000000`;
}

/** Whether a query parameter says yes. */
export function isTrue(text: string | null): boolean {
  return /^(1|t|true|on|y|yes)$/i.test(text ?? "");
}

/** A value as the services, being Python, print it in a message. */
export function repr(value: unknown): string {
  if (value === null || value === undefined) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "string") return `'${value}'`;
  if (Array.isArray(value)) return `[${value.map(repr).join(", ")}]`;
  if (typeof value !== "object") return String(value);
  const entries = Object.entries(value).map(([key, child]) => `'${key}': ${repr(child)}`);
  return `{${entries.join(", ")}}`;
}

/** Like `repr`, but text stays bare. */
export function str(value: unknown): string {
  return typeof value === "string" ? value : repr(value);
}
