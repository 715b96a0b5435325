import { bool, fromWire, string } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { filter, id } from "../../search.ts";
import { flavors } from "../api.ts";
import { findOne, text } from "./search.ts";

const schema = {
  id,
  flavor_id: filter(string("The id.")).wire("id"),
  name: filter(string("The name.")),
  description: text("The description."),
  flavor_profile_id: text("The profile that holds its settings."),
  enabled: bool("Whether new load balancers may have it.").computed(),
};

function flavorLookup(type: string): OpenStackDataSource {
  return openstackDataSource({
    type,
    description: "Finds one load balancer flavor.",
    schema,
    read: async (cloud, { config }) => fromWire(schema, await findOne(cloud, { kind: flavors, schema, config })),
  });
}

export const flavorData: OpenStackDataSource = flavorLookup("openstack_lb_flavor_v2");
/** The incumbent has it under this earlier name too. */
export const flavorDataByOldName: OpenStackDataSource = flavorLookup("openstack_loadbalancer_flavor_v2");
