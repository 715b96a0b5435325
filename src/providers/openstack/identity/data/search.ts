import { type Field, string } from "../../../../sdk/index.ts";
import type { Cloud, Kind, Query } from "../../client/index.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, filter, hasValues } from "../../search.ts";
import { isSameName, type KeystoneObject } from "../api.ts";

export const name: Field<string | null> = filter(string("The name."));
export const domain_id: Field<string | null> = filter(string("The domain."));
export const description: Field<string | null> = string("The description.").computed();

/** Fields of an object, and the values wanted. A blank asks for nothing. */
export type Wanted = Readonly<Record<string, string | boolean | null>>;

export function given(wanted: Wanted): Wanted {
  return Object.fromEntries(Object.entries(wanted).filter(([, value]) => value !== null && value !== ""));
}

export function matches(object: KeystoneObject, wanted: Wanted): boolean {
  const { name, ...others } = given(wanted);
  return (name === undefined || isSameName(object.name, name)) && hasValues(object, others);
}

/** `hidden` holds the filters that a reply gives no way to check. */
export async function findAll<T extends KeystoneObject>(
  cloud: Cloud,
  kind: Kind<T>,
  wanted: Wanted,
  hidden: Query = {},
): Promise<T[]> {
  const found = await cloud.list(kind, { query: { ...given(wanted), ...hidden } });
  return found.filter((object) => matches(object, wanted));
}

export async function findOne<T extends KeystoneObject>(
  cloud: Cloud,
  kind: Kind<T>,
  wanted: Wanted,
  hidden: Wanted = {},
): Promise<T> {
  return onlyMatch(await findAll(cloud, kind, wanted, given(hidden)), kind.noun, criteriaOf({ ...wanted, ...hidden }));
}
