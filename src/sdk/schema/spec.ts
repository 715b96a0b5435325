import { Dynamic, type EngineType, isObject, mapValues, member, UNKNOWN, type Value } from "../values.ts";

export type Shape =
  | { readonly kind: "string" | "bool" | "int" | "number" | "dynamic" }
  | { readonly kind: "list" | "set" | "map"; readonly element: Spec }
  | { readonly kind: "object"; readonly fields: Fields };

/** Everything declared about one field, without its TypeScript type. `Field` documents each property. */
export interface Spec {
  readonly shape: Shape;
  readonly description: string;
  readonly block?: boolean;
  readonly required?: boolean;
  readonly optional?: boolean;
  readonly computed?: boolean;
  readonly default?: Value;
  readonly sensitive?: boolean;
  readonly writeOnly?: boolean;
  readonly deprecated?: string;
  readonly replaces?: boolean;
  readonly unreadable?: boolean;
  readonly exact?: boolean;
  readonly local?: boolean;
  readonly wire?: string;
  readonly maxItems?: number;
  readonly identity?: readonly string[];
  readonly choices?: readonly Value[];
  readonly checks?: readonly ((value: Value) => string | undefined)[];
  readonly canonical?: (value: Value) => Value;
}

export type Fields = Readonly<Record<string, Spec>>;

export function objectSpec(fields: Fields, description = ""): Spec {
  return { shape: { kind: "object", fields }, description };
}

/** The fields of an object, or of the objects in a collection. */
export function nestedFields({ shape }: Spec): Fields | undefined {
  const inner = "element" in shape ? shape.element.shape : shape;
  return inner.kind === "object" ? inner.fields : undefined;
}

export function isConfigurable(spec: Spec): boolean {
  return Boolean(spec.required || spec.optional);
}

export function engineType({ shape }: Spec): EngineType {
  if (shape.kind === "object") return ["object", mapValues(shape.fields, engineType)];
  if ("element" in shape) return [shape.kind, engineType(shape.element)];
  return shape.kind === "int" ? "number" : shape.kind;
}

/** What a field holds when nothing is written: repeated blocks are an empty collection, never null. */
export function absent(spec: Spec): Value {
  return spec.block && spec.shape.kind !== "object" ? [] : null;
}

/** Applies `convert` to each direct child of a collection or object. Anything else is returned as it is. */
export function mapChildren(spec: Spec, value: Value, convert: (spec: Spec, value: Value) => Value): Value {
  const { shape } = spec;
  if (shape.kind === "object" && isObject(value)) {
    return mapValues(shape.fields, (field, name) => convert(field, member(value, name) ?? null));
  }
  if (!("element" in shape)) return value;
  if (Array.isArray(value)) return value.map((element) => convert(shape.element, element));
  return isObject(value) ? mapValues(value, (element) => convert(shape.element, element)) : value;
}

/** Makes a value fit for state and for handlers: no unknowns, no null blocks, and defaults filled in. */
export function settle(spec: Spec, value: Value): Value {
  const present = value === UNKNOWN || value === null ? (spec.default ?? absent(spec)) : value;
  return mapChildren(spec, present, settle);
}

/** Settles a value and empties its write-only fields, which the engine refuses to store. */
export function storable(spec: Spec, value: Value): Value {
  const strip = (field: Spec, inner: Value): Value => (field.writeOnly ? null : mapChildren(field, inner, strip));
  return strip(spec, settle(spec, value));
}

/** Shares no collection or object with the original. */
export function copy(spec: Spec, value: Value): Value {
  return mapChildren(spec, value, copy);
}

/** Every text held by a sensitive or write-only field. */
export function secretsIn(spec: Spec, value: Value): string[] {
  const found: string[][] = [];
  const visit = (field: Spec, inner: Value): Value => {
    if (field.sensitive || field.writeOnly) found.push(textsIn(inner));
    return mapChildren(field, inner, visit);
  };
  visit(spec, value);
  return found.flat();
}

function textsIn(value: Value): string[] {
  if (value instanceof Dynamic) return textsIn(value.value);
  if (Array.isArray(value) || isObject(value)) return Object.values(value).flatMap(textsIn);
  return typeof value === "string" ? [value] : [];
}

/** Whether a field, or one at any depth inside it, passes the test. */
export function hasPart(spec: Spec, test: (part: Spec) => boolean | undefined): boolean {
  const { shape } = spec;
  if (test(spec)) return true;
  if (shape.kind === "object") return Object.values(shape.fields).some((field) => hasPart(field, test));
  return "element" in shape && hasPart(shape.element, test);
}

/** Refuses declarations that the engine would reject later, and less clearly. */
export function assertSound(owner: string, fields: Fields, legacy: boolean): void {
  for (const [name, spec] of Object.entries(fields)) {
    const fault = faultOf(spec, legacy);
    if (fault) throw new Error(`${owner}.${name} ${fault}.`);
    assertSound(`${owner}.${name}`, nestedFields(spec) ?? {}, legacy);
  }
}

function faultOf(spec: Spec, legacy: boolean): string | undefined {
  if (!isConfigurable(spec) && !spec.computed) return "must be required, optional or computed";
  if (spec.required && (spec.optional || spec.computed)) return "is required, so it cannot be optional or computed";
  if (spec.default !== undefined && spec.computed) return "cannot both have a default and be computed";
  if (spec.writeOnly && (spec.computed || spec.default !== undefined || spec.replaces || spec.block)) {
    return "is write-only, so it cannot be computed, a block, have a default or replace";
  }
  if (spec.block && spec.computed && !legacy) return "is a computed block, which only a legacy type may have";
  return "element" in spec.shape ? faultOfElement(spec.shape.kind, spec.shape.element) : undefined;
}

function faultOfElement(collection: string, element: Spec): string | undefined {
  if (hasPart(element, (part) => part.shape.kind === "dynamic"))
    return `is a ${collection}, so it cannot hold a dynamic value`;
  if (collection === "set" && hasPart(element, (part) => part.writeOnly)) {
    return "is a set, so it cannot hold a write-only field";
  }
  // The protocol describes such objects by their type alone.
  const needsSchema = (part: Spec) => part.computed || part.writeOnly || part.replaces || part.default !== undefined;
  if ("element" in element.shape && hasPart(element, needsSchema)) {
    return "is a collection of collections, so nothing in it can be computed, write-only, have a default or replace";
  }
  return undefined;
}
