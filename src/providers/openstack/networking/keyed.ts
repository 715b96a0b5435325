// Objects of which Neutron allows only one for each key, which then proves an object ours.
import type { ByKey, Cloud, Fields, Kind, Query } from "../client/index.ts";
import { collision, isRefusal } from "../errors.ts";
import { hasValues } from "../search.ts";
import type { NeutronObject } from "./api.ts";

interface Keyed {
  readonly kind: Kind<NeutronObject>;
  /** The fields that no two objects of the collection share. */
  readonly key: readonly string[];
  /** Narrows the list in which to look for the key's holder. */
  readonly query?: Query;
  importIdOf?(id: string): string;
}

/** Resolves to the new object's id. If the key is taken, the error names its holder. */
export async function createKeyed(
  cloud: Cloud,
  { kind, key, query, importIdOf }: Keyed,
  fields: Fields,
): Promise<string> {
  const keyValues = Object.fromEntries(key.map((name) => [name, fields[name]]));
  const around = (looking: Cloud): Promise<NeutronObject[]> => looking.list(kind, { query });
  const holds = (object: NeutronObject): boolean => hasValues(object, keyValues);
  try {
    const proof: ByKey<NeutronObject> = { by: "key", around, holds, isAsSent: hasValues };
    return (await cloud.create(kind, fields, { proof, importIdOf })).id;
  } catch (error) {
    const twin = (isRefusal(error, 400) || isRefusal(error, 409)) && (await around(cloud)).find(holds);
    if (!twin) throw error;
    const sameness = key.length > 0 ? ` with the same ${key.join(", ")}` : "";
    throw collision(`Another ${kind.noun}${sameness}`, importIdOf?.(twin.id) ?? twin.id);
  }
}

/** Splits an id of the form `PARENT/ID`. `form` is how an error shows it. */
export function splitId(id: string, form: string): [parentId: string, id: string] {
  const [parentId, ownId, ...rest] = id.split("/");
  if (parentId && ownId && rest.length === 0) return [parentId, ownId];
  throw new Error(`The id must be ${form}; it is ${JSON.stringify(id)}.`);
}
