import { blockSet, string, type Values } from "../../../../sdk/index.ts";
import { isNotEmpty } from "../../checks.ts";
import { type OpenStackResource, openstackResource } from "../../declare.ts";
import { collision, unlessGone } from "../../errors.ts";
import { type Route, routers } from "../api.ts";
import { changeRoutes, describeRoute, hasRoute, routeFields, routeOf, routerTable } from "./table.ts";

const schema = {
  router_id: string("The router.").required().replaces().check(isNotEmpty),
  routes: blockSet("A route. Its next hop must be on a subnet that the router is connected to.", routeFields),
};

export const routerRoutes: OpenStackResource = openstackResource({
  type: "openstack_networking_router_routes_v2",
  description: "Static routes of a router. Routes that others add are left alone. Its id is that of the router.",
  schema,

  async create(cloud, { values, save }) {
    const { router_id } = values;
    await changeRoutes(cloud, routerTable, router_id, {
      added: routesIn(values),
      collision: (route) => collision(describeRoute(route), router_id),
    });
    save({ id: router_id });
  },

  async read(cloud, { state, imported }) {
    const router = await cloud.find(routers, state.id);
    if (!router) return null;
    const managed = routesIn(state);
    const routes = router.routes
      ?.filter((route) => imported || hasRoute(managed, route))
      .map(({ destination, nexthop }) => ({ destination_cidr: destination, next_hop: nexthop }));
    return { router_id: router.id, routes };
  },

  update(cloud, { prior, values }) {
    const [before, after] = [routesIn(prior), routesIn(values)];
    return changeRoutes(cloud, routerTable, prior.id, {
      added: after.filter((route) => !hasRoute(before, route)),
      removed: before.filter((route) => !hasRoute(after, route)),
      collision(route) {
        const { message } = collision(describeRoute(route), prior.id);
        return new Error(`${message} First take this resource out of state, with \`tofu state rm ADDRESS\`.`);
      },
    });
  },

  delete: (cloud, { state }) =>
    changeRoutes(cloud, routerTable, state.id, { removed: routesIn(state) }).catch(unlessGone),
});

/** Two blocks may spell the same route. */
function routesIn({ routes }: Values<typeof schema>): Route[] {
  return routes.map(routeOf).filter((route, index, all) => !hasRoute(all.slice(0, index), route));
}
