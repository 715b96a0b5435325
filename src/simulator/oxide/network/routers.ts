import { z } from "zod";
import { invalidRequest } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { identity, identityUpdate, ip, ipNet, name, versionOf } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { Hop, Route, Vpc, VpcRouter } from "../rows.ts";

const address = z.object({ type: z.literal("ip"), value: ip });
const hops = z.object({
  destination: z.discriminatedUnion("type", [
    address,
    z.object({ type: z.literal("ip_net"), value: ipNet }),
    z.object({ type: z.enum(["vpc", "subnet"]), value: name }),
  ]),
  target: z.discriminatedUnion("type", [
    address,
    z.object({ type: z.enum(["vpc", "subnet", "instance", "internet_gateway"]), value: name }),
    z.object({ type: z.literal("drop") }),
  ]),
});

const DEFAULT_ROUTES = { "default-v4": "0.0.0.0/0", "default-v6": "::/0" };

export function createSystemRouter(rack: Rack, vpc: Vpc): VpcRouter {
  const description = "Routes are automatically added to this router as vpc subnets are created";
  const router = rack.routers.create({ name: "system", description, vpc_id: vpc.id, kind: "system" });
  for (const [name, everywhere] of Object.entries(DEFAULT_ROUTES)) {
    rack.routes.create({
      name,
      description: "The default route of a vpc",
      vpc_router_id: router.id,
      kind: "default",
      destination: { type: "ip_net", value: everywhere },
      target: { type: "internet_gateway", value: "default" },
    });
  }
  return router;
}

/** Keeps one route in the system router for each subnet. */
export function routeSubnets(rack: Rack, vpc: Vpc): void {
  const unrouted = new Set(rack.subnets.in(vpc.id).map((subnet) => subnet.name));
  for (const route of rack.routes.in(vpc.system_router_id)) {
    if (route.kind === "vpc_subnet" && !unrouted.delete(route.target.value ?? "")) rack.routes.delete(route);
  }
  for (const name of unrouted) {
    const hop = { type: "subnet", value: name };
    rack.routes.create({
      name: Object.hasOwn(DEFAULT_ROUTES, name) ? `${name}-${rack.randomHex(8)}` : name,
      description: "System-managed VPC Subnet route.",
      vpc_router_id: vpc.system_router_id,
      kind: "vpc_subnet",
      destination: hop,
      target: hop,
    });
  }
}

export function deleteRouter(rack: Rack, router: VpcRouter): void {
  for (const subnet of rack.subnets.where("custom_router_id", router.id)) {
    rack.subnets.update(subnet, { custom_router_id: null });
  }
  rack.routes.deleteIn(router.id);
  rack.routers.delete(router);
}

function checkHops(kind: Route["kind"], { destination, target }: { destination: Hop; target: Hop }): void {
  const isAddress = ({ type }: Hop) => type === "ip" || type === "ip_net";
  if (
    isAddress(destination) &&
    isAddress(target) &&
    versionOf(destination.value ?? "") !== versionOf(target.value ?? "")
  ) {
    throw invalidRequest("cannot mix explicit IPv4 and IPv6 addresses between destination and target");
  }

  if (destination.type === "vpc" || target.type === "vpc") {
    throw invalidRequest(`users cannot specify VPCs as a destination or target in ${kind} routes`);
  }
  if (target.type === "subnet") throw invalidRequest(`subnets cannot be used as a target in ${kind} routers`);
}

export function serveRouters(api: Router, rack: Rack): void {
  const { routers, routes, vpcs } = rack;

  routers.serveReads(api, "vpc-routers");
  api.post("vpc-routers", 201, (call) =>
    routers.create({ ...call.body(identity), vpc_id: vpcs.selected(call).id, kind: "custom" }),
  );
  api.put("vpc-routers/:id", (call) => routers.modify(routers.at(call), call.body(identityUpdate)));
  api.delete("vpc-routers/:id", (call) => {
    const router = routers.at(call);
    if (router.kind === "system") throw invalidRequest("cannot delete system router");
    deleteRouter(rack, router);
  });

  routes.serveReads(api, "vpc-router-routes");
  api.post("vpc-router-routes", 201, (call) => {
    const router = routers.selected(call);
    const request = { ...call.body(identity), ...call.body(hops) };
    if (router.kind === "system") throw invalidRequest("user-provided routes cannot be added to a system router");
    checkHops("custom", request);
    return routes.create({ ...request, vpc_router_id: router.id, kind: "custom" });
  });
  api.put("vpc-router-routes/:id", (call) => {
    const route = routes.at(call);
    const [renaming, request] = [call.body(identityUpdate), call.body(hops)];
    if (route.kind === "vpc_subnet")
      throw invalidRequest("routes of type VpcSubnet within the system router are not modifiable");
    const keepsDestination = JSON.stringify(request.destination) === JSON.stringify(route.destination);
    if (route.kind === "default" && (!keepsDestination || renaming.name || renaming.description)) {
      throw invalidRequest("the destination and metadata of a Default route cannot be changed");
    }
    checkHops(route.kind, request);
    return routes.modify(route, renaming, request);
  });
  api.delete("vpc-router-routes/:id", (call) => {
    const route = routes.at(call);
    if (route.kind !== "custom") throw invalidRequest("DELETE not allowed on system routes");
    routes.delete(route);
  });
}
