import { ArgumentError, blockList, type Field, string, UNKNOWN } from "../../../sdk/index.ts";

export type Datastore = { type: string; version: string };

export function datastoreBlock(version: Field<string | null>): Field<Datastore[]> {
  return blockList("The database software. Exactly one block is required.", {
    type: string("Its name in Trove, such as `mysql`.").required().replaces(),
    version: version.required(),
  }).atMost(1);
}

export function requireDatastore({ datastore }: { readonly datastore: typeof UNKNOWN | readonly unknown[] }): void {
  if (datastore !== UNKNOWN && datastore.length === 0) throw new ArgumentError("datastore", "Add a datastore block.");
}
