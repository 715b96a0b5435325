import { hasFields } from "../client/index.ts";
import { namedDataSource, namedResource, type OxideDataSource, type OxideResource } from "../declare.ts";
import { description, name, nameOf, output, parentName, projectId } from "../fields.ts";
import { isAsAsked, network } from "../networks.ts";
import { vpcs } from "./api.ts";
import { removeVpc } from "./defaults.ts";

const system_router_id = output("The router that the rack keeps for it.");

export const vpcResource: OxideResource = namedResource({
  type: "oxide_vpc",
  description: "A private network. The rack gives it a subnet named `default`, and default firewall rules.",
  kind: vpcs,
  schema: {
    project_id: projectId,
    name,
    description,
    dns_name: nameOf("Its name in DNS.").required(),
    ipv6_prefix: network("A unique local /48 for its subnets. The rack picks one unless it is set.", "v6")
      .check((prefix) => (/^f[cd][\da-f]{2}:.*\/48$/i.test(prefix) ? undefined : "must be a /48 within fc00::/7"))
      .optional()
      .computed()
      .replaces(),
    system_router_id,
  },
  order: ({ project_id, name, description, dns_name, ipv6_prefix }) => ({
    parent: { project: project_id },
    isAsSent: (vpc) => hasFields(vpc, { name, description, dns_name }) && isAsAsked(ipv6_prefix, vpc.ipv6_prefix),
  }),
  async delete(rack, { state }) {
    const vpc = await rack.find(vpcs, state.id);
    if (vpc) await removeVpc(rack, vpc);
  },
});

export const vpcData: OxideDataSource = namedDataSource({
  type: "oxide_vpc",
  description: "Finds a VPC by its name.",
  kind: vpcs,
  schema: {
    project_name: parentName("project"),
    project_id: output("The project that holds it."),
    dns_name: output("Its name in DNS."),
    ipv6_prefix: output("The IPv6 range of its subnets."),
    system_router_id,
  },
  parent: ({ project_name }) => ({ project: project_name }),
});
