import { type Field, int, set, string } from "../../../sdk/index.ts";

// Fields that most Neutron objects have.

export const name: Field<string | null> = string("A name, which need not be unique.").optional();

export const description: Field<string | null> = string("Free text.").optional();

export const tenant_id: Field<string | null> = string("The owning project. Only an administrator can name another.")
  .optional()
  .computed()
  .replaces();

export const tagged: { tags: Field<string[] | null>; all_tags: Field<string[] | null> } = {
  tags: set(string(), "Tags to keep on the object. Tags that others add are left alone.").optional().local(),
  all_tags: set(string(), "Every tag, whoever added it.").computed().wire("tags"),
};

/** What the newer types call `tenant_id`. */
export const project_id: Field<string | null> = tenant_id;

export const history: {
  created_at: Field<string | null>;
  updated_at: Field<string | null>;
  revision_number: Field<number | null>;
} = {
  created_at: string("When it was made.").computed(),
  updated_at: string("When it last changed.").computed(),
  revision_number: int("A number that grows with every change.").computed(),
};

/** The `derived` of a type with `history`. */
export const revised: Readonly<Record<"updated_at" | "revision_number", "always">> = {
  updated_at: "always",
  revision_number: "always",
};
