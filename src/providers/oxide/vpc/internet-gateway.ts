import { bool } from "../../../sdk/index.ts";
import { namedDataSource, namedResource, type OxideDataSource, type OxideResource } from "../declare.ts";
import { description, name, output } from "../fields.ts";
import { internetGateways } from "./api.ts";
import { inVpc, vpcId, vpcNames } from "./fields.ts";

export const internetGateway: OxideResource = namedResource({
  type: "oxide_vpc_internet_gateway",
  description: "A way out of a VPC, which routes can name as their target.",
  kind: internetGateways,
  schema: {
    vpc_id: vpcId,
    name: name.replaces(),
    description: description.replaces(),
    cascade_delete: bool("Whether its deletion also removes the routes to it, and its pools and addresses.")
      .default(false)
      .local(),
  },
  order: ({ vpc_id }) => ({ parent: { vpc: vpc_id } }),
  decode: (_, { state }) => ({ cascade_delete: state.cascade_delete ?? false }),
  delete: (rack, { state }) => rack.remove(internetGateways, state.id, { cascade: state.cascade_delete }),
});

export const internetGatewayData: OxideDataSource = namedDataSource({
  type: "oxide_vpc_internet_gateway",
  description: "Finds a VPC's internet gateway by its name.",
  kind: internetGateways,
  schema: { ...vpcNames, vpc_id: output("The VPC that holds it.") },
  parent: inVpc,
});
