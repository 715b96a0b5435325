import { isEmpty, isObject, mapValues, member, type Value } from "../values.ts";
import { type Report, type Schema, specsOf, type Values } from "./field.ts";
import { type Fields, isConfigurable, nestedFields, type Spec } from "./spec.ts";

/**
 * Makes a request body from a schema's plain fields, under their wire names. Empty fields are left out.
 * Given `changed`, it holds those fields only, and one that became empty is sent as its type's empty value.
 */
export function toWire<S extends Schema>(
  schema: S,
  values: Values<S>,
  changed?: ReadonlySet<unknown>,
): Record<string, unknown> {
  return encodeObject(specsOf(schema), values, changed);
}

/** Reads a schema's plain fields from a reply. A field that the reply lacks is left out. */
export function fromWire<S extends Schema>(schema: S, body: object): Report<Values<S>> {
  return decodeObject(specsOf(schema), body) as Report<Values<S>>;
}

function encodeObject(fields: Fields, values: unknown, changed?: ReadonlySet<unknown>): Record<string, Value> {
  const body: Record<string, Value> = {};
  for (const [name, spec] of Object.entries(fields)) {
    const value = member(values, name) ?? null;
    if (spec.local || !isConfigurable(spec) || (changed ? !changed.has(name) : isEmpty(value))) continue;
    body[spec.wire ?? name] = value === null ? cleared(spec) : convertNested(spec, value, encodeObject);
  }
  return body;
}

function cleared({ shape }: Spec): Value {
  const empties = { string: "", bool: false, int: null, number: null, list: [], set: [], map: {} };
  return shape.kind === "object" || shape.kind === "dynamic" ? null : empties[shape.kind];
}

function decodeObject(fields: Fields, body: unknown): Record<string, Value> {
  const report: Record<string, Value> = {};
  for (const [name, spec] of Object.entries(fields)) {
    const value = member(body, spec.wire ?? name);
    if (spec.local || spec.unreadable || value === undefined) continue;
    report[name] = convertNested(spec, value, decodeObject);
  }
  return report;
}

function convertNested(spec: Spec, value: Value, convert: (fields: Fields, object: Value) => Value): Value {
  const fields = nestedFields(spec);
  if (!fields) return value;
  if (Array.isArray(value)) return value.map((element) => convert(fields, element));
  if (!isObject(value)) return value;
  return spec.shape.kind === "map" ? mapValues(value, (element) => convert(fields, element)) : convert(fields, value);
}
