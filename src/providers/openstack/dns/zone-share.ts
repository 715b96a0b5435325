import { fromWire, string, toWire } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision } from "../errors.ts";
import { sharesOf } from "./api.ts";
import { actingFor } from "./projects.ts";
import { createUnique } from "./unique.ts";

const schema = {
  zone_id: string("The zone.").required().replaces().local().check(isNotEmpty),
  target_project_id: string("The project that may then add record sets.").required().replaces().check(isNotEmpty),
  project_id: string("The zone's owner. Only an administrator can name another project.")
    .optional()
    .computed()
    .replaces()
    .local(),
};

export const zoneShare: OpenStackResource = openstackResource({
  type: "openstack_dns_zone_share_v2",
  description:
    "Lets another project keep record sets in a zone. Designate refuses to end the share while that project has any.",
  schema,

  async create(cloud, { values, save }) {
    const { zone_id, target_project_id, project_id } = values;
    const kind = sharesOf(zone_id);
    const owner = await actingFor(cloud, project_id);
    const importIdOf = (id: string): string => `${zone_id}/${id}${owner.headers ? `/${project_id}` : ""}`;
    const { id } = await createUnique(cloud, kind, toWire(schema, values), {
      ...owner,
      // Only the target itself may filter by target.
      proof: {
        by: "key",
        around: (looking) => looking.list(kind, owner),
        holds: (share) => share.target_project_id === target_project_id,
      },
      importIdOf,
      taken: (holder) => collision(`The share with project ${target_project_id}`, importIdOf(holder.id)),
    });
    save({ id });
  },

  async read(cloud, { state }) {
    const share = await cloud.find(sharesOf(state.zone_id), state.id, await actingFor(cloud, state.project_id));
    return share ? { ...fromWire(schema, share), project_id: share.project_id } : null;
  },

  async delete(cloud, { state }) {
    await cloud.remove(sharesOf(state.zone_id), state.id, await actingFor(cloud, state.project_id));
  },

  import(importId) {
    const [, zone_id, id, project_id] = /^([^/]+)\/([^/]+)(?:\/([^/]+))?$/.exec(importId) ?? [];
    if (zone_id && id) return { id, zone_id, ...(project_id && { project_id }) };
    throw new Error(
      `The id must be ZONE_ID/SHARE_ID or ZONE_ID/SHARE_ID/PROJECT_ID; it is ${JSON.stringify(importId)}.`,
    );
  },
});
