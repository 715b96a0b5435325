import { int, list, object } from "../../../sdk/index.ts";
import { namedDataSource, namedResource, type OxideDataSource, type OxideResource } from "../declare.ts";
import { description, name, output } from "../fields.ts";
import { ipVersion } from "../networks.ts";
import { subnetPools } from "./api.ts";
import { membersOf } from "./subnet-pool-member.ts";

export const subnetPool: OxideResource = namedResource({
  type: "oxide_subnet_pool",
  description: "Networks from which the silos that it is linked to take external subnets.",
  kind: subnetPools,
  schema: { name, description, ip_version: ipVersion("The IP version of all its members.").required().replaces() },
});

export const subnetPoolData: OxideDataSource = namedDataSource({
  type: "oxide_subnet_pool",
  description: "Finds a subnet pool by its name. It needs a fleet role.",
  kind: subnetPools,
  schema: {
    ip_version: output("`v4` or `v6`."),
    members: list(
      object({
        subnet: output("The network."),
        min_prefix_length: int("The shortest prefix that may be taken from it.").computed(),
        max_prefix_length: int("The longest prefix that may be taken from it.").computed(),
      }),
      "Its networks.",
    ).computed(),
  },
  decode: async ({ id }, rack) => ({ members: await rack.list(membersOf(id)) }),
});
