/** Checks of attribute values, in Neutron's words. */
import { formatAddress, isAddress, isCidr, parseAddress, parseCidr } from "../../core/ip.ts";
import { isObject, type JsonObject } from "../../core/json.ts";
import { type ApiError, badRequest, fail } from "../api/errors.ts";
import type { Checked, Schema } from "../api/schema.ts";
import { repr, str, UUID } from "../api/values.ts";
import { invalidInput } from "./errors.ts";

export { nullable } from "../api/schema.ts";

export function invalid(attribute: string, reason: string): ApiError {
  return badRequest(`Invalid input for ${attribute}. Reason: ${reason}.`);
}

function matching(what: string, test: (text: string) => boolean): Schema<string> {
  return (value, attribute) =>
    typeof value === "string" && test(value)
      ? value
      : fail(invalid(attribute, `'${str(value)}' is not a valid ${what}`));
}

const anyText = matching("string", () => true);

export const text: Schema<string> = (value, attribute) => {
  const checked = anyText(value, attribute);
  return [...checked].length <= 255 ? checked : fail(invalid(attribute, `'${checked}' exceeds maximum length of 255`));
};

export const uuid: Schema<string> = matching("UUID", (value) => UUID.test(value));
export const cidr: Schema<string> = matching("IP subnet", isCidr);
export const addressOrCidr: Schema<string> = matching(
  "IP address or subnet",
  (value) => isAddress(value) || isCidr(value),
);

/** Returns the address in its shortest form. */
export const address: Schema<string> = (value, attribute) => {
  const parsed = parseAddress(matching("IP address", isAddress)(value, attribute));
  return formatAddress(parsed.version, parsed.value);
};

export const macAddress: Schema<string> = (value, attribute) =>
  matching("MAC address", (mac) => /^[0-9a-f]{2}([:-][0-9a-f]{2}){5}$/i.test(mac))(value, attribute)
    .toLowerCase()
    .replaceAll("-", ":");

export const boolean: Schema<boolean> = (value) => {
  if (/^(true|1|yes|on)$/i.test(str(value))) return true;
  if (/^(false|0|no|off)$/i.test(str(value))) return false;
  throw invalidInput(`'${str(value)}' cannot be converted to boolean`);
};

export const integer: Schema<number> = (value) =>
  /^-?\d+$/.test(str(value)) ? Number(value) : fail(invalidInput(`'${str(value)}' is not an integer`));

export const count: Schema<number> = (value, attribute) => {
  const number = integer(value, attribute);
  return number >= 0 ? number : fail(invalid(attribute, `'${number}' should be non-negative`));
};

export function oneOf<const Choice>(...choices: readonly Choice[]): Schema<Choice> {
  return (value, attribute) =>
    choices.find((choice) => str(choice) === str(value)) ??
    fail(invalid(attribute, `${str(value)} is not in valid_values`));
}

/** Null counts as empty. */
export function list<T>(item: Schema<T>): Schema<readonly T[]> {
  return (value, attribute) => {
    if (value === null) return [];
    if (!Array.isArray(value)) throw invalid(attribute, `'${str(value)}' is not a list`);
    return value.map((element) => item(element, attribute));
  };
}

export function uniqueList<T>(item: Schema<T>): Schema<readonly T[]> {
  return (value, attribute) => {
    const items = list(item)(value, attribute);
    if (new Set(items.map(repr)).size === items.length) return items;
    throw invalid(attribute, `Duplicate items in the list: ${repr(value)}`);
  };
}

export const anyDictionary: Schema<JsonObject> = (value, attribute) =>
  isObject(value) ? value : fail(invalid(attribute, `'${str(value)}' is not a dictionary`));

export function dictionary<S extends Record<string, Schema<unknown>>, Needed extends keyof S & string = never>(
  shape: S,
  ...required: readonly Needed[]
): Schema<Checked<S, Needed>> {
  return (value, attribute) => {
    const given = anyDictionary(value, attribute);
    const keys = Object.keys(given);
    const unknown = keys.filter((key) => !Object.hasOwn(shape, key));
    if (unknown.length > 0) throw invalid(attribute, `Unexpected keys supplied: ${unknown.join(", ")}`);
    if (!required.every((key) => keys.includes(key))) {
      const detail = `Expected keys: ${repr(required)} Provided keys: ${repr(keys)}`;
      throw invalid(attribute, `Validation of dictionary's keys failed. ${detail}`);
    }
    const present = Object.entries(shape).filter(([key]) => keys.includes(key));
    return Object.fromEntries(present.map(([key, check]) => [key, check(given[key], attribute)])) as Checked<S, Needed>;
  };
}

const destination: Schema<string> = matching(
  "CIDR",
  (value) => isCidr(value) && parseCidr(value).first === parseAddress(value.replace(/\/.*/, "")).value,
);

export const routes: Schema<readonly { destination: string; nexthop: string }[]> = uniqueList(
  dictionary({ destination, nexthop: address }, "destination", "nexthop"),
);

/** Returns the name in lower case. */
export const dnsName: Schema<string> = (value, attribute) => {
  const name = text(value, attribute).toLowerCase();
  const labels = name === "" ? [] : name.replace(/\.$/, "").split(".");
  const bad = labels.find((label) => !/^(?!-)[a-z0-9-]{1,63}(?<!-)$/.test(label));
  if (bad === undefined) return name;
  throw invalid(
    attribute,
    `'${name}' not a valid PQDN or FQDN. Reason: Name '${bad}' must be 1-63 characters long, ` +
      "each of which can only be alphanumeric or a hyphen",
  );
};

export const dnsDomain: Schema<string> = (value, attribute) => {
  const domain = text(value, attribute);
  if (domain !== "" && !domain.endsWith(".")) throw invalid(attribute, `'${domain}' is not a FQDN`);
  return dnsName(domain, attribute);
};

export function range(lowest: number, highest: number): Schema<number> {
  return (value, attribute) => {
    const number = integer(value, attribute);
    if (number < lowest) throw invalid(attribute, `'${number}' is too small - must be at least '${lowest}'`);
    if (number > highest) throw invalid(attribute, `'${number}' is too large - must be no larger than '${highest}'`);
    return number;
  };
}
