import { hasFields } from "../client/index.ts";
import { namedDataSource, namedResource, type OxideDataSource, type OxideResource } from "../declare.ts";
import { description, name, output } from "../fields.ts";
import { isAsAsked, network } from "../networks.ts";
import { vpcSubnets } from "./api.ts";
import { inVpc, vpcId, vpcNames } from "./fields.ts";

export const subnet: OxideResource = namedResource({
  type: "oxide_vpc_subnet",
  description: "A range of a VPC's addresses, for instances' network interfaces.",
  kind: vpcSubnets,
  schema: {
    vpc_id: vpcId,
    name,
    description,
    ipv4_block: network("A private IPv4 range that overlaps no other subnet of the VPC.", "v4").required().replaces(),
    ipv6_block: network("A range within the VPC's prefix. The rack picks a /64 unless it is set.", "v6")
      .optional()
      .computed()
      .replaces(),
  },
  order: ({ vpc_id, name, description, ipv4_block, ipv6_block }) => ({
    parent: { vpc: vpc_id },
    isAsSent: (found) => hasFields(found, { name, description, ipv4_block }) && isAsAsked(ipv6_block, found.ipv6_block),
  }),
  async update(rack, { prior, values: { name, description } }) {
    // An update that does not name the subnet's router detaches it.
    const { custom_router_id } = await rack.get(vpcSubnets, prior.id);
    await rack.update(vpcSubnets, prior.id, { name, description, custom_router: custom_router_id ?? undefined });
  },
});

export const subnetData: OxideDataSource = namedDataSource({
  type: "oxide_vpc_subnet",
  description: "Finds a VPC's subnet by its name.",
  kind: vpcSubnets,
  schema: {
    ...vpcNames,
    vpc_id: output("The VPC that holds it."),
    ipv4_block: output("Its IPv4 range."),
    ipv6_block: output("Its IPv6 range."),
  },
  parent: inVpc,
});
