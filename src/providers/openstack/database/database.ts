import { string } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { createDatabase, dropDatabase, findDatabase } from "./databases.ts";
import { idWithin, partsOf, readGuest } from "./guest.ts";

export const hostedDatabase: OpenStackResource = openstackResource({
  type: "openstack_db_database_v1",
  description: "A database in a Trove instance. Destroying or replacing it drops its data.",
  schema: {
    instance_id: string("The instance.").required().replaces(),
    name: string("A name that is unique in the instance.").required().replaces().check(isNotEmpty),
  },
  import: partsOf,

  create: (cloud, { values: { instance_id, name }, save }) =>
    createDatabase(cloud, instance_id, { name }, () => save({ id: idWithin(instance_id, name) })),

  read: (cloud, reading) =>
    readGuest(reading, async () => {
      const parts = partsOf(reading.state.id);
      return (await findDatabase(cloud, parts.instance_id, parts.name)) ? parts : null;
    }),

  delete(cloud, { state }) {
    const { instance_id, name } = partsOf(state.id);
    return dropDatabase(cloud, instance_id, name);
  },
});
