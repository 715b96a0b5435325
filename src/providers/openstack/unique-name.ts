// For the collections in which no two objects may have the same name.
import type { ByKey, Cloud, CreateOptions, Fields, Kind, Query } from "./client/index.ts";
import { collision, isRefusal } from "./errors.ts";

interface Named {
  readonly id: string | number;
  readonly name?: string | null;
}

/** The services' databases ignore case and trailing spaces. */
function hasName(object: Named, name: unknown): boolean {
  return object.name?.trimEnd().toLowerCase() === String(name).trimEnd().toLowerCase();
}

/** `query` is what makes a list show every object. */
export async function holderOfName<T extends Named>(
  cloud: Cloud,
  kind: Kind<T>,
  name: unknown,
  query?: Query,
): Promise<T | undefined> {
  return (await cloud.list(kind, { query })).find((object) => hasName(object, name));
}

interface NamedOptions<T> extends Pick<CreateOptions<T>, "needs" | "proof"> {
  readonly listedBy?: Query;
}

/** Creates an object with its name for a proof, unless there is a better one, and names whatever holds the name already. */
export async function createNamed<T extends Named>(
  cloud: Cloud,
  kind: Kind<T>,
  fields: Fields,
  { listedBy: query, ...options }: NamedOptions<T> = {},
): Promise<T> {
  const proof: ByKey<T> = {
    by: "key",
    around: (looking) => looking.list(kind, { query }),
    holds: (object) => hasName(object, fields.name),
  };
  try {
    return await cloud.create(kind, fields, { proof, ...options });
  } catch (error) {
    const holder = isRefusal(error, 409) && (await holderOfName(cloud, kind, fields.name, query));
    throw holder ? collision(`The ${kind.noun} ${JSON.stringify(holder.name)}`, String(holder.id)) : error;
  }
}
