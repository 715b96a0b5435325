// The `database` and `user` blocks.
import type { Update } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { changeGrants, createUser, dropUser, setPassword } from "../accounts.ts";
import { userSegment } from "../api.ts";
import { createDatabase, findDatabase, type NewDatabase } from "../databases.ts";
import { whenRunning } from "../status.ts";
import type { InstanceSchema, InstanceValues } from "./schema.ts";

type UserBlock = InstanceValues["user"][number];

export function databaseBody({ name, charset, collate }: InstanceValues["database"][number]): NewDatabase {
  return { name, character_set: charset || undefined, collate: collate || undefined };
}

/** One that exists is left as it is. That takes nothing over, since no database is ever dropped by its block. */
export async function addDatabases(cloud: Cloud, { prior, values }: Update<InstanceSchema>): Promise<void> {
  for (const block of values.database) {
    if (prior.database.some(({ name }) => name === block.name)) continue;
    if (await whenRunning(cloud, () => findDatabase(cloud, prior.id, block.name))) continue;
    await createDatabase(cloud, prior.id, databaseBody(block));
  }
}

/** No read shows these blocks, so each step is saved as it is done. */
export async function changeUsers(
  cloud: Cloud,
  { prior, values, config, save }: Update<InstanceSchema>,
): Promise<void> {
  const done = new Map(prior.user.map((block) => [userSegment(block), block]));
  const record = (block: UserBlock): void =>
    save({ user: [...done.set(userSegment(block), { ...block, password_wo: null }).values()] });

  for (const block of config.user) {
    const was = done.get(userSegment(block));
    if (!was) {
      await createUser(cloud, prior.id, block, () => record(block));
      continue;
    }
    const isRotated = (block.password_wo_version ?? 0) !== (was.password_wo_version ?? 0);
    if (isRotated || (block.password ?? "") !== (was.password ?? "")) await setPassword(cloud, prior.id, block);
    await changeGrants(cloud, prior.id, block, was.databases);
    record(block);
  }
  for (const [key, was] of done) {
    if (config.user.some((block) => userSegment(block) === key)) continue;
    await dropUser(cloud, prior.id, was);
    done.delete(key);
    save({ user: [...done.values()] });
  }
  save({ user: values.user });
}
