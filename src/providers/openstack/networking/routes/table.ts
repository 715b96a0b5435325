import { type Field, string } from "../../../../sdk/index.ts";
import { address, isCidr, normalAddress, normalCidr } from "../../addresses.ts";
import type { ApiFailure, Cloud, Kind } from "../../client/index.ts";
import { type Route, type Router, routers, type Subnet, subnets } from "../api.ts";
import { inTurn, revise } from "../revise.ts";

/** Where a kind of object keeps its routes. */
export interface RouteTable {
  readonly kind: Kind<Router & Subnet>;
  readonly field: "routes" | "host_routes";
}

export const routerTable: RouteTable = { kind: routers, field: "routes" };
export const subnetTable: RouteTable = { kind: subnets, field: "host_routes" };

export const routeFields: { destination_cidr: Field<string>; next_hop: Field<string> } = {
  destination_cidr: string("The network that it leads to.").required().check(isCidr).comparedAs(normalCidr),
  next_hop: address("The address to send to.").required(),
};

/** The route in Neutron's spelling. */
export function routeOf(values: { readonly destination_cidr: string; readonly next_hop: string }): Route {
  return { destination: normalCidr(values.destination_cidr), nexthop: normalAddress(values.next_hop) };
}

export function hasRoute(routes: readonly Route[], { destination, nexthop }: Route): boolean {
  return routes.some(
    (other) =>
      normalCidr(other.destination) === normalCidr(destination) &&
      normalAddress(other.nexthop) === normalAddress(nexthop),
  );
}

export function describeRoute({ destination, nexthop }: Route): string {
  return `The route to ${destination} through ${nexthop}`;
}

interface Change {
  readonly added?: readonly Route[];
  readonly removed?: readonly Route[];
  /** The error for a route that is to be added, and is there already. */
  collision?(route: Route): Error;
}

/** The interface to a next hop may be made in the same apply, with nothing to order the two. */
const INTERFACE_PATIENCE_MS = 20_000;

/** Adds and removes routes in one write, and leaves all others as they are. */
export function changeRoutes(cloud: Cloud, table: RouteTable, id: string, change: Change): Promise<void> {
  const awaitsInterface = ({ type, reason }: ApiFailure): boolean =>
    Boolean(change.added?.length) && type === "InvalidRoutes" && reason.includes("not connected");
  const attempt = (): Promise<void> => inTurn(cloud, id, () => write(cloud, table, id, change));
  return cloud.whileBusy(attempt, awaitsInterface, INTERFACE_PATIENCE_MS);
}

async function write(cloud: Cloud, { kind, field }: RouteTable, id: string, change: Change): Promise<void> {
  const { added = [], removed = [], collision } = change;
  const current = await cloud.get(kind, id);
  const present = current[field] ?? [];
  const twin = added.find((route) => hasRoute(present, route));
  if (twin && collision) throw collision(twin);

  function changed({ [field]: routes = [] }: Router & Subnet): object | undefined {
    const kept = routes.filter((route) => !hasRoute(removed, route));
    const missing = added.filter((route) => !hasRoute(routes, route));
    return kept.length < routes.length || missing.length > 0 ? { [field]: [...kept, ...missing] } : undefined;
  }
  if (!changed(current)) return;

  const isOneWay = added.length === 0 || removed.length === 0;
  const isAtomic = field === "routes" && isOneWay && (await cloud.hasExtension("extraroute-atomic"));
  if (!isAtomic) return revise(cloud, kind, current, changed);
  await cloud.call("network", {
    method: "PUT",
    path: [...kind.path, id, added.length > 0 ? "add_extraroutes" : "remove_extraroutes"],
    // A removal must use the spelling that is stored.
    body: { router: { routes: added.length > 0 ? added : present.filter((route) => hasRoute(removed, route)) } },
    tookEffect: async (looking) => !changed(await looking.get(kind, id)),
  });
}
