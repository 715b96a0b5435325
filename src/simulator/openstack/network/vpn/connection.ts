import { isAddress, parseAddress } from "../../../core/ip.ts";
import { badRequest } from "../../api/errors.ts";
import { computed, editable, needed, required, type UpdateInput } from "../attributes.ts";
import * as check from "../checks.ts";
import { defineKind, type Resource } from "../kind.ts";
import { ownDescription, TAGS_AND_HISTORY } from "../plugin-attributes.ts";
import type { Context } from "../state.ts";
import { notifyAgent, refuseWhilePending } from "./agent.ts";
import { checkEnds } from "./ends.ts";
import { gatewayAddress } from "./service.ts";
import { type Connection, type Service, Vpnaas } from "./state.ts";

const SMALLEST_MTU = { 4: 68, 6: 1280 };
/** The simulator asks no DNS server. Every name but those under `.invalid` has this documentation address. */
const ADDRESS_OF_ANY_NAME = "192.0.2.1";

const DEFAULTS = {
  name: "",
  local_id: "",
  peer_cidrs: [],
  local_ep_group_id: null,
  peer_ep_group_id: null,
  mtu: 1500,
  initiator: "bi-directional",
  route_mode: "static",
  auth_mode: "psk",
  admin_state_up: true,
  status: "PENDING_CREATE",
};
const DEFAULT_DPD = { action: "hold", interval: 30, timeout: 120 };

const dpd = check.dictionary({
  action: check.oneOf("clear", "disabled", "hold", "restart", "restart-by-peer"),
  interval: check.count,
  timeout: check.count,
});

const attributes = {
  name: editable(check.text),
  description: ownDescription,
  vpnservice_id: required(check.uuid),
  ikepolicy_id: required(check.uuid),
  ipsecpolicy_id: required(check.uuid),
  local_id: editable(check.text),
  peer_id: needed(check.text),
  peer_address: needed(check.text),
  peer_cidrs: editable(check.list(check.cidr)),
  local_ep_group_id: editable(check.nullable(check.uuid)),
  peer_ep_group_id: editable(check.nullable(check.uuid)),
  psk: needed(check.text),
  mtu: editable(check.count),
  initiator: editable(check.oneOf("bi-directional", "response-only")),
  dpd: editable(check.nullable(dpd)),
  admin_state_up: editable(check.boolean),
  route_mode: computed(),
  auth_mode: computed(),
  status: computed(),
};

function resolve(host: string): string {
  if (isAddress(host)) return host;
  if (!/(^|\.invalid\.?)$/.test(host)) return ADDRESS_OF_ANY_NAME;
  throw badRequest(`Peer address ${host} cannot be resolved`, "VPNPeerAddressNotResolved");
}

/** The connection as it is to be stored after the input, if it is valid. */
function checked(
  context: Context,
  service: Service,
  before: Connection,
  input: UpdateInput<typeof attributes>,
): Connection {
  const next = { ...before, ...input, dpd: { ...before.dpd, ...input.dpd } };
  const version = checkEnds(context, service, next);
  if (next.dpd.timeout <= next.dpd.interval) {
    const message = "ipsec_site_connection dpd_timeout is equal to or less than dpd_interval";
    throw badRequest(message, "IPsecSiteConnectionDpdIntervalValueError");
  }
  if (next.mtu > 0 && next.mtu < SMALLEST_MTU[version]) {
    const message = `ipsec_site_connection MTU ${next.mtu} is too small for ipv${version}`;
    throw badRequest(message, "IPsecSiteConnectionMtuError");
  }
  const peer_address = resolve(next.peer_address);
  const family = parseAddress(peer_address).version;
  if (!gatewayAddress(context.neutron.routers.referenced(service.router_id), family)) {
    const message = `Router's ${service.router_id} external network has no IPv${family} subnet`;
    throw badRequest(message, "ExternalNetworkHasNoSubnet");
  }
  return { ...next, peer_address, peer_cidrs: next.peer_cidrs.toSorted() };
}

export const siteConnections: Resource = defineKind({
  singular: "ipsec_site_connection",
  plural: "ipsec_site_connections",
  path: "vpn/ipsec-site-connections",
  extension: "vpnaas",
  lacks: TAGS_AND_HISTORY,
  attributes,
  collection: (neutron) => neutron.plugin(Vpnaas).connections,
  create(context, input, standard) {
    const { neutron, caller } = context;
    const { services, ikePolicies, ipsecPolicies, connections } = neutron.plugin(Vpnaas);
    const service = services.find(input.vpnservice_id, caller);
    ikePolicies.find(input.ikepolicy_id, caller);
    ipsecPolicies.find(input.ipsecpolicy_id, caller);
    const connection = checked(context, service, { ...standard, ...DEFAULTS, ...input, dpd: DEFAULT_DPD }, input);
    notifyAgent(neutron, service);
    return connections.add(connection);
  },
  update(context, connection, input) {
    const service = context.neutron.plugin(Vpnaas).services.referenced(connection.vpnservice_id);
    const next = checked(context, service, connection, input);
    refuseWhilePending(connection);
    notifyAgent(context.neutron, service);
    return next;
  },
  remove({ neutron }, { vpnservice_id }) {
    notifyAgent(neutron, neutron.plugin(Vpnaas).services.referenced(vpnservice_id));
  },
});
