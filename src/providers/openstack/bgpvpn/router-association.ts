import { bool, fromWire, string, toWire } from "../../../sdk/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { associate, associationFields, findAssociation, importAssociation, locate } from "./association.ts";

const schema = {
  ...associationFields,
  router_id: string("The router. It must have the same owner as the BGP VPN.").required().replaces(),
  advertise_extra_routes: bool("Whether the router's static routes are announced too, as by default.")
    .optional()
    .computed(),
};

export const routerAssociation: OpenStackResource = openstackResource({
  type: "openstack_bgpvpn_router_associate_v2",
  description: "Joins a router's subnets to a BGP VPN of type `l3`.",
  schema,
  import: importAssociation,

  async create(cloud, { values, save }) {
    const made = await associate(cloud, values.bgpvpn_id, "router", toWire(schema, values));
    save({ id: made.id });
    // Neutron accepts this argument in a create, and does not store it.
    const { advertise_extra_routes } = values;
    if (advertise_extra_routes !== null && made.advertise_extra_routes !== advertise_extra_routes) {
      await cloud.update(...locate("router", made), { advertise_extra_routes });
    }
  },

  async read(cloud, reading) {
    const association = await findAssociation(cloud, "router", reading);
    return association ? fromWire(schema, association) : null;
  },

  update: (cloud, { prior, values, changed }) =>
    cloud.update(...locate("router", prior), toWire(schema, values, changed)),

  delete: (cloud, { state }) => cloud.remove(...locate("router", state)),
});
