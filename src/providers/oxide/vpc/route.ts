import { object, string } from "../../../sdk/index.ts";
import { hasFields } from "../client/index.ts";
import { namedDataSource, namedResource, type OxideDataSource, type OxideResource } from "../declare.ts";
import { description, idOf, name, output, parentName } from "../fields.ts";
import { normalIp } from "../networks.ts";
import { type Endpoint, routes } from "./api.ts";
import { inVpc, isEndpoint, vpcNames } from "./fields.ts";

const kind = output("Who made it: `custom` for a user, else `default`, `vpc_subnet` or `vpc_peering`.");

export const route: OxideResource = namedResource({
  type: "oxide_vpc_router_route",
  description: "A route in a VPC's router.",
  kind: routes,
  schema: {
    vpc_router_id: idOf("The router that holds it.").required().replaces(),
    name,
    description,
    destination: object(
      {
        type: string("What `value` is.").required().oneOf("ip", "ip_net", "subnet", "vpc"),
        value: string("An address, a network, or the name of a subnet or VPC.").required().comparedAs(normalIp),
      },
      "The traffic that it applies to.",
    )
      .required()
      .check(isEndpoint),
    target: object(
      {
        type: string("What `value` is.")
          .required()
          .oneOf("drop", "instance", "internet_gateway", "ip", "subnet", "vpc"),
        value: string("An address or a name. `drop` has none.").optional().comparedAs(normalIp),
      },
      "Where the traffic goes.",
    )
      .required()
      .check(isEndpoint),
    kind,
  },
  order: ({ vpc_router_id, name, description, destination, target }) => ({
    parent: { router: vpc_router_id },
    isAsSent: (found) =>
      hasFields(found, { name, description }) && isSame(found.destination, destination) && isSame(found.target, target),
  }),
  decode: ({ target }) => ({ target: { type: target.type, value: target.value ?? null } }),
});

const endpoint = { type: output("What `value` is."), value: output("An address, a network or a name.") };

export const routeData: OxideDataSource = namedDataSource({
  type: "oxide_vpc_router_route",
  description: "Finds a router's route by its name.",
  kind: routes,
  schema: {
    ...vpcNames,
    vpc_router_name: parentName("router"),
    vpc_router_id: output("The router that holds it."),
    destination: object(endpoint, "The traffic that it applies to.").computed(),
    target: object(endpoint, "Where the traffic goes.").computed(),
    kind,
  },
  parent: (config) => ({ ...inVpc(config), router: config.vpc_router_name }),
});

function isSame(a: Endpoint, b: Endpoint): boolean {
  return a.type === b.type && normalIp(a.value ?? "") === normalIp(b.value ?? "");
}
