import { fromWire, string, toWire } from "../../../sdk/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { associate, associationFields, findAssociation, importAssociation, locate } from "./association.ts";

const schema = {
  ...associationFields,
  network_id: string("The network. It must have the same owner as the BGP VPN.").required().replaces(),
};

export const networkAssociation: OpenStackResource = openstackResource({
  type: "openstack_bgpvpn_network_associate_v2",
  description: "Joins a network to a BGP VPN.",
  schema,
  import: importAssociation,

  async create(cloud, { values, save }) {
    const { id } = await associate(cloud, values.bgpvpn_id, "network", toWire(schema, values));
    save({ id });
  },

  async read(cloud, reading) {
    const association = await findAssociation(cloud, "network", reading);
    return association ? fromWire(schema, association) : null;
  },

  delete: (cloud, { state }) => cloud.remove(...locate("network", state)),
});
