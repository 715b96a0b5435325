import { z } from "zod";
import { formatAddress, isAddress, isCidr, parseAddress } from "../../core/ip.ts";

// The pieces that request bodies are made of. As on the server, an unknown field is ignored.

export const GIB: number = 2 ** 30;

export type IpVersion = "v4" | "v6";

export function isUuid(text: string): boolean {
  return /^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32})$/i.test(text);
}

/** Of an address or a subnet. */
export function versionOf(text: string): IpVersion {
  return text.includes(":") ? "v6" : "v4";
}

/** The server stores numbers, so it answers in one spelling whichever was sent. */
function respell(text: string): string {
  const [address = "", ...length] = text.split("/");
  const { version, value } = parseAddress(address);
  return [formatAddress(version, value), ...length.map(Number)].join("/");
}

export const name: z.ZodType<string> = z
  .string()
  .max(63, "name may contain at most 63 characters")
  .min(1, "name requires at least one character")
  .regex(/^[a-z]/, "name must begin with an ASCII lowercase character")
  .regex(/^[a-zA-Z0-9-]*$/, 'name contains an invalid character (allowed are ASCII letters, digits, and "-")')
  .regex(/[^-]$/, 'name cannot end with "-"')
  .refine((text) => !isUuid(text), "name cannot be a UUID to avoid ambiguity with IDs");

export const uuid: z.ZodType<string> = z.string().refine(isUuid, "UUID parsing failed");
export const nameOrId: z.ZodType<string> = z.union([uuid, name], "neither a name nor an id");
export const byteCount: z.ZodType<number> = z.int().min(0);
export const prefixLength: z.ZodType<number> = z.int().min(0).max(255);
export const ipVersion: z.ZodType<IpVersion> = z.enum(["v4", "v6"]);
export const ip: z.ZodType<string> = z.string().refine(isAddress, "invalid IP address syntax").transform(respell);
export const ipNet: z.ZodType<string> = z.string().refine(isCidr, "invalid IP subnet").transform(respell);

export function ofVersion(version: IpVersion, shape: z.ZodType<string>): z.ZodType<string> {
  return shape.refine((text) => versionOf(text) === version, `expected IP${version}`);
}

export interface Identity {
  name: string;
  description: string;
}

export type IdentityUpdate = { [Field in keyof Identity]?: string | null };

export const identity: z.ZodObject<{ name: z.ZodType<string>; description: z.ZodString }> = z.object({
  name,
  description: z.string(),
});

export const identityUpdate: z.ZodType<IdentityUpdate> = z.object({
  name: name.nullish(),
  description: z.string().nullish(),
});

export type PoolSelector = { type: "explicit"; pool: string } | { type: "auto"; ip_version?: IpVersion | null };

export const poolSelector: z.ZodType<PoolSelector> = z
  .discriminatedUnion("type", [
    z.object({ type: z.literal("explicit"), pool: nameOrId }),
    z.object({ type: z.literal("auto"), ip_version: ipVersion.nullish() }),
  ])
  .default({ type: "auto" });
