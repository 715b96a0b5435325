import { type Field, string } from "../../../sdk/index.ts";
import type { Cloud, Fields } from "../client/index.ts";
import type { Template } from "./api.ts";

type Text = Field<string | null>;

export const stamps: { created_at: Text; updated_at: Text } = {
  created_at: string("When it was made.").computed().local(),
  updated_at: string("When it last changed.").computed().local(),
};

/** Existing state has this time for an object that has never changed. */
const NEVER = "0001-01-01T00:00:00Z";

export function stampsOf({ created_at, updated_at }: Template): { created_at: string; updated_at: string } {
  const inUtc = (time?: string | null): string => time?.replace(/(\.\d+)?\+00:00$/, "Z") ?? NEVER;
  return { created_at: inUtc(created_at), updated_at: inUtc(updated_at) };
}

/** Magnum finds an object by its name as by its id, and refuses a name that several have. */
export const nameToFind: Field<string> = string("Its name, which only one may have, or its id.").required();

export const owners: { project_id: Text; user_id: Text } = {
  project_id: string("The project that owns it.").computed(),
  user_id: string("The user who made it.").computed(),
};

export type Flavors = { flavor: string | null; master_flavor: string | null };

/** The flavors that are given, or else those of the environment. */
export function flavorsFrom({ env }: Cloud, given?: Flavors): Flavors {
  return {
    flavor: given?.flavor || env.OS_MAGNUM_FLAVOR || null,
    master_flavor: given?.master_flavor || env.OS_MAGNUM_MASTER_FLAVOR || null,
  };
}

/** Modules pass 0 for a size that they leave to Magnum, which refuses it. */
export function withoutZeroes(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== 0));
}
