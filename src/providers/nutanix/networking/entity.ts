// What every v4 networking object has.
import { computedOnly, type Field, list, object, type Schema, set, string, type Values } from "../../../sdk/index.ts";
import { one, text } from "../wire.ts";

/** Objects that only Prism writes. */
export function reported<S extends Schema>(description: string, fields: S): Field<Values<S>[] | null> {
  return list(object(computedOnly(fields)), description).computed();
}

export function reportedOne<S extends Schema>(description: string, fields: S): Field<Values<S>[] | null> {
  return reported(description, fields).atMost(1);
}

type Texts<Name extends string> = Record<Name, string | null>;
type Metadata = Texts<"owner_reference_id" | "owner_user_name" | "project_reference_id" | "project_name"> & {
  category_ids: string[] | null;
};

export const entity: {
  ext_id: Field<string | null>;
  links: Field<Texts<"href" | "rel">[] | null>;
  metadata: Field<Metadata[]>;
} = {
  ext_id: string("The object's id.").computed(),
  links: reported("Related API objects.", { href: text("The URL."), rel: text("What it leads to.") }),
  metadata: one("The owner, project and categories.", {
    owner_reference_id: text("The id of the user who owns the object."),
    owner_user_name: string("That user's name.").computed(),
    project_reference_id: text("The id of the object's project."),
    project_name: string("That project's name.").computed(),
    category_ids: set(string(), "The ids of the object's categories.").optional().computed(),
  }),
};

export const tenantId: Field<string | null> = string("The owning tenant.").computed();
