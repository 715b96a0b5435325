/** Stands for a value that only the apply will reveal. Only `validate` and `plan` ever meet it. */
export const UNKNOWN: unique symbol = Symbol("unknown");
export type Unknown = typeof UNKNOWN;

/** A number that JavaScript would round, kept as its decimal text. `Number(value)` gives the nearest one. */
export class ExactNumber {
  constructor(readonly text: string) {}

  toString(): string {
    return this.text;
  }
}

/** A type as the engine writes it in JSON. */
export type EngineType =
  | "string"
  | "number"
  | "bool"
  | "dynamic"
  | readonly ["list" | "set" | "map", EngineType]
  | readonly ["object", Readonly<Record<string, EngineType>>]
  | readonly ["tuple", readonly EngineType[]];

/** The value of a `dynamic` field, with the type that the user gave it. */
export class Dynamic {
  constructor(
    readonly type: EngineType,
    readonly value: Value,
  ) {}
}

/** Lists, sets and tuples are arrays; maps and objects are plain objects. */
export type Value = null | string | boolean | number | ExactNumber | Dynamic | Unknown | Value[] | ValueObject;
export interface ValueObject {
  [key: string]: Value;
}

export function isObject(value: unknown): value is ValueObject {
  return (
    typeof value === "object" &&
    value !== null &&
    !Array.isArray(value) &&
    !(value instanceof ExactNumber) &&
    !(value instanceof Dynamic)
  );
}

/** Reads an own property, so that a key such as `constructor` is an ordinary key. */
export function member(object: unknown, key: string): Value | undefined {
  return isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

export function mapValues<T, U>(
  object: Readonly<Record<string, T>>,
  convert: (value: T, key: string) => U,
): Record<string, U> {
  // Every value of every call passes through here, and a loop is several times faster than going by entries.
  const result: Record<string, U> = {};
  for (const key of Object.keys(object)) {
    const value = convert(object[key] as T, key);
    if (key === "__proto__")
      Object.defineProperty(result, key, { value, enumerable: true, writable: true, configurable: true });
    else result[key] = value;
  }
  return result;
}

/** Whether there is no unknown anywhere inside. */
export function isKnown(value: Value): boolean {
  if (value instanceof Dynamic) return isKnown(value.value);
  if (Array.isArray(value)) return value.every(isKnown);
  if (isObject(value)) return Object.values(value).every(isKnown);
  return value !== UNKNOWN;
}

/** Null, or a string or collection with nothing in it. */
export function isEmpty(value: Value): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (isObject(value)) return Object.keys(value).length === 0;
  return value === null || value === "";
}

/** What the old Go SDK could not tell from an absent value. */
export function isZero(value: Value): boolean {
  return isEmpty(value) || value === false || value === 0;
}

const DECIMAL = /^([+-]?)(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i;

/** One spelling for each decimal number, or `undefined` for text that is not one. */
export function normalDecimal(text: string): string | undefined {
  const [, sign, whole = "", fraction = "", exponent = "0"] = DECIMAL.exec(text) ?? [];
  if (whole + fraction === "") return undefined;
  const digits = (whole + fraction).replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  if (end === 0) return "0";
  return `${sign === "-" ? "-" : ""}${digits.slice(0, end)}e${Number(exponent) - fraction.length + digits.length - end}`;
}

/** Reads decimal text without losing a digit. */
export function parseNumber(text: string): number | ExactNumber | undefined {
  const normal = normalDecimal(text);
  if (normal === undefined) return undefined;
  const nearest = Number(text);
  const isExact = Math.abs(nearest) <= Number.MAX_SAFE_INTEGER && normalDecimal(String(nearest)) === normal;
  return isExact ? nearest : new ExactNumber(text);
}
