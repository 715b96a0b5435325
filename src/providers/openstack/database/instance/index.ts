import { isUuid } from "../../checks.ts";
import type { Cloud } from "../../client/index.ts";
import { type OpenStackResource, openstackResource } from "../../declare.ts";
import { unlessGone } from "../../errors.ts";
import { instances } from "../api.ts";
import { isNotReady } from "../status.ts";
import { create } from "./create.ts";
import { plan, validate } from "./plan.ts";
import { schema } from "./schema.ts";
import { update } from "./update.ts";

export const instance: OpenStackResource = openstackResource({
  type: "openstack_db_instance_v1",
  description:
    "A database server that Trove runs. Only its network, volume type and datastore type cannot change in place.",
  schema,
  timeouts: { create: "30m", update: "60m", delete: "30m" },
  validate,
  plan,
  create,
  update,

  async read(cloud, { state }) {
    const found = await cloud.find(instances, state.id);
    if (!found) return null;
    const { type, version } = state.datastore[0] ?? {};
    return {
      name: found.name,
      flavor_id: found.flavor?.id,
      size: found.volume?.size ?? undefined,
      // Trove shows names, where ids may have been written. The type never changes.
      datastore: [
        {
          type: type ?? found.datastore?.type,
          version: version && isUuid(version) ? version : (found.datastore?.version ?? version),
        },
      ],
      configuration_id: found.configuration?.id ?? null,
      addresses: found.ip ?? [],
    };
  },

  async delete(cloud, { state: { id } }) {
    // Trove lowers the project's quota usage for every DELETE that it accepts, so none is sent twice.
    const tookEffect = async (looking: Cloud): Promise<boolean> => {
      const found = await looking.find(instances, id);
      return !found || found.status === "SHUTDOWN";
    };
    const request = { method: "DELETE", path: [...instances.path, id], repeatable: false, tookEffect } as const;
    await cloud.whileBusy(() => cloud.call(instances.service, request), isNotReady).catch(unlessGone);
    await cloud.waitFor(`the database instance ${id} to be deleted`, async () =>
      (await cloud.find(instances, id)) ? undefined : true,
    );
  },
});
