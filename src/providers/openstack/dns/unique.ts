import type { ByKey, Cloud, CreateOptions, Fields, Kind } from "../client/index.ts";
import { isRefusal } from "../errors.ts";
import { gone } from "./status.ts";

interface Holder {
  readonly id: string;
  readonly status?: string;
  readonly action?: string;
}

interface Uniqueness<T> extends CreateOptions<T> {
  readonly proof: ByKey<T>;
  /** The error for an object that has the key already. */
  taken(holder: T): Error;
}

/** Creates an object of which Designate allows one for each key. A holder that is on its way out is waited for. */
export async function createUnique<T extends Holder>(
  cloud: Cloud,
  kind: Kind<T>,
  fields: Fields,
  { taken, ...options }: Uniqueness<T>,
): Promise<T> {
  const { proof, headers } = options;
  try {
    return await cloud.create(kind, fields, options);
  } catch (error) {
    // A second CNAME of one name is refused as misplaced.
    const isMisplaced = isRefusal(error, 400) && error.type === "invalid_recordset_location";
    if (!isMisplaced && !isRefusal(error, 409)) throw error;
    const holder = (await proof.around(cloud, [fields])).find((object) => proof.holds(object, fields));
    if (holder && holder.action !== "DELETE") throw taken(holder);
    if (holder) await gone(cloud, kind, holder.id, { headers });
    else if (isMisplaced) throw error;
    // Without a holder to be seen, it has just gone, or it is another project's and the refusal comes again.
    return cloud.create(kind, fields, options);
  }
}
