import { bool, int, string } from "../../../sdk/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { addressScopes, subnetPools } from "./api.ts";
import { project_id } from "./fields.ts";
import { neutronResource } from "./neutron.ts";

export const addressScope: OpenStackResource = neutronResource({
  type: "openstack_networking_addressscope_v2",
  description: "A space in which subnet pools may not overlap, and within which routers translate no addresses.",
  kind: addressScopes,
  schema: {
    name: string("A name, which need not be unique.").required(),
    ip_version: int("The address family.").default(4).oneOf(4, 6).replaces(),
    shared: bool("Whether every project may use it. Needs an administrator, and cannot be undone.")
      .optional()
      .computed(),
    project_id,
  },
  findHolders: async (cloud, { id }) =>
    (await cloud.list(subnetPools, { query: { address_scope_id: id } })).map((pool) => `subnet pool ${pool.id}`),
});
