import { type Field, string } from "../../../../sdk/index.ts";
import { isNotEmpty } from "../../checks.ts";
import { type OpenStackResource, openstackResource } from "../../declare.ts";
import { collision, unlessGone } from "../../errors.ts";
import type { Route } from "../api.ts";
import {
  changeRoutes,
  describeRoute,
  hasRoute,
  type RouteTable,
  routeFields,
  routeOf,
  routerTable,
  subnetTable,
} from "./table.ts";

export const routerRoute: OpenStackResource = routeResource(routerTable, {
  type: "openstack_networking_router_route_v2",
  description: "One static route of a router. The next hop must be on a subnet that the router is connected to.",
});

export const subnetRoute: OpenStackResource = routeResource(subnetTable, {
  type: "openstack_networking_subnet_route_v2",
  description: "One route that DHCP gives to the hosts of a subnet.",
});

function routeResource(table: RouteTable, about: { type: string; description: string }): OpenStackResource {
  const { noun } = table.kind;
  const parentField = `${noun}_id`;
  // To the compiler this argument has no name, so it is reached through `parentOf`.
  const parent: Record<never, Field<string>> = {
    [parentField]: string(`The ${noun}.`).required().replaces().check(isNotEmpty),
  };
  const parentOf = (values: object): string => String((values as Record<string, unknown>)[parentField]);

  return openstackResource({
    ...about,
    schema: {
      ...parent,
      destination_cidr: routeFields.destination_cidr.replaces(),
      next_hop: routeFields.next_hop.replaces(),
    },

    async create(cloud, { values, save }) {
      const route = routeOf(values);
      const id = idOf(parentOf(values), route);
      await changeRoutes(cloud, table, parentOf(values), {
        added: [route],
        collision: () => collision(describeRoute(route), id),
      });
      save({ id });
    },

    async read(cloud, { state }) {
      const holder = await cloud.find(table.kind, parentOf(state));
      const routes = holder?.[table.field];
      return holder && (!routes || hasRoute(routes, routeOf(state))) ? {} : null;
    },

    delete: (cloud, { state }) =>
      changeRoutes(cloud, table, parentOf(state), { removed: [routeOf(state)] }).catch(unlessGone),

    import(id) {
      const [, parentId, destination_cidr, next_hop] = /^(.+?)-route-([^-]+)-([^-]+)$/.exec(id) ?? [];
      if (parentId) return { [parentField]: parentId, destination_cidr, next_hop };
      throw new Error(
        `The id must be ${parentField.toUpperCase()}-route-DESTINATION_CIDR-NEXT_HOP; it is ${JSON.stringify(id)}.`,
      );
    },
  });
}

export function idOf(parentId: string, { destination, nexthop }: Route): string {
  return `${parentId}-route-${destination}-${nexthop}`;
}
