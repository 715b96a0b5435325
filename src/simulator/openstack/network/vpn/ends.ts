/** The networks at the two ends of a connection: a service's subnet and peer CIDRs, or else two endpoint groups. */
import { type IpVersion, parseCidr } from "../../../core/ip.ts";
import { badRequest } from "../../api/errors.ts";
import type { Context } from "../state.ts";
import { checkConnected } from "./service.ts";
import { type Connection, type EndpointGroup, type Service, Vpnaas } from "./state.ts";

const SAME_VERSION = "do not have the same IP version, as required for IPSec site-to-site connection";

/** Returns the family of both ends. */
export function checkEnds(context: Context, service: Service, connection: Connection): IpVersion {
  const [local, peer] = service.subnet_id
    ? versionsOfCidrs(context, service.subnet_id, connection)
    : versionsOfGroups(context, service, connection);
  if (local === peer) return local;
  const message = "IP versions are not compatible between peer and local endpoints";
  throw badRequest(message, "MixedIPVersionsForIPSecConnection");
}

/** "group local", or "groups local and peer": those that the connection has, or lacks. */
function namedGroups(connection: Connection, areSet: boolean): string | undefined {
  const ends = (["local", "peer"] as const).filter((end) => (connection[`${end}_ep_group_id`] !== null) === areSet);
  return ends.length === 0 ? undefined : `group${ends.length > 1 ? "s" : ""} ${ends.join(" and ")}`;
}

function versionsOfCidrs({ neutron }: Context, subnetId: string, connection: Connection): [IpVersion, IpVersion] {
  if (connection.peer_cidrs.length === 0) {
    throw badRequest("Missing peer CIDRs for IPsec site-to-site connection", "MissingPeerCidrs");
  }
  const given = namedGroups(connection, true);
  if (given) {
    const message = `Endpoint ${given} cannot be specified, when VPN Service has subnet specified`;
    throw badRequest(message, "InvalidEndpointGroup");
  }
  const peer = commonVersion(connection.peer_cidrs);
  if (!peer) throw badRequest(`Peer CIDRs ${SAME_VERSION}`, "MixedIPVersionsForPeerCidrs");
  return [neutron.subnets.referenced(subnetId).ip_version, peer];
}

function versionsOfGroups(context: Context, service: Service, connection: Connection): [IpVersion, IpVersion] {
  const { neutron } = context;
  if (connection.peer_cidrs.length > 0) {
    throw badRequest("Peer CIDRs cannot be specified, when using endpoint groups", "PeerCidrsInvalid");
  }
  const missing = namedGroups(connection, false);
  if (missing) {
    throw badRequest(`Missing endpoint ${missing} for IPSec site-to-site connection`, "MissingRequiredEndpointGroup");
  }
  const local = findGroup(context, connection.local_ep_group_id, "subnet");
  for (const subnetId of local.endpoints) checkConnected(neutron, service.router_id, subnetId);
  const peer = findGroup(context, connection.peer_ep_group_id, "cidr");
  const localCidrs = local.endpoints.map((id) => neutron.subnets.referenced(id).cidr);
  return [versionOfGroup(local, localCidrs), versionOfGroup(peer, peer.endpoints)];
}

function findGroup({ neutron, caller }: Context, id: string | null, type: string): EndpointGroup {
  const group = neutron.plugin(Vpnaas).endpointGroups.find(id ?? "", caller);
  if (group.type === type) return group;
  throw badRequest(`Endpoint group ${id} type is '${group.type}' and should be '${type}'`, "WrongEndpointGroupType");
}

function versionOfGroup({ id }: EndpointGroup, cidrs: readonly string[]): IpVersion {
  const version = commonVersion(cidrs);
  if (version) return version;
  throw badRequest(`Endpoints in group ${id} ${SAME_VERSION}`, "MixedIPVersionsForIPSecEndpoints");
}

function commonVersion(cidrs: readonly string[]): IpVersion | undefined {
  const [first, ...others] = new Set(cidrs.map((cidr) => parseCidr(cidr).version));
  return others.length === 0 ? first : undefined;
}
