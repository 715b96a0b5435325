import { bool, type Field, type Schema, string } from "../../../sdk/index.ts";
import { tenant_id } from "../networking/fields.ts";
import { expandValueSpecs } from "../value-specs.ts";
import type { FirewallApi } from "./api.ts";

/** The owner under both of its names, and whether others may use the object. */
export const ownership: {
  tenant_id: Field<string | null>;
  project_id: Field<string | null>;
  shared: Field<boolean | null>;
} = {
  tenant_id,
  project_id: string("Another name for `tenant_id`.").optional().computed().replaces(),
  shared: bool("Whether every project may use it. By default only an administrator can set this.").optional(),
};

export const OWNER_NAMES: readonly ["tenant_id", "project_id"] = ["tenant_id", "project_id"];

/** Neutron clears these fields with null, and refuses the "" that `toWire` sends. */
export function blanksAsNull(body: Record<string, unknown>, names: readonly string[]): Record<string, unknown> {
  return { ...body, ...Object.fromEntries(names.filter((name) => body[name] === "").map((name) => [name, null])) };
}

/** What sets a rule or a policy of one version of FWaaS apart. */
export interface Variant {
  readonly api: FirewallApi;
  readonly type: string;
  readonly description: string;
  /** More fields, all plain but for `value_specs`. */
  readonly schema: Schema;
  readonly conflicts?: readonly (readonly string[])[];
}

/** The request fields in `value_specs`, if the variant has that argument. */
export function extraFields(values: object): Record<string, unknown> {
  return expandValueSpecs((values as { value_specs?: Record<string, string> | null }).value_specs);
}
