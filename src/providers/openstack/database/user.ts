import { ArgumentError, string } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { unlessGone } from "../errors.ts";
import {
  accountFields,
  changeGrants,
  checkForInstance,
  createUser,
  dropUser,
  findUser,
  grantsOf,
  setPassword,
} from "./accounts.ts";
import { ANY_HOST, type User, type UserKey, userSegment, usersOf } from "./api.ts";
import { awaitPresent, idWithin, partsOf, readGuest } from "./guest.ts";
import { whenRunning } from "./status.ts";

export const user: OpenStackResource = openstackResource({
  type: "openstack_db_user_v1",
  description: "A user of a Trove instance. If several share a name, import one as `<instance_id>/<name>@<host>`.",
  schema: {
    instance_id: string("The instance.").required().replaces(),
    name: string("A name that, with `host`, is unique in the instance.").required().replaces().check(isNotEmpty),
    ...accountFields,
    databases: accountFields.databases.computed(),
  },
  conflicts: [["password", "password_wo"]],
  import: partsOf,

  validate({ password, password_wo }) {
    if (!password && !password_wo) throw new ArgumentError("password", "Set password or password_wo.");
  },

  async create(cloud, { values, config, save }) {
    const account = { ...values, password_wo: config.password_wo };
    await checkForInstance(cloud, values.instance_id, account);
    await createUser(cloud, values.instance_id, account, () => save({ id: idWithin(values.instance_id, values.name) }));
  },

  read: (cloud, reading) =>
    readGuest(reading, async () => {
      const { instance_id, name } = partsOf(reading.state.id);
      const found = await (reading.imported
        ? userToImport(cloud, instance_id, name)
        : findUser(cloud, instance_id, { name, host: reading.state.host }));
      if (!found) return null;
      // The host is a part of what was asked for. PostgreSQL has none, and always shows the wildcard.
      const host = reading.imported ? found.host : undefined;
      return { id: idWithin(instance_id, found.name), instance_id, name: found.name, host, databases: grantsOf(found) };
    }),

  async update(cloud, { prior, values, config, changed, save }) {
    const { instance_id, host, password, password_wo_version } = values;
    const account = { ...values, password_wo: config.password_wo };
    await checkForInstance(cloud, instance_id, account);
    if (changed.has("host")) {
      await move(cloud, instance_id, prior, host || ANY_HOST);
      save({ host });
    }
    if (changed.has("password") || changed.has("password_wo_version")) {
      await setPassword(cloud, instance_id, account);
      save({ password, password_wo_version });
    }
    if (changed.has("databases")) await changeGrants(cloud, instance_id, account, prior.databases);
  },

  delete: (cloud, { state }) => dropUser(cloud, state.instance_id, state),
});

async function userToImport(cloud: Cloud, instance: string, given: string): Promise<User | undefined> {
  const all = (await cloud.list(usersOf(instance)).catch(unlessGone)) ?? [];
  const fullName = ({ name, host }: User): string => `${name}@${host || ANY_HOST}`;
  const found = all.filter((candidate) => candidate.name === given || fullName(candidate) === given);
  // The last user of one page also starts the next.
  const ids = [...new Set(found.map((candidate) => idWithin(instance, fullName(candidate))))];
  if (ids.length < 2) return found[0];
  throw new Error(`Several users have that name. Import one of these: ${ids.join(", ")}.`);
}

/** Trove refuses if the name is taken at that host, so the user that then appears there is this one. */
async function move(cloud: Cloud, instance: string, from: UserKey, host: string): Promise<void> {
  const { service, path, noun } = usersOf(instance);
  await whenRunning(cloud, () =>
    cloud.call(service, {
      method: "PUT",
      path: [...path, userSegment(from)],
      body: { user: { host } },
      repeatable: false,
      tookEffect: async (looking) => !(await findUser(looking, instance, from)),
    }),
  );
  await awaitPresent(cloud, `the ${noun} ${from.name}@${host}`, (looking) =>
    findUser(looking, instance, { name: from.name, host }),
  );
}
