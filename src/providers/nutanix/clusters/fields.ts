// Nothing about a cluster or a host can be set here, so its fields are all read-only.
import { isRecord } from "../../../http/message.ts";
import { type Field, list, map, string, type Values } from "../../../sdk/index.ts";
import { count, many, one, text } from "../wire.ts";

export const texts = (description: string): Field<string[] | null> => list(string(), description).computed();

const ip = { value: text("The address."), prefix_length: count("The length of its network's prefix.") };
const families = { ipv4: one("The IPv4 address.", ip), ipv6: one("The IPv6 address.", ip) };
const hostFields = { ...families, fqdn: one("The host name.", { value: text("The fully qualified name.") }) };

export const ipv4 = (description: string): Field<Values<typeof ip>[]> => one(description, ip);
export const address = (description: string): Field<Values<typeof families>[]> => one(description, families);
export const addresses = (description: string): Field<Values<typeof families>[]> => many(description, families);
export const server = (description: string): Field<Values<typeof hostFields>[]> => one(description, hostFields);
export const servers = (description: string): Field<Values<typeof hostFields>[]> => many(description, hostFields);

const link = { href: text("The URL."), rel: text("What it leads to.") };

export const entity: {
  ext_id: Field<string | null>;
  tenant_id: Field<string | null>;
  links: Field<Values<typeof link>[]>;
} = {
  ext_id: text("The id."),
  tenant_id: text("The owning tenant."),
  links: many("Related API objects.", link),
};

type Texts = Record<string, string>;

/** The incumbent shows a small v3 object as a map of strings. `asTexts` makes one. */
export const textMap = (description: string): Field<Texts | null> => map(string(), description).computed().local();

/** An object's plain members as text, with nested ones under dotted keys. */
export function asTexts(object: unknown, prefix = ""): Texts {
  const entries = Object.entries(isRecord(object) ? object : {}).flatMap(([key, value]): [string, string][] => {
    if (isRecord(value)) return Object.entries(asTexts(value, `${prefix}${key}.`));
    return value === null ? [] : [[prefix + key, String(value)]];
  });
  return Object.fromEntries(entries);
}

export const referenceFields: Record<"kind" | "uuid" | "name", Field<string | null>> = {
  kind: text("Its kind."),
  uuid: text("Its id."),
  name: text("Its name."),
};
