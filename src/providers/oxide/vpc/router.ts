import { namedDataSource, namedResource, type OxideDataSource, type OxideResource } from "../declare.ts";
import { description, name, output } from "../fields.ts";
import { vpcRouters } from "./api.ts";
import { inVpc, vpcId, vpcNames } from "./fields.ts";

const kind = output("`system` for the rack's own router, else `custom`.");

export const router: OxideResource = namedResource({
  type: "oxide_vpc_router",
  description: "A table of routes in a VPC.",
  kind: vpcRouters,
  schema: { vpc_id: vpcId, name, description, kind },
  order: ({ vpc_id }) => ({ parent: { vpc: vpc_id } }),
});

export const routerData: OxideDataSource = namedDataSource({
  type: "oxide_vpc_router",
  description: "Finds a VPC's router by its name.",
  kind: vpcRouters,
  schema: { ...vpcNames, vpc_id: output("The VPC that holds it."), kind },
  parent: inVpc,
});
