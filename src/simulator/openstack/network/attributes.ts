import { isObject } from "../../core/json.ts";
import type { Caller } from "../api/call.ts";
import { badRequest } from "../api/errors.ts";
import type { Schema } from "../api/schema.ts";
import { text } from "./checks.ts";
import { disallowed } from "./errors.ts";

interface Rules {
  /** Without this extension the attribute does not exist. */
  readonly extension?: string;
  /** What only an admin may do: `set` it, or also `see` it. */
  readonly admin?: "set" | "see";
  /** Only a holder of this role may set it, and being an admin is not enough. */
  readonly role?: string;
  /** On creation anyone may spell out this default, even of an admin's attribute. */
  readonly default?: unknown;
}

export interface Attribute<T = unknown, Use = "required" | "needed" | "fixed" | "editable" | "updateOnly" | "computed">
  extends Rules {
  readonly use: Use;
  readonly check: Schema<T>;
}

export type Attributes = Readonly<Record<string, Attribute>>;

/** Must be given on creation, and never changes. */
export const required = <T>(check: Schema<T>): Attribute<T, "required"> => ({ use: "required", check });
/** Must be given on creation, and may change. */
export const needed = <T>(check: Schema<T>): Attribute<T, "needed"> => ({ use: "needed", check });
/** May be given on creation, and never changes. */
export const fixed = <T>(check: Schema<T>, rules?: Rules): Attribute<T, "fixed"> => ({ use: "fixed", check, ...rules });
export const editable = <T>(check: Schema<T>, rules?: Rules): Attribute<T, "editable"> => ({
  use: "editable",
  check,
  ...rules,
});
export const updateOnly = <T>(check: Schema<T>, rules?: Rules): Attribute<T, "updateOnly"> => ({
  use: "updateOnly",
  check,
  ...rules,
});
/** Only ever read. */
export const computed = (rules?: Rules): Attribute<unknown, "computed"> => ({
  use: "computed",
  check: (value) => value,
  ...rules,
});

/** What every kind has, unless it says otherwise. */
export const STANDARD_ATTRIBUTES: Attributes = {
  id: computed(),
  project_id: fixed(text),
  tenant_id: fixed(text),
  description: editable(text, { extension: "standard-attr-description" }),
  tags: computed({ extension: "standard-attr-tag" }),
  created_at: computed({ extension: "standard-attr-timestamp" }),
  updated_at: computed({ extension: "standard-attr-timestamp" }),
  revision_number: computed({ extension: "standard-attr-revisions" }),
};

type ValuesFor<A extends Attributes, Use> = {
  -readonly [Name in keyof A as A[Name]["use"] extends Use ? Name : never]: ReturnType<A[Name]["check"]>;
};
export type CreateInput<A extends Attributes> = ValuesFor<A, "required" | "needed"> &
  Partial<ValuesFor<A, "fixed" | "editable">>;
export type UpdateInput<A extends Attributes> = Partial<ValuesFor<A, "needed" | "editable" | "updateOnly">>;

export interface Writing {
  readonly verb: "create" | "update";
  /** The kind's name in policy rules. */
  readonly singular: string;
  readonly attributes: Attributes;
  readonly caller: Caller;
}

/** Checks the names, values and policy of one object in a request. */
export function readAttributes(
  body: unknown,
  { verb, singular, attributes, caller }: Writing,
): Record<string, unknown> {
  if (!isObject(body)) throw badRequest("Body contains invalid data");
  const unknown = Object.keys(body).filter((name) => !Object.hasOwn(attributes, name));
  if (unknown.length > 0) throw badRequest(`Unrecognized attribute(s) '${unknown.join(", ")}'`);

  const input: Record<string, unknown> = {};
  for (const [name, { use, check }] of Object.entries(attributes)) {
    if (!Object.hasOwn(body, name)) {
      if (verb === "update" || (use !== "required" && use !== "needed")) continue;
      throw badRequest(`Failed to parse request. Required attribute '${name}' not specified`);
    }
    if (verb === "create" && (use === "computed" || use === "updateOnly")) {
      throw badRequest(`Attribute '${name}' not allowed in POST`);
    }
    if (verb === "update" && use !== "needed" && use !== "editable" && use !== "updateOnly") {
      throw badRequest(`Cannot update read-only attribute ${name}`);
    }
    input[name] = check(body[name], name);
  }

  for (const [name, value] of Object.entries(input)) {
    const isDefault = verb === "create" && value === attributes[name]?.default;
    const { admin, role } = attributes[name] ?? {};
    const isAllowed = role ? caller.roles.includes(role) : !admin || caller.isAdmin;
    if (!isAllowed && !isDefault) throw disallowed(`${verb}_${singular}`, name);
  }
  return input;
}

/** What an object without Neutron's standard attributes lacks. */
export const OPTIONAL_ATTRIBUTES: readonly string[] = [
  "description",
  "tags",
  "created_at",
  "updated_at",
  "revision_number",
];

/** The standard attributes that came after the retired APIs were designed. */
export const NEWER_ATTRIBUTES: readonly string[] = [
  "project_id",
  "tags",
  "created_at",
  "updated_at",
  "revision_number",
];
