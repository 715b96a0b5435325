// What a `user` block of an instance and a user of its own have in common.
import { type Field, set, string } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { unlessGone } from "../errors.ts";
import { without } from "../managed.ts";
import { writeOnlyForm, writeOnlyVersion } from "../write-only.ts";
import { ANY_HOST, databaseSegment, instances, type User, type UserKey, userSegment, usersOf } from "./api.ts";
import { awaitPresent, drop, idWithin, order } from "./guest.ts";
import { whenRunning } from "./status.ts";

export interface Account {
  readonly name: string;
  readonly host: string | null;
  readonly password: string | null;
  readonly password_wo: string | null;
  readonly databases: readonly string[] | null;
}

export const accountFields: {
  host: Field<string | null>;
  password: Field<string | null>;
  password_wo: Field<string | null>;
  password_wo_version: Field<number | null>;
  databases: Field<string[] | null>;
} = {
  host: string("The address that it may connect from, where `%` stands for any text. By default, any.")
    .optional()
    .comparedAs((host) => (host === ANY_HOST ? "" : host)),
  password: string("Its password. It is stored in state, unencrypted.").optional().sensitive().unreadable(),
  password_wo: writeOnlyForm("password"),
  password_wo_version: writeOnlyVersion("password", "sets the password"),
  databases: set(string(), "The databases in which it has every privilege.").optional(),
};

type Credentials = Omit<Account, "databases">;

const passwordOf = ({ password, password_wo }: Credentials): string => password_wo || password || "";

export function userBody(account: Account): User & { password: string } {
  const { name, host, databases } = account;
  return { name, host: host || undefined, password: passwordOf(account), databases: named(databases ?? []) };
}

const named = (names: readonly string[]): { name: string }[] => names.map((name) => ({ name }));

/** Refuses what a MySQL guest would drop without a word, so that a password would seem to have changed. */
export function checkForGuest(datastore: string | null | undefined, account: Credentials): void {
  if (!/mysql|mariadb/i.test(datastore ?? "")) return;
  const user = `the user ${JSON.stringify(account.name)}`;
  if (/^ | $|['";`,/\\\p{C}]|[^\S ]/u.test(passwordOf(account))) {
    throw new Error(
      `Trove's MySQL guest would ignore the password of ${user}. It allows no quotes, backticks, commas, semicolons, ` +
        "slashes, backslashes or unprintable characters, and no space at either end.",
    );
  }
  if (account.host === "localhost")
    throw new Error(`Trove's MySQL guest would hide ${user}, as its host is localhost.`);
}

export async function checkForInstance(cloud: Cloud, instance: string, account: Credentials): Promise<void> {
  checkForGuest((await cloud.get(instances, instance)).datastore?.type, account);
}

/** `undefined` if the user or the instance is gone. */
export function findUser(cloud: Cloud, instance: string, user: UserKey): Promise<User | undefined> {
  return cloud.find(usersOf(instance), userSegment(user));
}

/** `onOrdered` runs as soon as Trove has accepted it. */
export async function createUser(
  cloud: Cloud,
  instance: string,
  account: Account,
  onOrdered: () => void,
): Promise<void> {
  const { name, host } = account;
  const find = (looking: Cloud) => findUser(looking, instance, account);
  await order(cloud, usersOf(instance), userBody(account), find, idWithin(instance, host ? `${name}@${host}` : name));
  onOrdered();
  // The guest makes the user first, and its grants after.
  await awaitPresent(cloud, `the user ${name}`, async (looking) => {
    const user = await find(looking);
    return user && without(account.databases, grantsOf(user)).length === 0 ? user : undefined;
  });
}

export function grantsOf({ databases }: User): string[] | undefined {
  return databases?.map(({ name }) => name);
}

export async function setPassword(cloud: Cloud, instance: string, account: Credentials): Promise<void> {
  const { service, path } = usersOf(instance);
  const users = [{ name: account.name, host: account.host || undefined, password: passwordOf(account) }];
  await whenRunning(cloud, () => cloud.call(service, { method: "PUT", path, body: { users } }));
}

export async function changeGrants(
  cloud: Cloud,
  instance: string,
  account: Account,
  before: readonly string[] | null,
): Promise<void> {
  const { service, path: users } = usersOf(instance);
  const path = [...users, userSegment(account), "databases"];
  const databases = named(without(account.databases, before));
  if (databases.length > 0)
    await whenRunning(cloud, () => cloud.call(service, { method: "PUT", path, body: { databases } }));
  for (const name of without(before, account.databases)) {
    const revoke = () => cloud.call(service, { method: "DELETE", path: [...path, databaseSegment(name)] });
    await whenRunning(cloud, revoke).catch(unlessGone);
  }
}

export function dropUser(cloud: Cloud, instance: string, user: UserKey): Promise<void> {
  return drop(cloud, usersOf(instance), userSegment(user), (looking) => findUser(looking, instance, user));
}
