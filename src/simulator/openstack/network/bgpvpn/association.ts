import { isObject } from "../../../core/json.ts";
import { badRequest, forbidden } from "../../api/errors.ts";
import type { Schema } from "../../api/schema.ts";
import { repr } from "../../api/values.ts";
import { editable, OPTIONAL_ATTRIBUTES, required } from "../attributes.ts";
import * as check from "../checks.ts";
import { badResourceRequest, invalidInput } from "../errors.ts";
import { defineKind, type Resource } from "../kind.ts";
import { DEVICE_OWNER, type Standard } from "../model.ts";
import { interfacesOf } from "../router-interface.ts";
import type { Context, Neutron } from "../state.ts";
import { type BgpVpn, BgpVpnPlugin, type Route } from "./state.ts";
import { localPreference, ROUTES_CONTROL } from "./vpn.ts";

const common = (member: string) => ({
  singular: `${member}_association`,
  plural: `${member}_associations`,
  path: `bgpvpn/bgpvpns/:parent/${member}_associations`,
  parent: { field: "bgpvpn_id", collection: (neutron: Neutron) => neutron.plugin(BgpVpnPlugin).vpns },
  extension: "bgpvpn",
  lacks: OPTIONAL_ATTRIBUTES,
  view: ({ caller }: Context) => ({
    bgpvpn_id: undefined,
    // A member may name its own project in a request, but is not shown it.
    ...(!caller.isAdmin && { tenant_id: undefined, project_id: undefined }),
  }),
});

/** `existing` holds the member's associations with any BGP VPN. */
function checkJoin(vpn: BgpVpn, member: Standard, existing: readonly { bgpvpn_id: string }[], noun: string): void {
  if (member.project_id !== vpn.project_id) throw forbidden("Not authorized.", "NotAuthorized");
  if (!existing.some(({ bgpvpn_id }) => bgpvpn_id === vpn.id)) return;
  const type = { network: "Net", router: "Router", port: "Port" }[noun];
  throw badRequest(`${noun} ${member.id} is already associated to BGPVPN ${vpn.id}`, `BGPVPN${type}AssocAlreadyExists`);
}

const vpnIds = (associations: readonly { bgpvpn_id: string }[]): string =>
  repr(associations.map(({ bgpvpn_id }) => bgpvpn_id));

export const networkAssociations: Resource = defineKind({
  ...common("network"),
  attributes: { network_id: required(check.uuid) },
  collection: (neutron) => neutron.plugin(BgpVpnPlugin).networks,
  create({ neutron, caller }, { network_id }, standard, bgpvpn_id) {
    const { vpns, networks, routers } = neutron.plugin(BgpVpnPlugin);
    const network = neutron.networks.find(network_id, caller);
    const rivals = neutron.ports
      .where("network_id", network_id)
      .filter((port) => port.device_owner === DEVICE_OWNER.routerInterface)
      .flatMap((port) => routers.where("router_id", port.device_id));
    if (rivals.length > 0) {
      const reason = `Network ${network_id} is linked to a router which is already associated to bgpvpn(s)`;
      throw badResourceRequest("bgpvpn", `${reason} ${vpnIds(rivals)}`);
    }
    checkJoin(vpns.referenced(bgpvpn_id), network, networks.where("network_id", network_id), "network");
    return networks.add({ ...standard, bgpvpn_id, network_id });
  },
});

export const routerAssociations: Resource = defineKind({
  ...common("router"),
  attributes: {
    router_id: required(check.uuid),
    advertise_extra_routes: editable(check.boolean, { extension: ROUTES_CONTROL }),
  },
  collection: (neutron) => neutron.plugin(BgpVpnPlugin).routers,
  create({ neutron, caller }, { router_id }, standard, bgpvpn_id) {
    const { vpns, networks, routers } = neutron.plugin(BgpVpnPlugin);
    const [vpn, router] = [vpns.referenced(bgpvpn_id), neutron.routers.find(router_id, caller)];
    for (const { network_id } of interfacesOf(neutron, router)) {
      const rivals = networks.where("network_id", network_id);
      if (rivals.length === 0) continue;
      const reason = `router ${router_id} has an attached network ${network_id} which is already associated to bgpvpn(s)`;
      throw badResourceRequest("bgpvpn", `${reason} ${vpnIds(rivals)}`);
    }
    if (vpn.type !== "l3")
      throw badResourceRequest("bgpvpn", "Router associations require the bgpvpn to be of type l3");
    checkJoin(vpn, router, routers.where("router_id", router_id), "router");
    // Neutron stores the default, whatever the request says.
    return routers.add({ ...standard, bgpvpn_id, router_id, advertise_extra_routes: true });
  },
});

const prefixRoute = check.dictionary(
  { type: check.oneOf("prefix"), prefix: check.cidr, local_pref: localPreference },
  "type",
  "prefix",
);
const vpnRoute = check.dictionary(
  { type: check.oneOf("bgpvpn"), bgpvpn_id: check.uuid, local_pref: localPreference },
  "type",
  "bgpvpn_id",
);
const route: Schema<Route> = (value, attribute) => {
  const shape = isObject(value) && value.type === "prefix" ? prefixRoute : vpnRoute;
  try {
    return { local_pref: null, ...shape(value, attribute) };
  } catch {
    throw invalidInput(`No valid key specs matched for: ${repr(value)}`);
  }
};

function checkRoutes({ neutron, caller }: Context, vpnId: string, routes: readonly Route[]): void {
  const { vpns } = neutron.plugin(BgpVpnPlugin);
  const own = vpns.referenced(vpnId);
  const refusal = (reason: string, type: string): Error =>
    badRequest(`bgpvpn specified in route ${reason}`, `BGPVPNPortAssocRoute${type}`);
  for (const id of routes.flatMap(({ bgpvpn_id }) => bgpvpn_id ?? [])) {
    const other = vpns.get(id);
    if (!other || !vpns.isVisible(other, caller)) throw refusal(`does not exist (${id})`, "NoSuchBGPVPN");
    if (other.type !== own.type) {
      throw refusal(
        `is of type ${other.type}, differing from type of associated BGPVPN ${own.type})`,
        "BGPVPNTypeDiffer",
      );
    }
    if (other.project_id !== own.project_id)
      throw refusal(`does not belong to the tenant (${id})`, "WrongBGPVPNTenant");
  }
}

export const portAssociations: Resource = defineKind({
  ...common("port"),
  extension: ROUTES_CONTROL,
  attributes: {
    port_id: required(check.uuid),
    advertise_fixed_ips: editable(check.boolean),
    routes: editable(check.list(route)),
  },
  collection: (neutron) => neutron.plugin(BgpVpnPlugin).ports,
  create(context, input, standard, bgpvpn_id) {
    const { vpns, ports } = context.neutron.plugin(BgpVpnPlugin);
    const port = context.neutron.ports.find(input.port_id, context.caller);
    checkJoin(vpns.referenced(bgpvpn_id), port, ports.where("port_id", port.id), "port");
    checkRoutes(context, bgpvpn_id, input.routes ?? []);
    return ports.add({ ...standard, bgpvpn_id, advertise_fixed_ips: true, routes: [], ...input });
  },
  // An update without routes deletes them.
  update(context, { bgpvpn_id }, { routes = [], ...others }) {
    checkRoutes(context, bgpvpn_id, routes);
    return { ...others, routes };
  },
});
