/** Checks of request bodies, worded like the JSON Schema errors of Keystone, Nova, Cinder and Glance. */
import { isObject } from "../../core/json.ts";
import { ApiError } from "./errors.ts";
import { repr, str, UUID } from "./values.ts";

/** Returns the value with its type known, or throws. */
export type Schema<T> = (value: unknown, field: string) => T;

type Shape = Readonly<Record<string, Schema<unknown>>>;
type Values<S extends Shape> = { [Key in keyof S]: ReturnType<S[Key]> };
export type Checked<S extends Shape, Needed extends keyof S> = Partial<Values<S>> & Pick<Values<S>, Needed>;

export class SchemaError extends ApiError {
  readonly reason: string;

  constructor(field: string, value: unknown, reason: string) {
    // An object may hold a password, so only plain values are quoted.
    const shown = typeof value === "object" && value !== null ? "***" : str(value);
    super(400, field ? `Invalid input for field/attribute ${field}. Value: ${shown}. ${reason}` : reason);
    this.reason = reason;
  }
}

function wrongType(field: string, value: unknown, type: string): SchemaError {
  return new SchemaError(field, value, `${repr(value)} is not of type '${type}'`);
}

export const anything: Schema<unknown> = (value) => value;

export function string({
  min = 0,
  max = 255,
  pattern,
}: {
  min?: number;
  max?: number;
  pattern?: RegExp;
} = {}): Schema<string> {
  return (value, field) => {
    if (typeof value !== "string") throw wrongType(field, value, "string");
    const { length } = [...value];
    if (length < min) throw new SchemaError(field, value, `${repr(value)} is too short`);
    if (length > max) throw new SchemaError(field, value, `${repr(value)} is too long`);
    if (pattern?.test(value) === false)
      throw new SchemaError(field, value, `${repr(value)} does not match '${pattern.source}'`);
    return value;
  };
}

/** Text in a named format. */
export function format(name: string, test: (text: string) => boolean): Schema<string> {
  return (value, field) => {
    if (typeof value !== "string") throw wrongType(field, value, "string");
    if (!test(value)) throw new SchemaError(field, value, `${repr(value)} is not a '${name}'`);
    return value;
  };
}

export const uuid: Schema<string> = format("uuid", (text) => UUID.test(text));

export function strictInteger(min = 0, max: number = 2 ** 31 - 1): Schema<number> {
  return (value, field) => {
    if (typeof value !== "number" || !Number.isInteger(value)) throw wrongType(field, value, "integer");
    if (value < min) throw new SchemaError(field, value, `${value} is less than the minimum of ${min}`);
    if (value > max) throw new SchemaError(field, value, `${value} is greater than the maximum of ${max}`);
    return value;
  };
}

/** Nova and Cinder also take a number written as text. */
export function integer(min?: number, max?: number): Schema<number> {
  const check = strictInteger(min, max);
  return (value, field) => check(typeof value === "string" && /^-?\d+$/.test(value) ? Number(value) : value, field);
}

export const strictBoolean: Schema<boolean> = (value, field) => {
  if (typeof value !== "boolean") throw wrongType(field, value, "boolean");
  return value;
};

/** Nova and Cinder also take a truth value written as text. */
export const boolean: Schema<boolean> = (value, field) => {
  if (typeof value === "string" && /^(true|1|on|yes)$/i.test(value)) return true;
  if (typeof value === "string" && /^(false|0|off|no)$/i.test(value)) return false;
  return strictBoolean(value, field);
};

export function oneOf<const Choice>(...choices: readonly Choice[]): Schema<Choice> {
  return (value, field) => {
    if (!choices.includes(value as Choice))
      throw new SchemaError(field, value, `${repr(value)} is not one of ${repr(choices)}`);
    return value as Choice;
  };
}

export function nullable<T>(schema: Schema<T>): Schema<T | null> {
  return (value, field) => (value === null ? null : schema(value, field));
}

export function array<T>(
  item: Schema<T>,
  { min = 0, max = Infinity }: { min?: number; max?: number } = {},
): Schema<T[]> {
  return (value, field) => {
    if (!Array.isArray(value)) throw wrongType(field, value, "array");
    if (value.length < min) throw new SchemaError(field, value, `${repr(value)} is too short`);
    if (value.length > max) throw new SchemaError(field, value, `${repr(value)} is too long`);
    return value.map((element, position) => item(element, String(position)));
  };
}

/** An object whose keys are the client's choice. */
export function record<T>(key: Schema<string>, item: Schema<T>): Schema<Record<string, T>> {
  return (value, field) => {
    if (!isObject(value)) throw wrongType(field, value, "object");
    return Object.fromEntries(Object.entries(value).map(([name, child]) => [key(name, field), item(child, name)]));
  };
}

/** An object whose unknown keys are dropped. */
export function openObject<S extends Shape, Needed extends keyof S & string = never>(
  shape: S,
  ...required: readonly Needed[]
): Schema<Checked<S, Needed>> {
  return (value, field) => {
    if (!isObject(value)) throw wrongType(field, value, "object");
    const missing = required.find((key) => Object.hasOwn(shape, key) && !Object.hasOwn(value, key));
    if (missing) throw new SchemaError(field, value, `'${missing}' is a required property`);
    const present = Object.entries(shape).filter(([key]) => Object.hasOwn(value, key));
    return Object.fromEntries(present.map(([key, schema]) => [key, schema(value[key], key)])) as Checked<S, Needed>;
  };
}

/** An object whose unknown keys are refused. */
export function object<S extends Shape, Needed extends keyof S & string = never>(
  shape: S,
  ...required: readonly Needed[]
): Schema<Checked<S, Needed>> {
  const check = openObject(shape, ...required);
  return (value, field) => {
    const unknown = isObject(value) ? Object.keys(value).filter((key) => !Object.hasOwn(shape, key)) : [];
    if (unknown.length === 0) return check(value, field);
    const names = `${unknown.map(repr).join(", ")} ${unknown.length === 1 ? "was" : "were"}`;
    throw new SchemaError(field, value, `Additional properties are not allowed (${names} unexpected)`);
  };
}

/** Checks what the body holds under its one main key, as in `{"server": {...}}`. */
export function unwrap<T>(body: unknown, key: string, schema: Schema<T>): T {
  if (!isObject(body) || !Object.hasOwn(body, key)) throw new SchemaError("", body, `'${key}' is a required property`);
  return schema(body[key], key);
}

export const metadata: Schema<Record<string, string>> = record(string({ min: 1 }), string());
