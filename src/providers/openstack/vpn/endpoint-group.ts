import { set, string } from "../../../sdk/index.ts";
import { normalCidr } from "../addresses.ts";
import type { OpenStackResource } from "../declare.ts";
import { description, name, tenant_id } from "../networking/fields.ts";
import { neutronResource } from "../networking/neutron.ts";
import { value_specs } from "../value-specs.ts";
import { endpointGroups } from "./api.ts";
import { describeConnections, namingHolders } from "./holders.ts";

// A connection cannot be without its groups, so a group cannot leave it as a firewall rule leaves its policy.
const IN_USE_ADVICE =
  "To replace a group that is in use, give it `lifecycle { create_before_destroy = true }`. " +
  "Its connections then move to the new group first.";

export const endpointGroup: OpenStackResource = neutronResource({
  type: "openstack_vpnaas_endpoint_group_v2",
  description:
    "The networks at one end of a VPN. Give it `create_before_destroy`, or it cannot be replaced while it is in use.",
  kind: endpointGroups,
  schema: {
    name,
    description,
    type: string("What the endpoints are. A connection needs `subnet` for its own end and `cidr` for its peer's.")
      .optional()
      .computed()
      .oneOf("subnet", "cidr", "network", "router", "vlan")
      .replaces(),
    endpoints: set(string().comparedAs(normalCidr), "Subnet ids, or networks in CIDR form. Neutron wants at least one.")
      .optional()
      .replaces(),
    tenant_id,
    value_specs,
  },

  async delete(cloud, { state: { id } }) {
    const holders = (): Promise<string[]> => describeConnections(cloud, id, "local_ep_group_id", "peer_ep_group_id");
    await cloud.remove(endpointGroups, id).catch(namingHolders(holders, IN_USE_ADVICE));
  },
});
