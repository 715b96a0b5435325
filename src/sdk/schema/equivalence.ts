import { Dynamic, ExactNumber, isKnown, isObject, isZero, member, normalDecimal, type Value } from "../values.ts";
import type { Spec } from "./spec.ts";

/**
 * Whether two values mean the same. An unknown is the same as nothing, not even itself.
 * A legacy type cannot tell null from `""`, `0`, `false` or an empty collection, so neither can we,
 * unless the field is `exact`.
 */
export function equivalent(spec: Spec, a: Value, b: Value, legacy: boolean): boolean {
  if (!isKnown(a) || !isKnown(b)) return false;
  return a === b || meaning(spec, a, legacy) === meaning(spec, b, legacy);
}

/** A text that is equal for values that mean the same. */
function meaning(spec: Spec, written: Value, legacy: boolean): string {
  const isAbsent = (value: Value): boolean => (legacy && !spec.exact ? isZero(value) : value === null);
  if (isAbsent(written)) return "null";
  const value = spec.canonical ? spec.canonical(written) : written;
  if (isAbsent(value)) return "null";

  const { shape } = spec;
  if (shape.kind === "object") {
    const fields = Object.entries(shape.fields);
    return `{${fields.map(([name, field]) => meaning(field, member(value, name) ?? null, legacy))}}`;
  }
  if (!("element" in shape)) return literal(value);
  if (isObject(value)) {
    const entries = Object.entries(value);
    return `{${entries.map(([key, inner]) => `${literal(key)}:${meaning(shape.element, inner, legacy)}`).sort()}}`;
  }
  const elements = (value as Value[]).map((element) => meaning(shape.element, element, legacy));
  return `[${shape.kind === "set" ? [...new Set(elements)].sort() : elements}]`;
}

function literal(value: Value): string {
  if (value instanceof Dynamic) return `${JSON.stringify(value.type)}(${literal(value.value)})`;
  if (typeof value === "number" || value instanceof ExactNumber) return normalDecimal(String(value)) ?? String(value);
  if (Array.isArray(value)) return `[${value.map(literal)}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, inner]) => `${literal(key)}:${literal(inner)}`);
  return `{${entries.sort()}}`;
}
