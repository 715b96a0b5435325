import { type Dynamic, type ExactNumber, mapValues, type Unknown, type Value } from "../values.ts";
import { type Fields, objectSpec, type Shape, type Spec } from "./spec.ts";

/** Returns what is wrong with a value, as the end of a sentence that starts with its name: "must be even". */
export type Check<T> = (value: T) => string | undefined;

type ElementOf<T> = T extends readonly (infer Element)[] ? Element : never;

/**
 * One field of a schema, holding a `T`. Each method returns a new field.
 *
 * @example string("The subnet's range.").required().replaces().check(isCidr)
 */
export class Field<T> {
  /** Never set: it carries the type. */
  declare readonly value: T;

  /** @param spec Not part of the public interface. */
  constructor(readonly spec: Spec) {}

  required(): Field<NonNullable<T>> {
    return this.#with({ required: true });
  }

  optional(): Field<T> {
    return this.#with({ optional: true });
  }

  /** The provider supplies the value: always, or, with `optional`, when the user does not. */
  computed(): Field<T> {
    return this.#with({ computed: true });
  }

  /** Optional, with this value when the user gives none. */
  default(value: NonNullable<T>): Field<NonNullable<T>> {
    return this.#with({ optional: true, default: value as Value });
  }

  /** A change replaces the object. */
  replaces(): Field<T> {
    return this.#with({ replaces: true });
  }

  /** Hidden in plans and in the provider's errors. */
  sensitive(): Field<T> {
    return this.#with({ sensitive: true });
  }

  /** Never stored. Handlers find it in `config`. */
  writeOnly(): Field<T> {
    return this.#with({ writeOnly: true });
  }

  /** Setting the field draws a warning with this advice. */
  deprecated(advice: string): Field<T> {
    return this.#with({ deprecated: advice });
  }

  /** The cloud cannot return it. After an import, its first value is recorded without changing or replacing anything. */
  unreadable(): Field<T> {
    return this.#with({ unreadable: true });
  }

  /** In a legacy type, `false` or `0` is a value, and differs from null. It always does in a strict one. */
  exact(): Field<T> {
    return this.#with({ exact: true });
  }

  /** Its name in the cloud's API, for `toWire` and `fromWire`. */
  wire(name: string): Field<T> {
    return this.#with({ wire: name });
  }

  /** `toWire` and `fromWire` leave it to the resource's own code. */
  local(): Field<T> {
    return this.#with({ local: true });
  }

  /** Runs on every known value that the user gives. */
  check(check: Check<NonNullable<T>>): Field<T> {
    return this.#with({ checks: [...(this.spec.checks ?? []), check as Check<Value>] });
  }

  oneOf(...choices: NonNullable<T>[]): Field<T> {
    return this.#with({ choices: choices as Value[] });
  }

  /** Two values mean the same when `canonical` makes them equal. State keeps the user's spelling. */
  comparedAs(canonical: (value: NonNullable<T>) => NonNullable<T>): Field<T> {
    return this.#with({ canonical: canonical as unknown as Spec["canonical"] });
  }

  atMost(maxItems: number): Field<T> {
    return this.#with({ maxItems });
  }

  /** The fields that tell one object of a collection from the others, so that it is followed when the rest changes. */
  identifiedBy(...identity: (keyof ElementOf<T> & string)[]): Field<T> {
    return this.#with({ identity });
  }

  #with<U>(change: Partial<Spec>): Field<U> {
    return new Field({ ...this.spec, ...change });
  }
}

interface AnyField {
  readonly spec: Spec;
  readonly value: unknown;
}

export type Schema = Readonly<Record<string, AnyField>>;

/** The values of a schema's fields, all known. */
export type Values<S extends Schema> = { -readonly [Name in keyof S]: S[Name]["value"] };

type Leaf = string | number | boolean | null | ExactNumber | Dynamic;

/** A `T` whose parts may be unknown, at any depth. */
export type Draft<T> = { [Name in keyof T]: Unknown | DraftPart<T[Name]> };
type DraftPart<T> = T extends Leaf ? T : Draft<T>;

/** What the cloud says of a `T`. A part that is left out, or `undefined`, keeps the value that it had. */
export type Report<T> = { readonly [Name in keyof T]?: null | ReportPart<T[Name]> };
type ReportPart<T> = T extends Leaf ? T : T extends readonly (infer E)[] ? readonly ReportPart<E>[] : Report<T>;

export function specsOf(schema: Schema): Fields {
  return mapValues(schema, (field) => field.spec);
}

/** The same fields with nothing for the user to set, at any depth, so that a data source can show a resource's. */
export function computedOnly<S extends Schema>(schema: S): S {
  return mapValues(schema, ({ spec }) => new Field(computedSpec(spec))) as unknown as S;
}

function computedSpec({ shape, description, sensitive, local, wire, maxItems }: Spec): Spec {
  const kept = { description, sensitive, local, wire, maxItems, computed: true };
  if (shape.kind === "object") return { ...kept, shape: { ...shape, fields: mapValues(shape.fields, computedSpec) } };
  return { ...kept, shape: "element" in shape ? { ...shape, element: computedSpec(shape.element) } : shape };
}

function field<T>(shape: Shape, description: string): Field<T> {
  return new Field({ shape, description });
}

export function string(description = ""): Field<string | null> {
  return field({ kind: "string" }, description);
}

export function bool(description = ""): Field<boolean | null> {
  return field({ kind: "bool" }, description);
}

/** A whole number that JavaScript holds exactly. Others are refused. */
export function int(description = ""): Field<number | null> {
  return field({ kind: "int" }, description);
}

/** Any number, with all its digits. */
export function number(description = ""): Field<number | ExactNumber | null> {
  return field({ kind: "number" }, description);
}

/** A value of whatever type the user gives. */
export function dynamic(description = ""): Field<Dynamic | null> {
  return field({ kind: "dynamic" }, description);
}

export function list<T>(element: Field<T>, description = ""): Field<NonNullable<T>[] | null> {
  return field({ kind: "list", element: element.spec }, description);
}

export function set<T>(element: Field<T>, description = ""): Field<NonNullable<T>[] | null> {
  return field({ kind: "set", element: element.spec }, description);
}

export function map<T>(element: Field<T>, description = ""): Field<Record<string, NonNullable<T>> | null> {
  return field({ kind: "map", element: element.spec }, description);
}

/** A nested attribute, written with `=`. It can be the element of a list, set or map. */
export function object<S extends Schema>(fields: S, description = ""): Field<Values<S> | null> {
  return new Field(objectSpec(specsOf(fields), description));
}

/** A block that is written at most once. */
export function block<S extends Schema>(description: string, fields: S): Field<Values<S> | null> {
  return new Field({ ...object(fields, description).spec, block: true, optional: true });
}

/** A repeated block whose order matters. */
export function blockList<S extends Schema>(description: string, fields: S): Field<Values<S>[]> {
  return new Field({ ...list(object(fields), description).spec, block: true, optional: true });
}

/** A repeated block whose order does not matter. */
export function blockSet<S extends Schema>(description: string, fields: S): Field<Values<S>[]> {
  return new Field({ ...set(object(fields), description).spec, block: true, optional: true });
}
