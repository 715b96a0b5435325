import { contains, parseAddress, parseCidr } from "../../core/ip.ts";
import { isObject, omit } from "../../core/json.ts";
import { badRequest, conflict, notFound } from "../api/errors.ts";
import { repr } from "../api/values.ts";
import { computed, editable, fixed, updateOnly } from "./attributes.ts";
import * as check from "./checks.ts";
import { badResourceRequest } from "./errors.ts";
import { type Action, defineKind, type Resource } from "./kind.ts";
import type { Route, Router } from "./model.ts";
import { checkZoneHints } from "./network.ts";
import { gatewayRequest, gatewayView, replaceGateway } from "./router-gateway.ts";
import { addInterface, connectedSubnets, interfacesOf, removeInterface } from "./router-interface.ts";
import type { Neutron } from "./state.ts";

const MAX_ROUTES = 30;

export const routers: Resource = defineKind({
  singular: "router",
  plural: "routers",
  extension: "router",
  attributes: {
    name: editable(check.text),
    admin_state_up: editable(check.boolean),
    external_gateway_info: editable(gatewayRequest),
    routes: updateOnly(check.routes, { extension: "extraroute" }),
    distributed: editable(check.boolean, { extension: "dvr", admin: "see" }),
    ha: editable(check.boolean, { extension: "l3-ha", admin: "see" }),
    flavor_id: fixed(check.uuid, { extension: "l3-flavors" }),
    availability_zone_hints: fixed(check.uniqueList(check.text), { extension: "router_availability_zone" }),
    availability_zones: computed({ extension: "router_availability_zone" }),
    status: computed(),
  },
  collection: (neutron) => neutron.routers,
  create(context, input, standard) {
    checkZoneHints(input.availability_zone_hints);
    if (input.flavor_id) throw notFound(`Flavor ${input.flavor_id} could not be found.`, "FlavorNotFound");
    const router: Router = {
      ...standard,
      name: "",
      admin_state_up: true,
      status: "ACTIVE",
      distributed: false,
      ha: false,
      availability_zone_hints: [],
      routes: [],
      ...input,
      flavor_id: null,
      external_gateway_info: null,
    };
    const external_gateway_info = replaceGateway(context, router, input.external_gateway_info ?? null);
    return context.neutron.routers.add({ ...router, external_gateway_info });
  },
  update(context, router, input) {
    if (input.routes) checkRoutes(context.neutron, router, input.routes);
    if ((input.distributed ?? router.distributed) !== router.distributed && router.admin_state_up) {
      throw badResourceRequest(
        "router",
        "Cannot change the 'distributed' attribute of active routers. Please set router admin_state_up to False prior to upgrade",
      );
    }
    const wanted = input.external_gateway_info;
    return {
      ...omit(input, "external_gateway_info"),
      ...(wanted !== undefined && { external_gateway_info: replaceGateway(context, router, wanted) }),
    };
  },
  remove(context, router) {
    const attached = interfacesOf(context.neutron, router).map((port) => port.id);
    if (attached.length > 0)
      throw conflict(`Router ${router.id} has ports still attached: ${attached.join(", ")}`, "RouterInUse");
    replaceGateway(context, router, null);
  },
  view: ({ neutron }, router) => ({
    external_gateway_info: gatewayView(neutron, router),
    availability_zones: router.availability_zone_hints,
  }),
  actions: {
    add_router_interface: addInterface,
    remove_router_interface: removeInterface,
    add_extraroutes: changeRoutes((others, named) => [...others, ...named]),
    remove_extraroutes: changeRoutes((others) => others),
  },
});

/** `combine` gets the router's routes that the request does not name, and those that it does. */
function changeRoutes(
  combine: (others: readonly Route[], named: readonly Route[]) => readonly Route[],
): Action<Router> {
  return ({ neutron }, router, body, show) => {
    if (!neutron.has("extraroute-atomic")) throw notFound("The resource could not be found.");
    const named = check.dictionary({ routes: check.routes }, "routes")(
      isObject(body) ? body.router : body,
      "router",
    ).routes;
    const others = router.routes.filter((route) => !named.some((other) => repr(other) === repr(route)));
    const routes = combine(others, named);
    checkRoutes(neutron, router, routes);
    neutron.routers.revise(router, { routes });
    return show();
  };
}

function checkRoutes(neutron: Neutron, router: Router, routes: readonly Route[]): void {
  if (routes.length > MAX_ROUTES) {
    throw badRequest(
      `Unable to complete operation for ${router.id}. The number of routes exceeds the maximum ${MAX_ROUTES}.`,
      "RoutesExhausted",
    );
  }
  const cidrs = connectedSubnets(neutron, router).map((subnet) => parseCidr(subnet.cidr));
  const own = neutron.ports.where("device_id", router.id).flatMap((port) => port.fixed_ips.map((ip) => ip.ip_address));
  const refusal = (reason: string): Error =>
    badRequest(`Invalid format for routes: ${repr(routes)}, ${reason}`, "InvalidRoutes");
  for (const { nexthop } of routes) {
    if (!cidrs.some((cidr) => contains(cidr, parseAddress(nexthop))))
      throw refusal("the nexthop is not connected with router");
    if (own.includes(nexthop)) throw refusal("the nexthop is used by router");
  }
}
