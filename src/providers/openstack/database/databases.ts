import type { Cloud } from "../client/index.ts";
import { unlessGone } from "../errors.ts";
import { type Database, databaseSegment, databasesOf } from "./api.ts";
import { awaitPresent, drop, idWithin, order } from "./guest.ts";

export interface NewDatabase extends Database {
  readonly character_set?: string;
  readonly collate?: string;
}

/** `undefined` if the guest does not list it, or the instance is gone. */
export async function findDatabase(cloud: Cloud, instance: string, name: string): Promise<Database | undefined> {
  const databases = await cloud.list(databasesOf(instance)).catch(unlessGone);
  return databases?.find((database) => database.name === name);
}

/** `onOrdered` runs as soon as Trove has accepted it. */
export async function createDatabase(
  cloud: Cloud,
  instance: string,
  database: NewDatabase,
  onOrdered?: () => void,
): Promise<void> {
  const find = (looking: Cloud) => findDatabase(looking, instance, database.name);
  await order(cloud, databasesOf(instance), database, find, idWithin(instance, database.name));
  onOrdered?.();
  await awaitPresent(cloud, `the database ${database.name}`, find);
}

export function dropDatabase(cloud: Cloud, instance: string, name: string): Promise<void> {
  return drop(cloud, databasesOf(instance), databaseSegment(name), (looking) => findDatabase(looking, instance, name));
}
