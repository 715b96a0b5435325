import { type EngineType, isObject, mapValues, member, UNKNOWN, type Value } from "../values.ts";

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
  if (value === UNKNOWN || value === null) return spec.default ?? absent(spec);
  return mapChildren(spec, value, settle);
}

/** Every text held by a sensitive or write-only field. */
export function secretsIn(spec: Spec, value: Value): string[] {
  const found: string[] = [];
  const visit = (field: Spec, inner: Value, inSecret: boolean): Value => {
    const isSecret = inSecret || Boolean(field.sensitive || field.writeOnly);
    if (isSecret && typeof inner === "string") found.push(inner);
    return mapChildren(field, inner, (child, childValue) => visit(child, childValue, isSecret));
  };
  visit(spec, value, false);
  return found;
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
  return undefined;
}
