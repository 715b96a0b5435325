import { string, type Values } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { configurations } from "./api.ts";
import { type Datastore, datastoreBlock, requireDatastore } from "./datastore.ts";
import { blocksOf, settingBlocks, valuesOf } from "./settings.ts";

const schema = {
  name: string("A name, which need not be unique.").required(),
  description: string("What it is for.").required(),
  datastore: datastoreBlock(string("The name of its version, such as `8.0`.").replaces()),
  configuration: settingBlocks,
};

export const configuration: OpenStackResource = openstackResource({
  type: "openstack_db_configuration_v1",
  description: "A group of settings for Trove instances of one datastore version. A change reaches all that use it.",
  schema,
  validate: requireDatastore,

  async create(cloud, { values, save }) {
    const body = await bodyOf(cloud, values);
    const { id } = await cloud.create(
      configurations,
      { ...body, datastore: values.datastore[0] },
      {
        // Trove refuses an empty description, so a marker could not be taken off again.
        proof: body.description ? undefined : { by: "nothing" },
        whenChangeable: (tidying, made) => tidying.update(configurations, made, body),
      },
    );
    save({ id });
  },

  async read(cloud, { state, imported }) {
    const group = await cloud.find(configurations, state.id);
    if (!group) return null;
    return {
      name: group.name,
      description: group.description,
      // It never changes, and may be written with ids.
      datastore: imported ? [{ type: group.datastore_name, version: group.datastore_version_name }] : undefined,
      configuration: group.values && blocksOf(group.values, state.configuration),
    };
  },

  async update(cloud, { prior, values, changed, warn }) {
    const body = await bodyOf(cloud, values);
    await cloud.update(configurations, prior.id, {
      ...body,
      ...(changed.has("description") && { description: values.description }),
    });
    if ((await cloud.get(configurations, prior.id)).instance_count) {
      warn(
        "Instances may need a restart",
        "If any setting of this group takes effect only at a start, Trove has put the instances that use it in status " +
          "RESTART_REQUIRED. They have not been restarted.",
      );
    }
  },

  delete: (cloud, { state }) => cloud.remove(configurations, state.id),
});

/** Every update holds all the values, as Trove deletes those that it lacks. */
async function bodyOf(cloud: Cloud, { name, description, datastore, configuration }: Values<typeof schema>) {
  return {
    name,
    description: description || undefined,
    values: await valuesOf(cloud, datastore[0] as Datastore, configuration),
  };
}
