import { bool, string, toWire } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { description, name, tenant_id } from "../networking/fields.ts";
import { neutronResource } from "../networking/neutron.ts";
import { expandValueSpecs, value_specs } from "../value-specs.ts";
import { services } from "./api.ts";
import { describeConnections } from "./holders.ts";
import { updateOnceReported } from "./pending.ts";

const schema = {
  name,
  description,
  router_id: string("The router at which tunnels end. It needs an external gateway.").required().replaces(),
  subnet_id: string("The one local subnet, for connections with `peer_cidrs`. Leave it out to use endpoint groups.")
    .optional()
    .replaces(),
  admin_state_up: bool("Whether it is switched on.").default(true),
  tenant_id,
  value_specs,
  status: string("`PENDING_CREATE` until it has a connection, and then `ACTIVE`, `DOWN` or `ERROR`.").computed(),
  external_v4_ip: string("The IPv4 address that peers connect to.").computed(),
  external_v6_ip: string("The IPv6 address that peers connect to.").computed(),
};

function connectionsOf(cloud: Cloud, { id }: { readonly id: string }): Promise<string[]> {
  return describeConnections(cloud, id, "vpnservice_id");
}

export const service: OpenStackResource = neutronResource({
  type: "openstack_vpnaas_service_v2",
  description: "A router's end of IPsec tunnels. Neutron refuses to change it until it has had a connection.",
  kind: services,
  schema,
  derived: { status: "always" },
  findHolders: connectionsOf,

  async create(cloud, { values, save }) {
    const { id } = await cloud.create(services, { ...toWire(schema, values), ...expandValueSpecs(values.value_specs) });
    save({ id });
  },

  update: (cloud, { prior, values, changed }) =>
    updateOnceReported(cloud, services, prior.id, toWire(schema, values, changed), async () =>
      (await connectionsOf(cloud, prior)).length > 0 ? undefined : "A service is pending until it has a connection.",
    ),
});
