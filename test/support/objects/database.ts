import { under } from "./under.ts";

/** Trove unescapes a user's name and host twice. */
export function userPath({ instance_id, name, host }) {
  const once = encodeURIComponent(`${name}@${host || "%"}`).replaceAll(".", "%2E");
  return `trove/instances/${instance_id}/users/${encodeURIComponent(once)}`;
}

const databasePath = ({ instance_id, name }) => `trove/instances/${instance_id}/databases/${name}`;

async function isListed(api, { instance_id, name }) {
  const path = `trove/instances/${instance_id}/databases`;
  return (await api.exists(path)) && (await api.get(path)).some((database) => database.name === name);
}

export const database = {
  openstack_db_user_v1: { path: userPath },
  openstack_db_database_v1: {
    path: databasePath,
    exists: isListed,
    async remove(api, attributes) {
      await api.call("DELETE", databasePath(attributes));
      await api.until(`${attributes.name} to go`, async () => !(await isListed(api, attributes)));
    },
  },
  openstack_db_instance_v1: under("trove/instances"),
  openstack_db_configuration_v1: under("trove/configurations"),
};
