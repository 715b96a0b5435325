/** Request bodies, as Octavia's framework checks them. */
import { isAddress, isCidr } from "../../core/ip.ts";
import { isObject, type JsonObject } from "../../core/json.ts";
import { badRequest, unsupported } from "../api/errors.ts";
import { str, UUID } from "../api/values.ts";

/** Returns what is wrong with a value that is not null. */
export type Check = (value: unknown) => string | undefined;

export interface Attribute {
  readonly check: Check;
  /** The value when a create leaves it out, or a request sends null. Without one, it is mandatory. */
  readonly initial?: unknown;
  /** Whether an update may not name it. */
  readonly isFixed?: boolean;
}

export type Attributes = Readonly<Record<string, Attribute>>;

export const editable = (check: Check, initial: unknown = null): Attribute => ({ check, initial });
export const fixed = (check: Check): Attribute => ({ check, initial: null, isFixed: true });
export const mandatory = (check: Check): Attribute => ({ check });
export const defining = (check: Check): Attribute => ({ check, isFixed: true });

/** For what Octavia takes and the simulator does not. */
export const notSimulated = (what: string): Attribute =>
  editable((value) => {
    if (Array.isArray(value) && value.length === 0) return undefined;
    throw unsupported(what);
  }, []);

function textThat(isValid: (text: string) => boolean, complaint: string): Check {
  return (value) => {
    if (typeof value !== "string") return "Value should be string";
    return isValid(value) ? undefined : complaint;
  };
}

export const textUpTo = (most: number): Check =>
  textThat(({ length }) => length <= most, `Value should have a maximum character requirement of ${most}`);
export const matching = (pattern: RegExp): Check =>
  textThat((text) => text.length <= 255 && pattern.test(text), `Value should match the pattern ${pattern.source}`);
export const text: Check = textUpTo(255);
export const uuid: Check = textThat((text) => UUID.test(text), "Value should be UUID format");
export const address: Check = textThat(isAddress, "Value should be IPv4 or IPv6 format");
export const cidr: Check = textThat(
  (text) => isCidr(text) || isAddress(text),
  "Value should be IPv4 or IPv6 CIDR format",
);
export const url: Check = textThat((text) => /^https?:\/\/\S+$/.test(text), "Value must be a valid URL string");
export const boolean: Check = (value) => (typeof value === "boolean" ? undefined : "Value should be a boolean");

export function integer(lowest: number, highest = 2 ** 31 - 1): Check {
  return (value) => {
    if (typeof value !== "number" || !Number.isInteger(value)) return "Value should be integer";
    if (value < lowest) return `Value should be greater or equal to ${lowest}`;
    return value > highest ? `Value should be lower or equal to ${highest}` : undefined;
  };
}

export const port: Check = integer(1, 65535);

export function oneOf(...choices: readonly unknown[]): Check {
  return (value) => (choices.includes(value) ? undefined : `Value should be one of: ${choices.join(", ")}`);
}

export function listOf(check: Check): Check {
  return (value) => (Array.isArray(value) ? value.map(check).find(Boolean) : "Value not a valid list");
}

export function dictionaryOf(check: Check): Check {
  return (value) => (isObject(value) ? Object.values(value).map(check).find(Boolean) : "Value not a valid dict");
}

export const STANDARD: Attributes = {
  admin_state_up: editable(boolean, true),
  project_id: fixed(textUpTo(36)),
  tags: editable(listOf(text), []),
};
export const NAMED: Attributes = { ...STANDARD, name: editable(text, "") };
export const DESCRIBED: Attributes = { ...NAMED, description: editable(text, "") };

/** Checks a body. That of a create comes back with every attribute, and that of an update with those it names. */
export function readFields(attributes: Attributes, body: unknown, purpose: "create" | "update"): JsonObject {
  if (!isObject(body)) throw badRequest("Missing argument: the request's object");
  const allowed = Object.entries(attributes).filter(([, { isFixed }]) => purpose === "create" || !isFixed);
  const unknown = Object.keys(body).filter((key) => !allowed.some(([name]) => name === key));
  if (unknown.length > 0) throw badRequest(`Unknown attribute for argument: ${unknown.join(", ")}`);

  const fields: JsonObject = {};
  for (const [name, { check, initial }] of allowed) {
    if (purpose === "update" && body[name] === undefined) continue;
    const value = body[name] ?? null;
    const absence = initial === undefined ? "Mandatory field missing." : undefined;
    const fault = value === null ? absence : check(value);
    if (fault) throw badRequest(`Invalid input for field/attribute ${name}. Value: '${str(value)}'. ${fault}`);
    fields[name] = value ?? initial;
  }
  return fields;
}
