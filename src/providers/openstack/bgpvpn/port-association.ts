import { ArgumentError, blockSet, bool, fromWire, string, toWire, UNKNOWN, type Values } from "../../../sdk/index.ts";
import { isCidr, normalCidr } from "../addresses.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { associate, associationFields, findAssociation, importAssociation, locate } from "./association.ts";
import { localPreference } from "./fields.ts";

const routeFields = {
  type: string("Whether to announce one `prefix`, or the routes of another `bgpvpn`.")
    .required()
    .oneOf("prefix", "bgpvpn"),
  prefix: string("The network, for type `prefix`.").optional().check(isCidr).comparedAs(normalCidr),
  bgpvpn_id: string("The other BGP VPN, for type `bgpvpn`.").optional(),
  local_pref: localPreference("The BGP local preference of these routes."),
};

const schema = {
  ...associationFields,
  port_id: string("The port. It must have the same owner as the BGP VPN.").required().replaces(),
  advertise_fixed_ips: bool("Whether the port's own addresses are announced, as by default.").optional().computed(),
  routes: blockSet("More routes to announce, with the port as their next hop.", routeFields),
};

export const portAssociation: OpenStackResource = openstackResource({
  type: "openstack_bgpvpn_port_associate_v2",
  description: "Joins a port to a BGP VPN, and announces routes through it.",
  schema,
  import: importAssociation,

  validate({ routes }) {
    for (const route of routes === UNKNOWN ? [] : routes) {
      if (route === UNKNOWN || route.type === UNKNOWN) continue;
      const [needed, other] =
        route.type === "prefix" ? (["prefix", "bgpvpn_id"] as const) : (["bgpvpn_id", "prefix"] as const);
      if (!route[needed] || (route[other] && route[other] !== UNKNOWN)) {
        throw new ArgumentError("routes", `A route of type "${route.type}" needs ${needed}, and takes no ${other}.`);
      }
    }
  },

  async create(cloud, { values, save }) {
    const body = { ...toWire(schema, values), routes: values.routes.map(encodeRoute) };
    const { id } = await associate(cloud, values.bgpvpn_id, "port", body);
    save({ id });
  },

  async read(cloud, reading) {
    const association = await findAssociation(cloud, "port", reading);
    return association ? fromWire(schema, { ...association, routes: association.routes?.map(withBothTargets) }) : null;
  },

  // An update that does not mention the routes deletes them.
  update: (cloud, { prior, values, changed }) =>
    cloud.update(...locate("port", prior), {
      ...toWire(schema, values, changed),
      routes: values.routes.map(encodeRoute),
    }),

  delete: (cloud, { state }) => cloud.remove(...locate("port", state)),
});

function encodeRoute(route: Values<typeof routeFields>): object {
  return toWire(routeFields, { ...route, local_pref: route.local_pref || null });
}

/** Neutron leaves out the target that a route's type lacks, which must not be read as "unchanged". */
function withBothTargets(route: object): object {
  return { prefix: null, bgpvpn_id: null, ...route };
}
