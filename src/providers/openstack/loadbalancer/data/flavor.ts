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

export const flavorData: OpenStackDataSource = openstackDataSource({
  type: "openstack_lb_flavor_v2",
  description: "Finds one load balancer flavor.",
  schema,
  read: async (cloud, { config }) => fromWire(schema, await findOne(cloud, { kind: flavors, schema, config })),
});
