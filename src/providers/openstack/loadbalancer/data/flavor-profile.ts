import { fromWire, string } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { filter, id } from "../../search.ts";
import { flavorProfiles } from "../api.ts";
import { findOne, text } from "./search.ts";

const schema = {
  id,
  flavorprofile_id: filter(string("The id.")).wire("id"),
  name: filter(string("The name.")),
  provider_name: filter(string("The Octavia driver.")),
  flavor_data: text("The driver's settings, as JSON."),
};

export const flavorProfileData: OpenStackDataSource = openstackDataSource({
  type: "openstack_lb_flavorprofile_v2",
  description: "Finds one flavor profile, for an administrator.",
  schema,
  read: async (cloud, { config }) => fromWire(schema, await findOne(cloud, { kind: flavorProfiles, schema, config })),
});
