import { type Field, set, string } from "../../../sdk/index.ts";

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
