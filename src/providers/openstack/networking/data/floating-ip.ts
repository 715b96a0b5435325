import { string } from "../../../../sdk/index.ts";
import type { OpenStackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { floatingIps, networks } from "../api.ts";
import { findByNameOrId } from "../find.ts";
import { all_tags, description, neutronDataSource, status, tags, tenant_id } from "./search.ts";

export const floatingIpData: OpenStackDataSource = neutronDataSource({
  type: "openstack_networking_floatingip_v2",
  description: "Finds one floating IP.",
  kind: floatingIps,
  schema: {
    address: filter(string("The public address.")).wire("floating_ip_address"),
    pool: filter(string("The name or id of the external network. It reads as the id.")).local(),
    port_id: filter(string("The port that it leads to.")),
    fixed_ip: filter(string("The address that it leads to.")).wire("fixed_ip_address"),
    description,
    status,
    tenant_id,
    tags,
    dns_name: string("The host name in the external DNS.").computed(),
    dns_domain: string("The domain of that name.").computed(),
    all_tags,
  },
  query: async ({ pool }, cloud) =>
    pool ? { floating_network_id: (await findByNameOrId(cloud, networks, pool)).id } : {},
  decode: (ip, { pool }) => ({ pool: pool || ip.floating_network_id }),
});
